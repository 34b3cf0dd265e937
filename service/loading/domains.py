"""The domains being served. An edited folder takes effect without a restart."""

import asyncio
import gc
import weakref
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from dialogue_core.domain import Domain
from dialogue_core.errors import InputError, unknown
from dialogue_engine.language import in_english, switchboard
from dialogue_engine.listener import Reads
from dialogue_engine.switchboard import domain_names
from service.loading.sources import DomainSource, Signature
from service.telemetry.logs import log
from service.telemetry.metrics import Metrics


class ServedDomain:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.listener, self.presenter = in_english(domain)
        domain.build_indexes()


class _Watch:
    def __init__(self, source: DomainSource) -> None:
        self.source = source
        self.tried: list[Signature] = source.signatures()
        self.last_seen = self.tried


class Domains:
    def __init__(self, sources: Sequence[DomainSource], metrics: Metrics) -> None:
        self.served: dict[str, ServedDomain] = {}
        self._metrics = metrics
        self._listeners = lru_cache(maxsize=64)(_listener_of)
        self._watches: dict[str, _Watch] = {}
        self._retired: list[weakref.ref[ServedDomain]] = []
        self._has_garbage = False
        # Off the event loop, and always the same thread, which keeps the allocator's memory flat.
        self._loader = ThreadPoolExecutor(max_workers=1, thread_name_prefix="domains")
        for source in sources:
            watch = _Watch(source)
            served = self._loader.submit(self._load_first, source).result()
            name = served.domain.name
            if name in self.served:
                raise InputError(f"two domains are called {name}")
            self.served[name], self._watches[name] = served, watch
        self.first = next(iter(self.served))

    def get(self, name: str) -> ServedDomain:
        if name not in self.served:
            raise InputError(unknown("domain", name, self.served))
        return self.served[name]

    def several(self, names: str) -> tuple[ServedDomain, ...]:
        """Those that a request's `domain` names."""
        served = self.served.get(names)
        return (served,) if served else tuple(map(self.get, domain_names(names)))

    def listener_of(self, served: tuple[ServedDomain, ...]) -> Reads:
        """The same one each time, for as long as the domains are not reloaded."""
        return self._listeners(served) if served[1:] else served[0].listener

    def url_of(self, domain: str, task: str) -> str:
        tasks = self.served[domain].domain.description.tasks if domain in self.served else {}
        return tasks[task].url if task in tasks else ""

    def has_urls(self) -> bool:
        descriptions = (served.domain.description for served in self.served.values())
        return any(task.url for each in descriptions for task in each.tasks.values())

    async def refresh(self, prepare: Callable[[Domain], Awaitable[None]]) -> None:
        """Reload what has changed and then stood still, and `prepare` for it before serving it."""
        self._free_retired()
        for name, watch in self._watches.items():
            before, watch.last_seen = watch.last_seen, watch.source.signatures()
            if watch.last_seen == watch.tried or watch.last_seen != before:  # Half written?
                continue
            watch.tried = watch.last_seen
            loading = self._loader.submit(_reload, watch.source, name)
            try:
                fresh = await asyncio.wrap_future(loading)
            except Exception as error:
                self._reject(name, error)
                self._has_garbage = True  # It may have been half built.
                continue
            await prepare(fresh.domain)
            self._retired.append(weakref.ref(self.served[name]))
            self.served[name] = fresh
            self._listeners.cache_clear()
            log.info("a domain is reloaded", extra={"fields": {"domain": name}})

    def close(self) -> None:
        self._loader.shutdown()

    def _load_first(self, source: DomainSource) -> ServedDomain:
        try:
            return ServedDomain(source.load(source.name))
        except Exception as error:
            if not source.spare:
                raise
            self._reject(source.name, error)
        return ServedDomain(source.load_spare())

    def _free_retired(self) -> None:
        """A domain is a web of cycles, and the collector would hardly ever come to it by itself."""
        in_use = [served for served in self._retired if served()]
        if self._has_garbage or len(in_use) < len(self._retired):
            gc.collect()
        self._retired, self._has_garbage = in_use, False

    def _reject(self, name: str, error: Exception) -> None:
        self._metrics.rejections.inc()
        log.error("a domain is rejected", extra={"fields": {"domain": name, "cause": str(error)}})


def _listener_of(served: tuple[ServedDomain, ...]) -> Reads:
    return switchboard([each.domain for each in served], [each.listener for each in served])


def _reload(source: DomainSource, name: str) -> ServedDomain:
    return ServedDomain(source.load(name))
