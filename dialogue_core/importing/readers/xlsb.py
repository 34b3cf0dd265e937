"""Read a workbook's values with Calamine, which is fast but knows no number formats."""

from pathlib import Path

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from dialogue_core.importing.limits import check_shape
from dialogue_core.importing.readers.sheet import Sheet


def read_sheets(path: Path, hidden: bool) -> dict[str, Sheet]:
    sheets = read_values(path, hidden)
    for sheet in sheets.values():
        sheet.notes.append("Numbers are read as stored, without zeros or signs that a format adds.")
    return sheets


def read_values(path: Path, hidden: bool) -> dict[str, Sheet]:
    with CalamineWorkbook.from_path(path) as book:
        return {
            about.name: _sheet(book, about.name)
            for about in book.sheets_metadata
            if hidden or about.visible == SheetVisibleEnum.Visible
        }


def _sheet(book: CalamineWorkbook, name: str) -> Sheet:
    stored, sheet = book.get_sheet_by_name(name, load_merged_cells=True), Sheet()
    check_shape(cells=stored.total_height * stored.total_width)
    for number, cells in enumerate(stored.to_python(skip_empty_area=False), 1):
        sheet.add(number, cells)
    sheet.fill(stored.merged_cell_ranges)
    return sheet
