"""A queue whose turns share their store round trips and network calls.

No turn waits for company: a batch is whatever arrived while the one before it was at the store.
Nor does a batch wait for a turn: one that needs a parse or a model steps out, and comes back.
"""

import asyncio
from collections import deque
from collections.abc import Sequence

from dialogue_core.errors import InputError
from dialogue_engine.problems import ProblemType
from service.http.problems import RefusalError, refusal_of
from service.stores.outages import UNCERTAIN, UNCHANGED, unavailable
from service.telemetry.logs import log
from service.turns.casting import Wanted
from service.turns.job import Job
from service.turns.reader import Reader
from service.turns.worker import Unfinished, Worker

BATCH_WORK = 32 * 1024
"""Bounds how long a batch keeps the event loop. A turn that is more work than this goes alone."""
BATCH_TURNS = 256
_MOST_ATTEMPTS = 100


def work_of(job: Job) -> int:
    """Training explores by one seed for a batch, so its batches must stay as they were sent."""
    return 0 if job.exploration and not job.slow_to_read else job.work


class Lane:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._reader = Reader(self._enqueue)
        self._queue = deque[Job]()
        self._running: asyncio.Task[None] | None = None
        self._loads: set[asyncio.Task[None]] = set()

    def submit(self, jobs: Sequence[Job]) -> None:
        """Each job's future gets a reply or a refusal. They may be taken in any order."""
        ready, unread = [], []
        for job in jobs:
            if job.slow_to_read and (listener := self._worker.listener_for(job)):
                unread.append((job, listener))
            else:
                ready.append(job)
        if unread:
            self._reader.submit(unread)
        self._enqueue(ready)

    def close(self) -> None:
        self._reader.close()

    def _enqueue(self, jobs: Sequence[Job]) -> None:
        self._queue += jobs
        if jobs and self._running is None:
            self._running = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        while self._queue:
            await self._serve(self._next_batch())
        self._running = None

    def _next_batch(self) -> list[Job]:
        queue, batch, later = self._queue, dict[str, Job](), []
        room = BATCH_WORK
        while queue and len(batch) < BATCH_TURNS and (not batch or work_of(queue[0]) <= room):
            job = queue.popleft()
            if batch.setdefault(job.session_id, job) is job:
                room -= work_of(job)
            else:
                later.append(job)
        queue.extendleft(reversed(later))
        return list(batch.values())

    async def _serve(self, batch: list[Job]) -> None:
        try:
            self._carry_on(await self._worker.serve(batch))
        except RefusalError as outage:
            _refuse(batch, outage)
            # Those waiting would only time out in their turn, and be answered late.
            _refuse(self._queue, unavailable())
            self._queue.clear()
        except Exception:
            log.exception("a batch of turns failed")
            _refuse(batch, RefusalError(ProblemType.FAULT, f"askback failed; {UNCERTAIN}"))

    def _carry_on(self, unfinished: Unfinished) -> None:
        for job in reversed(unfinished.overtaken):
            job.attempts += 1
            if job.attempts < _MOST_ATTEMPTS:
                self._queue.appendleft(job)
            else:
                detail = f"other turns kept coming first; {UNCHANGED}"
                job.finish(RefusalError(ProblemType.OVERLOADED, detail))
        self._reader.submit(unfinished.unread)
        for wanted, jobs in unfinished.unloaded.items():
            self._loads.add(load := asyncio.create_task(self._load(wanted, jobs)))
            load.add_done_callback(self._loads.discard)

    async def _load(self, wanted: Wanted, jobs: list[Job]) -> None:
        try:
            cast = await self._worker.load(wanted)
        except InputError as error:
            _refuse(jobs, refusal_of(error))
        except Exception:
            log.exception("a policy failed to load")
            _refuse(jobs, RefusalError(ProblemType.FAULT, f"askback failed; {UNCHANGED}"))
        else:
            for job in jobs:
                job.loaded = wanted, cast
            self._enqueue(jobs)


def _refuse(jobs: Sequence[Job], refusal: RefusalError) -> None:
    for job in jobs:
        job.finish(refusal)
