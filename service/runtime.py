"""The parts of one worker process, put together."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from dialogue_core.errors import InputError
from policies.models.folder import DEFAULT_POLICY, ModelFolder
from service.http.problems import RefusalError
from service.loading.domains import Domains
from service.loading.policies import PolicyRegistry
from service.loading.sources import DomainSource
from service.settings import Settings
from service.stores import open_store
from service.stores.outages import OutageGuard
from service.telemetry.logs import AccessLog, log
from service.telemetry.metrics import Metrics
from service.telemetry.stderr import STDERR
from service.turns.courier import Courier
from service.turns.scheduler import Scheduler
from service.turns.worker import Worker

_Given = TypeVar("_Given")
_Result = TypeVar("_Result")

_REFRESH_SECONDS = 0.5
_SWEEP_SECONDS = 60
_OUTBOX_SECONDS = 0.5
# A turn gives up the GIL dozens of times, and beside a busy thread waits this long to get it back.
_SWITCH_SECONDS = 0.0005


class Runtime:
    def __init__(self, settings: Settings, sources: Sequence[DomainSource]) -> None:
        # Importing torch leaves so many objects that a full collection would stall every turn.
        # It comes before any domain is loaded, since what is frozen is never freed.
        gc.freeze()
        self.settings = settings
        self.metrics = Metrics()
        self.access_log = AccessLog() if settings.access_log else None
        self.store = open_store(settings.store)
        self.guard = OutageGuard(self.store, self.metrics)
        self.domains = Domains(sources, self.metrics)
        self.registry = PolicyRegistry(ModelFolder(settings.models), self.domains, self.metrics)
        self.worker = Worker(
            self.store, self.guard, self.domains, self.registry, self.metrics, settings.session_ttl
        )
        self.scheduler = Scheduler(self.worker)
        self.courier = Courier(self.store, self.guard, self.domains, self.scheduler, self.metrics)
        self._background = ThreadPoolExecutor(max_workers=1, thread_name_prefix="background")

    async def in_background(self, work: Callable[[_Given], _Result], given: _Given) -> _Result:
        """For long work. One piece runs at a time, since each busy thread slows all turns."""
        return await asyncio.wrap_future(self._background.submit(work, given))

    @asynccontextmanager
    async def running(self, _: object) -> AsyncIterator[None]:
        await self.follow_files()
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.set_threshold(20_000)
        sweep_seconds = min(_SWEEP_SECONDS, self.settings.session_ttl or _SWEEP_SECONDS)
        chores = [
            asyncio.create_task(_every(_REFRESH_SECONDS, self.follow_files)),
            asyncio.create_task(_every(sweep_seconds, self.store.sweep)),
            asyncio.create_task(_every(_OUTBOX_SECONDS, self.courier.retry_due)),
        ]
        yield
        for chore in chores:
            chore.cancel()
        await asyncio.wait(chores)
        await self.close()

    async def close(self) -> None:
        await self.courier.close()
        with suppress(RefusalError):
            await self.guard(self.store.close())
        for part in (self.scheduler, self.registry, self.domains):
            part.close()
        self._background.shutdown()
        if self.access_log:
            self.access_log.flush()
        STDERR.drain()

    async def follow_files(self) -> None:
        """Have the default policy loaded before a turn needs it."""
        self.registry.release_all_but([served.domain for served in self.domains.served.values()])
        await self.domains.refresh(self.registry.prepare_for)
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
