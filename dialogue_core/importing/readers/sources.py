"""Open the user's files, each with the reader for its kind."""

import codecs
from collections.abc import Callable, Sequence
from pathlib import Path

from bs4 import UnicodeDammit

from dialogue_core.errors import InputError
from dialogue_core.importing.limits import LARGEST_FILE, check_bytes
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers.database import MAGIC, read_database
from dialogue_core.importing.readers.delimited import read_delimited
from dialogue_core.importing.readers.ontology import Ontology
from dialogue_core.importing.readers.records import read_json, read_json_lines
from dialogue_core.importing.readers.workbook import READERS, read_workbook
from dialogue_core.importing.table import Table

_TEXT_READERS: dict[str, Callable[[str, ImportOptions], Table | Ontology]] = {
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
}


def read_sources(paths: Sequence[Path], options: ImportOptions) -> tuple[Table, Ontology | None]:
    """One table, and its ontology if one is among the files."""
    tables, ontologies = [], []
    for path in paths:
        try:
            source = _read(path, options)
            if isinstance(source, Table):
                source.check_lengths()
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror or error}") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        if isinstance(source, Ontology):
            ontologies.append(source)
        else:
            tables.append(source)
    if len(tables) != 1 or len(ontologies) > 1:
        raise InputError(
            "give one table of items, with at most one ontology; "
            f"these files hold {len(tables)} and {len(ontologies)}"
        )
    return tables[0], ontologies[0] if ontologies else None


def _read(path: Path, options: ImportOptions) -> Table | Ontology:
    with path.open("rb") as file:
        if file.peek(len(MAGIC)).startswith(MAGIC):
            return read_database(path, options)  # Only the chosen table need be within limits.
        check_bytes(path.stat().st_size)
        if path.suffix.lower() in READERS:
            return read_workbook(path, options)
        text, encoding = _decode(file.read(LARGEST_FILE + 1), options)
    source = _TEXT_READERS.get(path.suffix.lower(), read_delimited)(text, options)
    if isinstance(source, Table) and not encoding.startswith("utf"):
        source.notes.append(f"Read as {encoding}. If letters look wrong, give --encoding.")
    return source


def _decode(data: bytes, options: ImportOptions) -> tuple[str, str]:
    check_bytes(len(data))  # A pipe has no size until it is read.
    decoded = UnicodeDammit(data, user_encodings=_encodings(options))
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise InputError("it is not CSV, TSV, JSON, JSON Lines, SQLite or a spreadsheet")
    return text, decoded.original_encoding or "utf-8"


def _encodings(options: ImportOptions) -> list[str]:
    try:
        if options.encoding:
            return [codecs.lookup(options.encoding).name]
    except LookupError:
        raise InputError(f"unknown encoding {options.encoding!r}; try one like cp1251") from None
    return ["utf-8", "windows-1252"]
