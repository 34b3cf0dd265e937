"""Parses turns in a thread, before their batch, so that the event loop goes on serving."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from heapq import heappop, heappush
from itertools import count

from dialogue_engine.listener import Reads
from service.turns.job import Job

_SLICE_SECONDS = 0.01


class Reader:
    def __init__(self, on_read: Callable[[list[Job]], None]) -> None:
        self._on_read = on_read
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="reader")
        self._waiting: list[tuple[int, int, Job, Reads]] = []
        """A heap by round. Its keys are plain numbers, so the GIL keeps each operation whole."""
        self._round = 0
        self._arrivals = count()
        self._running: asyncio.Task[None] | None = None

    def submit(self, unread: Sequence[tuple[Job, Reads]]) -> None:
        """Each gets a round of its own, so that a later caller's turn need not wait for all."""
        for position, (job, listener) in enumerate(unread, self._round + 1):
            heappush(self._waiting, (position, next(self._arrivals), job, listener))
        if self._waiting and self._running is None:
            self._running = asyncio.create_task(self._drain())

    def close(self) -> None:
        self._waiting.clear()
        self._thread.shutdown()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            self._on_read(await loop.run_in_executor(self._thread, self._read_some))
        self._running = None

    def _read_some(self) -> list[Job]:
        """Several share the trip to the thread, but none waits long for the others."""
        jobs, deadline = list[Job](), time.monotonic() + _SLICE_SECONDS
        while self._waiting and (not jobs or time.monotonic() < deadline):
            self._round, _, job, listener = heappop(self._waiting)
            job.read(listener)
            jobs.append(job)
        return jobs
