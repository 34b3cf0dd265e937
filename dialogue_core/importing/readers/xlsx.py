"""Read an xlsx workbook as it is shown.

openpyxl can read any sheet cell by cell, but is over ten times slower than Calamine. So Calamine
reads the usual workbook, whose sheets are compact and whose columns each have one format.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import column_index_from_string, coordinate_to_tuple

from dialogue_core.importing.readers import xlsb
from dialogue_core.importing.readers.number_formats import NumberFormat, as_shown, parse_format
from dialogue_core.importing.readers.sheet import Merge, Sheet

_SAMPLE_ROWS = 200
_CHUNK = 1 << 20
_LARGEST_AREA = 12_000_000
"""Calamine spends 32 bytes on every cell up to the furthest, even if that one holds a space."""
_COLUMN = re.compile(rb" r=[\"']([A-Z]{1,3})\d")
_ROW = re.compile(rb" r=[\"'](\d+)")
_MERGE = re.compile(rb"mergeCell ref=[\"']([A-Z]+\d+):([A-Z]+\d+)")


def read_sheets(path: Path, hidden: bool) -> dict[str, Sheet]:
    with ZipFile(path) as archive:
        parts = [name for name in archive.namelist() if "worksheets/" in name]
        is_compact = all(_area(archive, part) <= _LARGEST_AREA for part in parts)
    # openpyxl warns of each feature that it could not save again; we never save.
    with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
        try:
            reader: Any = ExcelReader(file, read_only=True, data_only=True)
            reader.read()
        except (LookupError, TypeError, ValueError, SyntaxError):  # It is the stricter reader.
            if is_compact:
                return xlsb.read_sheets(path, hidden)
            raise
        with closing(reader.wb) as book:
            stored = {s.title: s for s in book.worksheets if hidden or s.sheet_state == "visible"}
            for sheet in stored.values():
                sheet.reset_dimensions()  # Or every row is padded to the widest.
            formats = {name: _column_formats(sheet) for name, sheet in stored.items()}
            if is_compact and all(len(f) == 1 for s in formats.values() for f in s.values()):
                sheets = xlsb.read_values(path, hidden)
                return {name: _formatted(sheets[name], formats[name]) for name in stored}
            part_of = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
            return {
                name: _cell_by_cell(sheet, _merges(reader.archive, part_of[name]))
                for name, sheet in stored.items()
            }


def _chunks(archive: ZipFile, part: str) -> Iterator[bytes]:
    """A part's XML, cut only between tags."""
    with archive.open(part) as file:
        rest = b""
        while chunk := file.read(_CHUNK):
            whole, _, rest = (rest[-_CHUNK:] + chunk).rpartition(b">")
            yield whole


def _area(archive: ZipFile, part: str) -> int:
    """From the cells themselves, as the size that a sheet declares is often wrong."""
    height, columns = 0, set()
    for chunk in _chunks(archive, part):
        height = max([height, *map(int, _ROW.findall(chunk))])
        columns.update(_COLUMN.findall(chunk))
    return height * max((column_index_from_string(c.decode()) for c in columns), default=0)


def _merges(archive: ZipFile, part: str) -> list[Merge]:
    def place(name: bytes) -> tuple[int, int]:
        row, column = coordinate_to_tuple(name.decode())
        return row - 1, column - 1

    found = (ends for chunk in _chunks(archive, part) for ends in _MERGE.findall(chunk))
    return [(place(first), place(last)) for first, last in found]


def _column_formats(stored: Any) -> dict[int, set[NumberFormat | None]]:
    formats = defaultdict(set)
    for row in stored.iter_rows(max_row=_SAMPLE_ROWS):
        for index, cell in enumerate(row):
            if type(cell.value) in (int, float):
                formats[index].add(parse_format(cell.number_format))
    return formats


def _formatted(sheet: Sheet, formats: dict[int, set[NumberFormat | None]]) -> Sheet:
    for index, (number_format,) in formats.items():
        for row in sheet.rows.values() if number_format else ():
            if index < len(row):
                row[index] = as_shown(row[index], number_format)
    return sheet


def _cell_by_cell(stored: Any, merges: list[Merge]) -> Sheet:
    sheet = Sheet()
    for number, row in enumerate(stored.iter_rows(), 1):
        if row:
            sheet.add(number, [_shown(cell) for cell in row])
    sheet.fill(merges)
    return sheet


def _shown(cell: Any) -> object:
    if cell.value is None or cell.data_type == "e":
        return None
    return as_shown(cell.value, parse_format(cell.number_format))
