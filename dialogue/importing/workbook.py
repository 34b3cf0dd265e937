"""Read a spreadsheet: xlsx, xls or ods."""

from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from dialogue.errors import InputError
from dialogue.importing.choices import Choices
from dialogue.importing.grid import table_from_grid
from dialogue.importing.table import Table, choose_table


def read_workbook(path: Path, choices: Choices) -> Table:
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {
                about.name: sheet
                for about in book.sheets_metadata
                if choices.table or about.visible == SheetVisibleEnum.Visible
                if min((sheet := book.get_sheet_by_name(about.name)).height, sheet.width) > 1
            }
    except CalamineError as error:
        raise InputError(f"it is not a readable spreadsheet ({error})") from None
    return table_from_grid(_grid(choose_table(sheets, choices.table, "sheet")), choices.header_row)


def _grid(sheet: CalamineSheet) -> list[list[object]]:
    """The rows, with a cell that is merged down a column repeated in each of its rows."""
    grid: list[list[object]] = [list(row) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right < len(grid[0]):
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]
    return grid
