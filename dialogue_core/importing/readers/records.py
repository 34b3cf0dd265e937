"""Read JSON and JSON Lines: an object for each item, or an ontology."""

import io
import json
from collections.abc import Iterator, Mapping
from functools import cache

from dialogue_core.catalogue import Cell
from dialogue_core.errors import InputError
from dialogue_core.importing.headings import slot_name
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers.ontology import Ontology, parse_ontology
from dialogue_core.importing.table import Table, choose_table, to_text

# Numbers stay as they were written, and NaN is a missing fact.
_decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)


def read_json(text: str, options: ImportOptions) -> Table | Ontology:
    document = _parse(text, first_line=1)
    if isinstance(document, dict):
        if "informable" in document:
            return parse_ontology(document)
        document = choose_table(dict(_lists_of_objects(document)), options.table, "list")
    if not isinstance(document, list):
        raise InputError("it must hold a list with an object for each item")
    return _table(dict(enumerate(document, 1)))


def read_json_lines(text: str, options: ImportOptions) -> Table:
    lines = enumerate(io.StringIO(text, newline=None), 1)
    return _table({number: _parse(line.rstrip(), number) for number, line in lines if line.strip()})


def _parse(text: str, first_line: int) -> object:
    try:
        return _decoder.decode(text)
    except json.JSONDecodeError as error:
        hint = "; name a file with an object on each line .jsonl" * (error.msg == "Extra data")
        raise InputError(
            f"line {first_line + error.lineno - 1}, column {error.colno} is not valid JSON "
            f"({error.msg}){hint}"
        ) from None


def _lists_of_objects(document: dict[str, object]) -> Iterator[tuple[str, list[object]]]:
    for key, value in _flatten(document):
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield key, value


def _flatten(record: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _table(records: Mapping[int, object]) -> Table:
    if not records:
        raise InputError("it holds no items")
    headings: dict[str, str] = {}
    columns: dict[str, list[Cell]] = {}

    @cache  # Keys that differ only in case or spacing are one column.
    def column(key: str) -> list[Cell]:
        heading = headings.setdefault(slot_name(key), to_text(key))
        return columns.setdefault(heading, [()] * len(records))

    for position, (number, record) in enumerate(records.items()):
        if not isinstance(record, dict):
            raise InputError(f'row {number} must be an object, such as {{"name": "…"}}')
        for key, value in _flatten(record):
            cells = column(key)
            if cells[position]:
                raise InputError(f"row {number} has the key {key!r} in two spellings; rename one")
            cells[position] = _cell(value)
    return Table(columns, list(records))


def _cell(value: object) -> Cell:
    if isinstance(value, dict):
        return _cell(" ".join(_cell(list(value.values()))))
    if isinstance(value, list):
        return tuple(text for part in value for text in _cell(part))
    text = to_text(value)
    return (text,) if text else ()
