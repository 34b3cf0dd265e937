"""Read a spreadsheet: xlsx, xls or ods."""

from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from dialogue_core.errors import InputError
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers.grid import table_from_grid
from dialogue_core.importing.table import Table, choose_table


def read_workbook(path: Path, options: ImportOptions) -> Table:
    merges = path.suffix.lower() != ".ods"  # calamine cannot list them there.
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {
                about.name: book.get_sheet_by_name(about.name, load_merged_cells=merges)
                for about in book.sheets_metadata
                if options.table or about.visible == SheetVisibleEnum.Visible
            }
    except CalamineError as error:
        raise InputError(f"it is not a readable spreadsheet ({error})") from None
    tables = {name: sheet for name, sheet in sheets.items() if min(sheet.height, sheet.width) > 1}
    sheet = choose_table(tables, options.table, "sheet")
    grid = _grid(sheet, merges)
    shown = path.suffix.lower() in (".xlsx", ".xlsm") and _show_numbers(grid, path, sheet.name)
    table = table_from_grid(grid, options.header_row)
    if not shown:
        table.notes.append("Numbers are read as stored, without zeros or signs that a format adds.")
    return table


def _show_numbers(grid: list[list[object]], path: Path, sheet: str) -> bool:
    """Write numbers as the sheet shows them, if its formats can be read."""
    # Imported late: openpyxl takes longer to load than a small CSV takes to import.
    from dialogue_core.importing.readers.number_formats import as_shown, column_formats

    try:
        formats = column_formats(path, sheet)
    except (LookupError, TypeError, ValueError, SyntaxError):  # openpyxl is the stricter reader.
        return False
    for index, number_format in formats.items():
        for row in grid:
            if isinstance(number := row[index], float):
                row[index] = as_shown(number, number_format)
    return True


def _grid(sheet: CalamineSheet, merges: bool) -> list[list[object]]:
    """The rows, with a cell that is merged down a column repeated in each of its rows."""
    grid: list[list[object]] = [list(row) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, right) in (merges and sheet.merged_cell_ranges) or ():
        if left == right < len(grid[0]):
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]
    return grid
