"""Reads files out of a corpus's archive."""

import tarfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from askback.public_data import find_file


def members(data: Path, archive: str, pattern: str) -> Iterator[bytes]:
    """In the archive's own order."""
    with tarfile.open(find_file(data, archive), "r|*") as files:
        for member in files:
            if fnmatch(member.name, pattern) and (stream := files.extractfile(member)):
                yield stream.read()
