"""Read a spreadsheet, with the reader for its kind."""

from importlib import import_module
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from dialogue_core.errors import InputError
from dialogue_core.importing.limits import LARGEST_UNPACKED, check_bytes
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers.grid import table_from_grid
from dialogue_core.importing.readers.sheet import Sheet
from dialogue_core.importing.table import Table, choose_table

READERS = {".xlsx": "xlsx", ".xlsm": "xlsx", ".xlsb": "xlsb", ".xls": "xls", ".ods": "ods"}
"""Modules with a `read_sheets`. Their libraries take longer to load than a small CSV to import."""


def read_workbook(path: Path, options: ImportOptions) -> Table:
    reader = import_module(f"{__package__}.{READERS[path.suffix.lower()]}")
    try:
        if is_zipfile(path):
            with ZipFile(path) as archive:
                size = sum(part.file_size for part in archive.infolist())
            check_bytes(size, LARGEST_UNPACKED, "unpacks to")
        sheets: dict[str, Sheet] = reader.read_sheets(path, hidden=bool(options.table))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The libraries raise whatever a damaged file makes them trip on.
        raise InputError(f"it is not a readable spreadsheet ({error})") from error
    tables = {name: sheet for name, sheet in sheets.items() if sheet.is_table}
    sheet = choose_table(tables, options.table, "sheet")
    table = table_from_grid(sheet.rows.items(), options.header_row)
    table.notes += sheet.notes
    return table
