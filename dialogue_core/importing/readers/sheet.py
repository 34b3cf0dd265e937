"""A spreadsheet's sheet, holding only the rows that have something in them."""

from collections.abc import Sequence

from dialogue_core.importing.limits import check_shape

Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of its first cell and of its last, from 0."""


class Sheet:
    def __init__(self) -> None:
        self.rows: dict[int, list[object]] = {}
        """By their number, from 1."""
        self.notes: list[str] = []
        self._width = 0

    @property
    def is_table(self) -> bool:
        return min(len(self.rows), self._width) > 1

    def add(self, number: int, cells: Sequence[object]) -> None:
        width = len(cells)
        while width and is_blank(cells[width - 1]):
            width -= 1
        if width:
            self._width = max(self._width, width)
            check_shape(len(self.rows) + 1, self._width)
            self.rows[number] = list(cells[:width])

    def fill(self, merges: Sequence[Merge]) -> None:
        """Repeat a cell that is merged down a column in each of its rows."""
        for (top, left), (bottom, right) in merges:
            first = self.rows.get(top + 1, [])
            if left == right < len(first):
                for number in range(top + 2, bottom + 2):
                    if row := self.rows.get(number):
                        row += [None] * (left + 1 - len(row))
                        row[left] = first[left]


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
