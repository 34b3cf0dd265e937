"""Read JSON and JSON Lines: an object for each item, or an ontology."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache

from dialogue_core.catalogue import Cell
from dialogue_core.errors import InputError
from dialogue_core.importing.headings import slot_name
from dialogue_core.importing.limits import DEEPEST_JSON, MOST_COLUMNS, check_shape
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers.ontology import Ontology, parse_ontology
from dialogue_core.importing.table import Table, check_headings, choose_table, lines_of, to_text

# Numbers stay as they were written, and NaN is a missing fact.
_decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
_CONTENT = re.compile(r"\S")
_FENCED = re.compile(r"\s*```\w*(.*)```\s*", re.DOTALL)
_TOO_DEEP = f"it is nested over {DEEPEST_JSON} levels deep, which is the most that can be read"


def read_json(text: str, options: ImportOptions) -> Table | Ontology:
    document = _parse(_unfenced(text), first_line=1)
    if isinstance(document, dict):
        if "informable" in document:
            return parse_ontology(document)
        document = choose_table(dict(_lists_of_objects(document)), options.table, "list")
    if not isinstance(document, list):
        raise InputError("it must hold a list with an object for each item")
    return _table(dict(enumerate(document, 1)))


def read_json_lines(text: str, options: ImportOptions) -> Table:
    check_shape(rows=text.count("\n"))
    lines = enumerate(lines_of(_unfenced(text)), 1)
    return _table({number: _parse(line.rstrip(), number) for number, line in lines if line.strip()})


def _unfenced(text: str) -> str:
    """Without the Markdown fence that a pasted document may have around it."""
    fenced = _FENCED.fullmatch(text)
    return fenced[1] if fenced else text


def _parse(text: str, first_line: int) -> object:
    try:
        document, end = _decoder.raw_decode(text, len(text) - len(text.lstrip()))
        if more := _CONTENT.search(text, end):
            advice = "more follows its end; name a file with an object on each line .jsonl"
            raise json.JSONDecodeError(advice, text, more.start())
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {first_line + error.lineno - 1}, column {error.colno} is not valid JSON "
            f"({error.msg})"
        ) from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    return document


def _lists_of_objects(document: dict[str, object]) -> Iterator[tuple[str, list[object]]]:
    for key, value in _flatten(document):
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield key, value


def _flatten(
    record: Mapping[str, object], prefix: str = "", depth: int = 1
) -> Iterator[tuple[str, object]]:
    if depth > DEEPEST_JSON:
        raise InputError(_TOO_DEEP)
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key, value


def _table(records: Mapping[int, object]) -> Table:
    if not records:
        raise InputError("it holds no items")
    headings: dict[str, str] = {}
    # By row, so that keys which few items have take little room until they have been counted.
    columns: dict[str, dict[int, Cell]] = {}

    @cache  # Keys that differ only in case or spacing are one column.
    def column(key: str) -> dict[int, Cell]:
        check_headings([key])
        heading = headings.setdefault(slot_name(key), to_text(key))
        if len(headings) > MOST_COLUMNS:
            raise InputError(
                f"its items have over {MOST_COLUMNS} different keys, such as {key[:40]!r}; "
                "each key is a column, so items should share them"
            )
        return columns.setdefault(heading, {})

    for number, record in records.items():
        if not isinstance(record, dict):
            raise InputError(f'row {number} must be an object, such as {{"name": "…"}}')
        for key, value in _flatten(record):
            cells = column(key)
            if cells.get(number):
                raise InputError(f"row {number} has the key {key!r} in two spellings; rename one")
            cells[number] = _cell(value)
    if not columns:
        raise InputError("its items are empty")
    check_shape(len(records), len(columns))
    filled = {
        heading: [cells.get(row, ()) for row in records] for heading, cells in columns.items()
    }
    return Table(filled, list(records))


def _cell(value: object, depth: int = 1) -> Cell:
    if depth > DEEPEST_JSON:
        raise InputError(_TOO_DEEP)
    if isinstance(value, dict):
        return _cell(" ".join(_cell(list(value.values()), depth)))
    if isinstance(value, list):
        return tuple(text for part in value for text in _cell(part, depth + 1))
    text = to_text(value)
    return (text,) if text else ()
