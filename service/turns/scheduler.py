"""Shares a worker among its callers, so that none can hold the others up.

Light requests have a lane to themselves, which never waits for the lane of heavy ones. And a
request has only a portion of its turns in a lane at a time, so heavy requests take turns too.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager

from dialogue_engine.problems import ProblemType
from dialogue_engine.reply import Reply
from service.http.problems import RefusalError
from service.stores.outages import UNCHANGED, unavailable
from service.turns.job import LIGHT_WORK, Job
from service.turns.lane import BATCH_TURNS, BATCH_WORK, Lane, work_of
from service.turns.worker import Worker

MAX_QUEUED_TURNS = 4096
"""For batches, and as many again for single turns, which batches therefore can't crowd out."""

Portion = list[Job | RefusalError]
"""Consecutive turns of a request. Those that are not valid are refused already."""


class Scheduler:
    def __init__(self, worker: Worker) -> None:
        self._light, self._heavy = Lane(worker), Lane(worker)
        self._single_turns = self._batched_turns = 0

    async def take(self, job: Job) -> Reply | RefusalError:
        if self._single_turns >= MAX_QUEUED_TURNS:
            raise _overloaded()
        self._single_turns += 1
        try:
            (self._light if job.work <= LIGHT_WORK else self._heavy).submit([job])
            return await job.done
        finally:
            self._single_turns -= 1

    async def take_anyway(self, job: Job) -> Reply | RefusalError:
        """For a call's result, which is too dear to refuse under load."""
        self._light.submit([job])
        return await job.done

    @contextmanager
    def room_for(self, turns: int) -> Iterator[None]:
        """A batch is taken whole, or refused whole."""
        if self._batched_turns + turns > MAX_QUEUED_TURNS:
            raise _overloaded()
        self._batched_turns += turns
        try:
            yield
        finally:
            self._batched_turns -= turns

    async def take_all(self, turns: Iterable[Job | RefusalError]) -> AsyncIterator[Portion]:
        """Yields the turns as they are done, in order. It draws no more than it needs next."""
        lane, store_is_out = self._light, False
        for portion in _portions(turns):
            jobs = [job for job in portion if isinstance(job, Job)]
            if sum(job.work for job in jobs) > LIGHT_WORK:
                lane = self._heavy
            for wave in _waves(jobs):
                if store_is_out:  # Each wave would wait for a timeout of its own.
                    for job in wave:
                        job.finish(unavailable())
                else:
                    lane.submit(wave)
                    store_is_out = any([_is_outage(await job.done) for job in wave])
            if store_is_out or not jobs:  # Checking turns is work too.
                await asyncio.sleep(0)
            yield portion

    def close(self) -> None:
        self._light.close()
        self._heavy.close()


def _portions(turns: Iterable[Job | RefusalError]) -> Iterator[Portion]:
    """Each is as much as a batch takes."""
    portion: Portion = []
    room = BATCH_WORK
    for turn in turns:
        work = work_of(turn) if isinstance(turn, Job) else LIGHT_WORK
        if portion and (work > room or len(portion) == BATCH_TURNS):
            yield portion
            portion, room = [], BATCH_WORK
        portion.append(turn)
        room -= work
    if portion:
        yield portion


def _waves(jobs: list[Job]) -> list[list[Job]]:
    """Each session's first turn, then each session's second, and so on."""
    waves: list[list[Job]] = []
    taken: dict[str, int] = {}
    for job in jobs:
        position = taken[job.session_id] = taken.get(job.session_id, -1) + 1
        if position == len(waves):
            waves.append([])
        waves[position].append(job)
    return waves


def _is_outage(result: Reply | RefusalError) -> bool:
    return isinstance(result, RefusalError) and result.problem.type == ProblemType.STORE_UNAVAILABLE


def _overloaded() -> RefusalError:
    return RefusalError(ProblemType.OVERLOADED, f"too many turns are waiting; {UNCHANGED}")
