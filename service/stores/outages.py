"""Turns a store's failures, and its silences, into a prompt 503."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from dialogue_engine.problems import ProblemType
from service.http.problems import RefusalError
from service.stores.base import TIMEOUT_SECONDS, Store
from service.telemetry.logs import log
from service.telemetry.metrics import Metrics

_Result = TypeVar("_Result")

UNCHANGED = "nothing was changed"
UNCERTAIN = "the turn may have been applied: send it again with the same turn or Idempotency-Key"

_SIDE_CALLS = 16
# A full or read-only store fails every other call, and that is one outage in the log.
_RECOVERY_SECONDS = 2
# Redis's errors go on to quote keys, arguments and even passwords.
_QUOTATION = re.compile(r"""\(| ['"`]""")


class OutageGuard:
    def __init__(self, store: Store, metrics: Metrics) -> None:
        self._failures: tuple[type[Exception], ...] = (TimeoutError, *store.failures)
        self._metrics = metrics
        self._failed_at: float | None = None
        self._side_calls = asyncio.Semaphore(_SIDE_CALLS)

    async def __call__(self, call: Awaitable[_Result], consequence: str = UNCHANGED) -> _Result:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                result = await call
        except self._failures as error:
            self._metrics.store_errors.inc()
            if self._failed_at is None:
                cause = _QUOTATION.split(f"{type(error).__name__}: {error}")[0][:160]
                log.error("the store is failing", extra={"fields": {"cause": cause}})
            self._failed_at = time.monotonic()
            raise RefusalError(
                ProblemType.STORE_UNAVAILABLE, f"the session store is unavailable; {consequence}"
            ) from None
        if self._failed_at and time.monotonic() > self._failed_at + _RECOVERY_SECONDS:
            log.info("the store answers again")
            self._failed_at = None
        return result

    async def aside(
        self, call: Callable[[], Awaitable[_Result]], consequence: str = UNCHANGED
    ) -> _Result:
        """For calls outside a batch. They queue, or a crowd would use up the connections."""

        async def in_turn() -> _Result:
            async with self._side_calls:
                return await call()

        return await self(in_turn(), consequence)
