"""Turns a store's failures, and its silences, into a prompt 503."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from dialogue_engine.problems import ProblemType
from service.http.problems import RefusalError
from service.stores.base import TIMEOUT_SECONDS, Store, StoreError
from service.telemetry.logs import log
from service.telemetry.metrics import Metrics

_Result = TypeVar("_Result")

UNCHANGED = "nothing was changed"
UNCERTAIN = "the turn may have been applied: send it again with the same turn or Idempotency-Key"

_SIDE_CALLS = 16
_TICKS = 7
# A full or read-only store fails every other call, and that is one outage in the log.
_RECOVERY_SECONDS = 2
# Redis's errors go on to quote keys, arguments and even passwords.
_QUOTATION = re.compile(r"""\(| ['"`]""")


def unavailable(consequence: str = UNCHANGED) -> RefusalError:
    detail = f"the session store is unavailable; {consequence}"
    return RefusalError(ProblemType.STORE_UNAVAILABLE, detail)


class OutageGuard:
    def __init__(self, store: Store, metrics: Metrics) -> None:
        self._store = store
        self._failures: tuple[type[Exception], ...] = (TimeoutError, StoreError, *store.failures)
        self._metrics = metrics
        self._failed_at: float | None = None
        self._side_calls = asyncio.Semaphore(_SIDE_CALLS)
        self._check: asyncio.Task[None] | None = None

    async def __call__(self, call: Awaitable[_Result], consequence: str = UNCHANGED) -> _Result:
        try:
            result = await _in_time(call)
        except self._failures as error:
            self._metrics.store_errors.inc()
            if self._failed_at is None:
                cause = _QUOTATION.split(f"{type(error).__name__}: {error}")[0][:160]
                log.error("the store is failing", extra={"fields": {"cause": cause}})
            self._failed_at = time.monotonic()
            raise unavailable(consequence) from None
        if self._failed_at and time.monotonic() > self._failed_at + _RECOVERY_SECONDS:
            log.info("the store answers again")
            self._failed_at = None
        return result

    async def aside(
        self, call: Callable[[], Awaitable[_Result]], consequence: str = UNCHANGED
    ) -> _Result:
        """For calls outside a batch. They queue, or a crowd would use up the connections.

        A long queue is no outage. But once a call ahead has failed, the rest give up.
        """
        queued_at = time.monotonic()
        async with self._side_calls:
            if self._failed_at and self._failed_at > queued_at:
                raise unavailable()
            return await self(call(), consequence)

    async def check(self) -> None:
        """Whoever asks during a check shares its result: anyone may ask, and each one writes."""
        if self._check is None or self._check.done():
            self._check = asyncio.create_task(self(self._store.check()))
        await asyncio.shield(self._check)


async def _in_time(call: Awaitable[_Result]) -> _Result:
    """Counts ticks, not seconds: while this process is busy or stopped, it can't hear an answer."""
    loop = asyncio.get_running_loop()
    timer: asyncio.TimerHandle

    def tick(left: int) -> None:
        nonlocal timer
        if left:
            timer = loop.call_later(TIMEOUT_SECONDS / _TICKS, tick, left - 1)
        else:
            timeout.reschedule(loop.time())

    async with asyncio.timeout(None) as timeout:
        timer = loop.call_later(TIMEOUT_SECONDS / _TICKS, tick, _TICKS - 1)
        try:
            return await call
        finally:
            timer.cancel()
