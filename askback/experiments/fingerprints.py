"""Digests of the code and the data that a result depends on."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

from askback.public_data import DOMAIN_FILES, DSTC2_CALLS, find_file
from dialogue_core.errors import InputError
from policies.models.folder import SHIPPED

_ROOT = Path(__file__).parents[2]
_PACKAGES = (
    "askback", "dialogue_core", "dialogue_engine", "dialogue_text", "policies", "simulator_client",
)  # fmt: skip


@cache
def code_digest() -> str:
    """Of every package that a run can use, with the word lists and domains in it."""
    return _digest(_ROOT / package for package in _PACKAGES)


@cache
def data_digest(data: Path) -> str:
    found = []
    for pattern in (DSTC2_CALLS, *chain.from_iterable(DOMAIN_FILES.values())):
        with suppress(InputError):  # A run that needs the file will say so.
            found.append(find_file(data, pattern))
    return _digest(found)


def _digest(places: Iterable[Path]) -> str:
    """The same wherever the files are, in a checkout or a wheel."""
    digest = hashlib.sha256()
    for place in places:
        for file in sorted(place.rglob("*")) if place.is_dir() else [place]:
            name = file.relative_to(place.parent)
            is_litter = any(part.startswith((".", "__pycache__")) for part in name.parts)
            if file.is_file() and not is_litter and not file.is_relative_to(SHIPPED):
                digest.update(name.as_posix().encode())
                digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()
