"""Where models are kept: `<folder>/<name>/<version>.pt`, beside a list of promoted versions."""

import os
import re
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock
from msgspec import Struct
from platformdirs import user_data_path

from dialogue_core.errors import InputError, unknown
from dialogue_core.formats import Format, NewerFormatError
from policies.registry import RULES

DEFAULT_POLICY = "default"
CANDIDATE = "candidate-"

_PACKAGE = Path(__file__).parent.parent
# A wheel has the models inside the package, and a checkout has them beside it.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent / "models"

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
_VERSION = re.compile(rf"[1-9][0-9]{{0,8}}|{CANDIDATE}[a-z0-9-]{{1,40}}")
PROMOTIONS = "promoted.json"
_SPARE_PROMOTIONS = ".promoted.spare.json"
_FORMAT = Format[dict[str, Any]]()
# A candidate is used for one round of training, and a draft for one write.
_ABANDONED_AFTER_SECONDS = 3600


class UnknownModelError(InputError):
    """No such name or version."""


class ModelPath(Struct, frozen=True):
    name: str
    version: str
    path: Path

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"


class _StoredPromotions(Struct):
    format: int
    history: list[int]


class Promotions(Struct):
    history: list[int]
    """The versions that were promoted and not rolled back, oldest first. The last is served."""
    damage: str = ""
    """What is wrong with the list's file, if anything. The next promotion mends it."""
    is_lost: bool = False
    """Whether it has no good copy either, so that only shipped versions are known."""


class ModelFolder:
    """The user's models, in front of the shipped ones."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = folder or user_data_path("askback") / "models"
        self._folders = (self.path, SHIPPED)

    def names(self) -> list[str]:
        files = (file for folder in self._folders for file in folder.glob("*/[0-9]*.pt"))
        return sorted({file.parent.name for file in files if _NAME.fullmatch(file.parent.name)})

    def versions(self, name: str) -> list[int]:
        files = (file for folder in self._folders for file in (folder / name).glob("[0-9]*.pt"))
        return sorted({int(file.stem) for file in files if _VERSION.fullmatch(file.stem)})

    def promoted(self, name: str) -> int | None:
        history = self.history(name)
        return history[-1] if history else None

    def check_exists(self, name: str) -> None:
        if not (
            _NAME.fullmatch(name) and any((folder / name).is_dir() for folder in self._folders)
        ):
            raise UnknownModelError(unknown("policy", name, [*self.names(), *RULES]))

    def find(self, reference: str) -> ModelPath:
        """The file that `name` or `name@version` stands for."""
        name, at, version = reference.partition("@")
        self.check_exists(name)
        if not at:
            if self.promoted(name) is None:
                raise UnknownModelError(f"no version of {name} is promoted; ask for {name}@VERSION")
            version = str(self.promoted(name))
        if _VERSION.fullmatch(version):
            for folder in self._folders:
                if (path := folder / name / f"{version}.pt").is_file():
                    return ModelPath(name, version, path)
        versions = ", ".join(map(str, self.versions(name))) or "none"
        raise UnknownModelError(f"{name} has no version {version[:60]!r}; it has: {versions}")

    def publish(self, name: str, archive: bytes, card: str) -> ModelPath:
        """Add the next version of `name`, unpromoted."""
        with self._lock(name):
            version = max([0, *self.versions(name), *self.history(name)]) + 1
            path = self.path / name / f"{version}.pt"
            write_whole(path.with_suffix(".md"), f"# {name}@{version}\n\n{card}".encode())
            write_whole(path, archive)
        return ModelPath(name, str(version), path)

    @contextmanager
    def candidates(self, name: str) -> Iterator[Callable[[bytes], str]]:
        """A function that shares weights in training, in place of the last, and labels them."""
        home, prefix, rounds = self._home(name), CANDIDATE + uuid.uuid4().hex[:16], count()

        def withdraw() -> None:
            for path in home.glob(f"{prefix}-*.pt"):
                path.unlink(missing_ok=True)

        def share(archive: bytes) -> str:
            withdraw()
            version = f"{prefix}-{next(rounds)}"
            write_whole(home / f"{version}.pt", archive, durable=False)
            return f"{name}@{version}"

        try:
            yield share
        finally:
            withdraw()

    def prune(self) -> None:
        """Remove what killed jobs left behind."""
        for path in (*self.path.glob(f"*/{CANDIDATE}*.pt"), *self.path.glob("*/.*.tmp")):
            with suppress(FileNotFoundError):  # Its job, or another pruner, came first.
                if path.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                    path.unlink()

    def promote(self, model: ModelPath) -> None:
        if model.version.startswith(CANDIDATE):
            raise InputError(f"{model.label} is still in training, and cannot be promoted")
        with self._lock(model.name):
            history, version = self.history(model.name), int(model.version)
            self._record(model.name, history if history[-1:] == [version] else [*history, version])

    def roll_back(self, name: str, check: Callable[[ModelPath], object]) -> ModelPath:
        """Return to the latest earlier version whose file is there and passes the check."""
        self.check_exists(name)
        with self._lock(name):
            history, reasons = self.history(name), []
            for end in reversed(range(1, len(history))):
                if history[end - 1] == history[-1]:
                    continue
                try:
                    check(model := self.find(f"{name}@{history[end - 1]}"))
                except InputError as error:
                    reasons.append(str(error))
                else:
                    self._record(name, history[:end])
                    return model
        if reasons:
            raise InputError(f"no earlier version of {name} works: {'; '.join(reasons)}")
        raise InputError(f"no earlier version of {name} was ever promoted")

    def history(self, name: str) -> list[int]:
        return self.promotions(name).history

    def promotions(self, name: str) -> Promotions:
        """A damaged list gives way to its spare copy, and then to the shipped list."""
        damage = ""
        own, shipped = (folder / name for folder in self._folders)
        for path in (own / PROMOTIONS, own / _SPARE_PROMOTIONS, shipped / PROMOTIONS):
            if path.name == _SPARE_PROMOTIONS and not damage:  # Deleting the list resets it.
                continue
            try:
                history = _read_history(path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except NewerFormatError as error:
                raise NewerFormatError(f"{name}/{PROMOTIONS} is unreadable: {error}") from None
            except (OSError, ValueError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                damage = damage or f"{name}/{PROMOTIONS} is unreadable: {cause}"
            else:
                return Promotions(history, damage, bool(damage) and path.parent != own)
        return Promotions([], damage, bool(damage))

    def _record(self, name: str, history: list[int]) -> None:
        content = msgspec.json.encode(_StoredPromotions(_FORMAT.number, history))
        for file in (PROMOTIONS, _SPARE_PROMOTIONS):
            write_whole(self.path / name / file, content)

    def _lock(self, name: str) -> FileLock:
        return FileLock(self._home(name) / ".lock")

    def _home(self, name: str) -> Path:
        check_name(name)
        (self.path / name).mkdir(parents=True, exist_ok=True)
        return self.path / name


def _read_history(path: Path) -> list[int]:
    written = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
    upgraded = _FORMAT.upgrade(written, written.get("format"))
    return msgspec.convert(upgraded, _StoredPromotions).history


def check_name(name: str) -> None:
    if name in RULES:
        raise InputError(f"{name} is the name of a built-in policy; choose another")
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a model: use up to 64 letters, digits, - _ and .")


def write_whole(path: Path, content: bytes, durable: bool = True) -> None:
    """Write then rename, so that no reader ever sees part of a file."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if durable:
        _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """Without this, a power cut can undo a rename."""
    with suppress(OSError):  # Windows, and some network file systems, can't.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
