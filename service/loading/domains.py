"""The domains being served. An edited folder takes effect without a restart."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from dialogue_core.domain_folder import CATALOGUE_FILE, DESCRIPTION_FILE, find_folder, load_domain
from dialogue_core.errors import InputError, unknown
from dialogue_engine.language import in_english
from service.telemetry.logs import log
from service.telemetry.metrics import Metrics

Signature = tuple[int, int, int] | None


def signature(path: str | Path) -> Signature:
    """Changes when the file does. None if there is no such file."""
    try:
        status = os.stat(path)  # noqa: PTH116 - `Path` would double the cost, paid on each batch.
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


class ServedDomain:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.signatures = self.read_signatures()
        self.domain = load_domain(folder)
        self.listener, self.presenter = in_english(self.domain)
        self.domain.build_indexes()

    def read_signatures(self) -> list[Signature]:
        return [signature(self.folder / name) for name in (DESCRIPTION_FILE, CATALOGUE_FILE)]


class Domains:
    def __init__(self, names_or_folders: Sequence[str], metrics: Metrics) -> None:
        self.served: dict[str, ServedDomain] = {}
        self._metrics = metrics
        self._pending: dict[str, list[Signature]] = {}
        for name_or_folder in names_or_folders:
            served = ServedDomain(find_folder(name_or_folder))
            if self.served.setdefault(served.domain.name, served) is not served:
                raise InputError(f"two domains are called {served.domain.name}")
        self.first = next(iter(self.served))

    def get(self, name: str) -> ServedDomain:
        if name not in self.served:
            raise InputError(unknown("domain", name, self.served))
        return self.served[name]

    async def refresh(self) -> None:
        """Reload what has changed and then stood still since the last call."""
        for name, served in self.served.items():
            now, before = served.read_signatures(), self._pending.get(name)
            self._pending[name] = now
            if now == served.signatures or now != before:  # It may be half written.
                continue
            try:
                fresh = await asyncio.to_thread(ServedDomain, served.folder)
                if fresh.domain.name != name:
                    raise InputError("a domain can change its name only at a restart")
            except Exception as error:
                served.signatures = now
                self._metrics.rejections.inc()
                fields = {"domain": name, "cause": str(error)}
                log.error("a domain is rejected", extra={"fields": fields})
            else:
                self.served[name] = fresh
                log.info("a domain is reloaded", extra={"fields": {"domain": name}})
