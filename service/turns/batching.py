"""Lets concurrent turns share their store round trips and network calls.

No turn waits for company: a batch is whatever arrived while the one before it was at the store.
"""

import asyncio
from collections.abc import Sequence

from dialogue_engine.problems import ProblemType
from service.http.problems import RefusalError
from service.stores.outages import UNCERTAIN, UNCHANGED
from service.telemetry.logs import log
from service.turns.job import Job
from service.turns.worker import Worker

MAX_QUEUED_TURNS = 4096
_BATCH_TURNS = 256
_MOST_ATTEMPTS = 100


class Batcher:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._queue: list[Job] = []
        self._running: asyncio.Task[None] | None = None

    def submit(self, jobs: Sequence[Job]) -> None:
        """Each job's future gets a reply or a refusal. One session's jobs keep their order."""
        if len(self._queue) + len(jobs) > MAX_QUEUED_TURNS:
            raise RefusalError(ProblemType.OVERLOADED, f"too many turns are waiting; {UNCHANGED}")
        self._queue += jobs
        if self._running is None:
            self._running = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        while self._queue:
            batch = self._next_batch()
            backlog = bool(self._queue)
            await self._serve(batch)
            if backlog:  # SQLite never yields, and finished replies and health checks are waiting.
                await asyncio.sleep(0)
        self._running = None

    def _next_batch(self) -> list[Job]:
        batch: dict[str, Job] = {}
        later = []
        for job in self._queue:
            if len(batch) < _BATCH_TURNS and job.session_id not in batch:
                batch[job.session_id] = job
            else:
                later.append(job)
        self._queue = later
        return list(batch.values())

    async def _serve(self, batch: list[Job]) -> None:
        try:
            overtaken = await self._worker.serve(batch)
        except RefusalError as outage:
            # Those waiting would only time out in their turn, and be answered late.
            waiting, self._queue = self._queue, []
            _refuse(batch, outage)
            _refuse(
                waiting,
                RefusalError(
                    ProblemType.STORE_UNAVAILABLE, f"the session store is unavailable; {UNCHANGED}"
                ),
            )
        except Exception:
            log.exception("a batch of turns failed")
            _refuse(batch, RefusalError(ProblemType.FAULT, f"askback failed; {UNCERTAIN}"))
        else:
            for job in overtaken:
                job.attempts += 1
                if job.attempts >= _MOST_ATTEMPTS:
                    job.finish(
                        RefusalError(
                            ProblemType.OVERLOADED, f"other turns kept coming first; {UNCHANGED}"
                        )
                    )
            self._queue[:0] = [job for job in overtaken if not job.done.done()]


def _refuse(jobs: Sequence[Job], refusal: RefusalError) -> None:
    for job in jobs:
        job.finish(refusal)
