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
from dialogue_core.formats import Format
from policies.registry import RULES

DEFAULT_POLICY = "default"
CANDIDATE = "candidate-"

_PACKAGE = Path(__file__).parent.parent
# A wheel has the models inside the package, and a checkout has them beside it.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent / "models"

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
_VERSION = re.compile(rf"[1-9][0-9]{{0,8}}|{CANDIDATE}[a-z0-9-]{{1,40}}")
PROMOTIONS = "promoted.json"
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


class _Promotions(Struct):
    format: int
    history: list[int]
    """Oldest first. The last one is served."""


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
            if self.promoted(model.name) != int(model.version):
                self._record(model.name, [*self.history(model.name), int(model.version)])

    def previous(self, name: str) -> ModelPath:
        """The version that `roll_back` would return to."""
        self.check_exists(name)
        history = self.history(name)
        if len(history) < 2:
            raise InputError(f"no earlier version of {name} was ever promoted")
        return self.find(f"{name}@{history[-2]}")

    def roll_back(self, name: str) -> ModelPath:
        with self._lock(name):
            model = self.previous(name)
            self._record(name, self.history(name)[:-1])
        return model

    def history(self, name: str) -> list[int]:
        """The versions that were promoted and not rolled back, oldest first."""
        for folder in self._folders:
            path = folder / name / PROMOTIONS
            try:
                written = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
                upgraded = _FORMAT.upgrade(written, written.get("format"))
                return msgspec.convert(upgraded, _Promotions).history
            except (FileNotFoundError, NotADirectoryError):
                continue
            except (OSError, ValueError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                raise InputError(f"{name}/{PROMOTIONS} is unreadable: {cause}") from None
        return []

    def _record(self, name: str, history: list[int]) -> None:
        write_whole(
            self.path / name / PROMOTIONS, msgspec.json.encode(_Promotions(_FORMAT.number, history))
        )

    def _lock(self, name: str) -> FileLock:
        return FileLock(self._home(name) / ".lock")

    def _home(self, name: str) -> Path:
        check_name(name)
        (self.path / name).mkdir(parents=True, exist_ok=True)
        return self.path / name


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
