"""Read an xls workbook as it is shown."""

import io
from pathlib import Path
from typing import Any

import xlrd  # type: ignore[import-untyped]

from dialogue_core.importing.readers.number_formats import as_shown, parse_format
from dialogue_core.importing.readers.sheet import Sheet


def read_sheets(path: Path, hidden: bool) -> dict[str, Sheet]:
    book = xlrd.open_workbook(path, logfile=io.StringIO(), formatting_info=True, ragged_rows=True)
    return {s.name: _sheet(book, s) for s in book.sheets() if hidden or not s.visibility}


def _sheet(book: Any, stored: Any) -> Sheet:
    sheet = Sheet()
    for number, row in enumerate(stored.get_rows(), 1):
        sheet.add(number, [_shown(book, cell) for cell in row])
    merged = stored.merged_cells
    sheet.fill([((top, left), (below - 1, after - 1)) for top, below, left, after in merged])
    return sheet


def _shown(book: Any, cell: Any) -> object:
    match cell.ctype:
        case xlrd.XL_CELL_NUMBER:
            stored = book.format_map.get(book.xf_list[cell.xf_index].format_key)
            return as_shown(cell.value, parse_format((stored and stored.format_str) or ""))
        case xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment.time() if cell.value < 1 else moment
        case xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        case xlrd.XL_CELL_TEXT:
            return cell.value
    return None
