"""Find the table in a sheet's rows, among titles, empty rows and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from dialogue_core.errors import InputError
from dialogue_core.importing.english import ENGLISH
from dialogue_core.importing.limits import MOST_CELLS, MOST_COLUMNS, check_shape
from dialogue_core.importing.table import Table, check_headings, to_cells, to_text
from dialogue_core.spelling import fold

Row = tuple[int, list[str]]
"""A row's number in the sheet, and its cells."""

_SAMPLE_ROWS = 200
_MARKDOWN = re.compile(r"(?:```|~~~)[`~]* ?\w*|:?---[:-]*")
"""A fence around a pasted table, or the rule under its headings."""


def table_from_grid(grid: Iterable[tuple[int, Sequence[object]]], header_row: int) -> Table:
    rows = [row for row in _filled_rows(grid) if row[0] >= header_row]
    if len(rows) < 2:
        raise InputError("it needs a row of headings and at least one row below it")
    start = 0 if header_row else _find_header(rows[:_SAMPLE_ROWS])
    header, below = rows[start], rows[start + 1 :]
    footnotes = _footnotes(below)
    body = [row for row in below[: len(below) - len(footnotes)] if row[1] != header[1]]
    if not body:
        raise InputError(f"there are no items below the headings in row {header[0]}")
    if not header_row:
        _check_is_header(header, body[:_SAMPLE_ROWS])
    table = _build(header, body)
    for number, cells in (*rows[:start], *footnotes):
        shown = " ".join(filter(None, cells))[:60]
        table.notes.append(f"Row {number} is left out, as it is not part of the table: {shown!r}")
    return table


def _filled_rows(grid: Iterable[tuple[int, Sequence[object]]]) -> Iterator[Row]:
    text = lru_cache(maxsize=None, typed=True)(to_text)
    width = count = 0
    for number, values in grid:
        cells = list(map(text, values))
        if not (joined := "".join(cells)) or _MARKDOWN.fullmatch(joined):
            continue
        if len(cells) > MOST_COLUMNS:
            del cells[_filled(cells)[-1] + 1 :]
        width, count = max(width, len(cells)), count + 1
        if width > MOST_COLUMNS or count * width > MOST_CELLS:
            check_shape(count, width)
        yield number, cells


def _filled(cells: list[str]) -> list[int]:
    return [index for index, cell in enumerate(cells) if cell]


def _find_header(rows: list[Row]) -> int:
    """The first row that spans most of the columns in use."""
    wide = [filled for _, cells in rows if len(filled := _filled(cells)) > 1]
    counts = Counter(index for filled in wide for index in filled)
    used = sum(count * 2 > len(wide) for count in counts.values())
    for position, (_, cells) in enumerate(rows):
        if len(_filled(cells)) > max(1, used * 2 / 3):
            return position
    raise InputError("it has only one column; an item needs a name and at least one fact")


def _footnotes(rows: list[Row]) -> list[Row]:
    """The totals that end a table, and the remarks that stand apart below it."""
    end = len(rows)
    for position in range(len(rows) - 1, 0, -1):
        number, cells = rows[position]
        filled = _filled(cells)
        says_total = fold(cells[filled[0]]).removesuffix(":") in ENGLISH.totals
        is_total = says_total and len(filled) < len(_filled(rows[0][1]))
        if not is_total and len(filled) > 1:
            break
        if is_total or number > rows[position - 1][0] + 1:
            end = position
    return rows[end:]


def _check_is_header(header: Row, body: list[Row]) -> None:
    number, headings = header
    for index, heading in enumerate(headings):
        below = {fold(cells[index]) for _, cells in body if index < len(cells)}
        if heading and (fold(heading) in below or not re.search(r"[^\d\s.,+()-]", heading)):
            raise InputError(
                f"row {number} should hold the headings, but {heading[:40]!r} looks like a value; "
                "add a row of headings, or give its number with --header-row"
            )


def _build(header: Row, body: list[Row]) -> Table:
    numbers = [number for number, _ in body]
    columns, notes = [], []
    transposed = zip_longest(header[1], *(cells for _, cells in body), fillvalue="")
    for index, (heading, *texts) in enumerate(transposed, 1):
        if heading:
            columns.append((heading.replace("\n", " "), to_cells(texts)))
        elif index == 1 and all(text.isdigit() for text in texts):
            notes.append("The first column is left out: it has no heading and only numbers rows.")
        elif any(texts):
            number, text = next(pair for pair in zip(numbers, texts, strict=True) if pair[1])
            raise InputError(
                f"row {number} has {text[:40]!r} in column {index}, which has no heading in row "
                f"{header[0]}; add one, or put quotes around a cell that holds the separator"
            )
    check_headings([heading for heading, _ in columns])
    return Table(dict(columns), numbers, notes)
