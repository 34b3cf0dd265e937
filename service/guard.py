"""Turns a store's failures, and its silences, into a prompt 503."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from service.logs import log
from service.metrics import Metrics
from service.problems import RefusalError
from service.stores.base import Store

_Result = TypeVar("_Result")

STORE_TIMEOUT_SECONDS = 1.4

UNCHANGED = "nothing was changed"
UNCERTAIN = "the turn may have been applied: send it again with the same turn or Idempotency-Key"


class Guard:
    def __init__(self, store: Store, metrics: Metrics) -> None:
        self._failures: tuple[type[Exception], ...] = (TimeoutError, *store.failures)
        self._metrics = metrics
        self._failing = False

    async def __call__(self, call: Awaitable[_Result], consequence: str = UNCHANGED) -> _Result:
        try:
            async with asyncio.timeout(STORE_TIMEOUT_SECONDS):
                result = await call
        except self._failures as error:
            self._metrics.store_errors.inc()
            if not self._failing:
                # Redis's errors can quote the command after its name, and that holds user text.
                cause = f"{type(error).__name__}: {error}".partition("(")[0][:160]
                log.error("the store is failing", extra={"fields": {"cause": cause}})
            self._failing = True
            raise RefusalError(503, f"the session store is unavailable; {consequence}") from None
        if self._failing:
            log.info("the store answered again")
            self._failing = False
        return result
