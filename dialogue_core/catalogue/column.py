"""One slot's cells, and where each value is."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from dialogue_core.catalogue.rows import Rows, pack

Cell = tuple[str, ...]
"""An item's values for one slot: none if the fact is missing, several in a list-valued slot."""
Packed = str | Cell
"""A cell as it is kept. A tuple around each lone value would nearly double the memory."""


def unpack(cell: Packed) -> Cell:
    return (cell,) if isinstance(cell, str) else cell


class Column:
    def __init__(self, cells: list[Packed], has_lists: bool) -> None:
        self.cells = cells
        self.has_lists = has_lists

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, row: int) -> Cell:
        cell = self.cells[row]
        return (cell,) if isinstance(cell, str) else cell

    def __iter__(self) -> Iterator[Cell]:
        return map(unpack, self.cells)

    @cached_property
    def postings(self) -> Mapping[str, Sequence[int]]:
        """The rows that have each value."""
        postings: dict[str, tuple[int] | array[int]] = {}
        for row, cell in enumerate(self.cells):
            for value in (cell,) if isinstance(cell, str) else cell:
                rows = postings.get(value)
                if rows is None:
                    postings[value] = (row,)  # The smallest form, and most names have one row.
                elif isinstance(rows, tuple):
                    postings[value] = array("I", (*rows, row))
                else:
                    rows.append(row)
        return postings

    @cached_property
    def stating(self) -> Rows:
        """The rows that have a value."""
        return int(bytes(map(bool, self.cells)).translate(_DIGITS), 2)

    def having(self, values: Iterable[str]) -> Rows:
        rows = [row for value in values for row in self.postings.get(value, ())]
        return 1 << (len(self) - 1 - rows[0]) if len(rows) == 1 else pack(rows, len(self))


_DIGITS = bytes.maketrans(b"\0\1", b"01")
