"""The parts of one worker process, put together."""

import asyncio
import gc
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from dialogue_core.errors import InputError
from policies.models.folder import DEFAULT_POLICY, ModelFolder
from service.http.problems import RefusalError
from service.loading.domains import Domains
from service.loading.policies import PolicyRegistry
from service.settings import Settings
from service.stores import open_store
from service.stores.outages import OutageGuard
from service.telemetry.logs import AccessLog, log
from service.telemetry.metrics import Metrics
from service.turns.batching import Batcher
from service.turns.worker import Worker

_REFRESH_SECONDS = 0.5
_SWEEP_SECONDS = 60


class Runtime:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = Metrics()
        self.access_log = AccessLog() if settings.access_log else None
        self.store = open_store(settings.store)
        self.guard = OutageGuard(self.store, self.metrics)
        self.domains = Domains(settings.domain, self.metrics)
        self.registry = PolicyRegistry(ModelFolder(settings.models), self.domains, self.metrics)
        self.worker = Worker(
            self.store, self.guard, self.domains, self.registry, self.metrics, settings.session_ttl
        )
        self.batcher = Batcher(self.worker)

    @asynccontextmanager
    async def running(self, _: object) -> AsyncIterator[None]:
        await self._follow_files()
        # Importing torch leaves so many objects that a full collection would stall every turn.
        gc.freeze()
        gc.set_threshold(20_000)
        sweep_seconds = min(_SWEEP_SECONDS, self.settings.session_ttl or _SWEEP_SECONDS)
        chores = [
            asyncio.create_task(_every(_REFRESH_SECONDS, self._follow_files)),
            asyncio.create_task(_every(sweep_seconds, self.store.sweep)),
        ]
        yield
        for chore in chores:
            chore.cancel()
        await asyncio.wait(chores)
        with suppress(RefusalError):
            await self.guard(self.store.close())
        self.registry.close()
        if self.access_log:
            self.access_log.flush()

    async def _follow_files(self) -> None:
        """Have the default policy loaded before a turn needs it."""
        await self.domains.refresh()
        for served in list(self.domains.served.values()):
            with suppress(InputError):  # The registry has logged why.
                await self.registry.find(DEFAULT_POLICY, served.domain)


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await chore()
        except Exception:
            log.exception("a background chore failed")
