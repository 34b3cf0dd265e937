"""Where a served domain comes from: its folder or, if that is broken, its last good copy."""

import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from dialogue_core.domain import Domain
from dialogue_core.domain_folder import CATALOGUE_FILE, DESCRIPTION_FILE, load_domain
from dialogue_core.errors import InputError

Signature = tuple[int, int, int] | None

_FILES = (DESCRIPTION_FILE, CATALOGUE_FILE)


def signature(path: str | Path) -> Signature:
    """Changes when the file does. None if there is no such file."""
    try:
        status = os.stat(path)  # noqa: PTH116 - `Path` would double the cost, paid on each batch.
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


@dataclass(frozen=True)
class DomainSource:
    folder: Path
    spare: Path | None = None
    """An archive of the last files that loaded, for a worker that starts after a broken edit."""
    name: str = ""
    """What the other workers call the domain."""

    @classmethod
    def with_spare(cls, folder: Path, spare: Path) -> "DomainSource":
        return cls(folder, spare, cls(folder, spare).load().name)

    def signatures(self) -> list[Signature]:
        return [signature(self.folder / name) for name in _FILES]

    def load(self, name: str = "") -> Domain:
        seen = self.signatures()
        domain = load_domain(self.folder)
        if name and domain.name != name:
            raise InputError("a domain can change its name only at a restart")
        if self.spare:
            with suppress(OSError):  # The copy before it will do.
                self._keep(self.spare, seen)
        return domain

    def load_spare(self) -> Domain:
        assert self.spare
        with ZipFile(self.spare) as archive, tempfile.TemporaryDirectory() as folder:
            archive.extractall(folder)
            return load_domain(folder)

    def _keep(self, spare: Path, loaded: list[Signature]) -> None:
        draft = spare.with_suffix(f".{os.getpid()}.tmp")
        try:
            with ZipFile(draft, "w", strict_timestamps=False) as archive:
                for name in _FILES:
                    archive.write(self.folder / name, name)
            if self.signatures() == loaded:
                draft.replace(spare)
        finally:
            draft.unlink(missing_ok=True)
