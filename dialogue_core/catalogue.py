"""The items on offer, indexed for search.

A set of rows is an int with one bit a row, so a query is a few ANDs at any size. The first row
has the highest bit, because `bit_length` finds that one in constant time.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache

from dialogue_core.acts import DONTCARE, NAME

Cell = tuple[str, ...]
"""An item's values for one slot: none if the fact is missing, several in a list-valued slot."""

Item = dict[str, str | list[str]]
"""A row as JSON would hold it, without its missing facts."""
Constraints = Iterable[tuple[str, str]]
Rows = int


class Catalogue:
    def __init__(self, columns: Mapping[str, list[Cell]]) -> None:
        self.columns = columns
        self.names = [cell[0] for cell in columns[NAME]]
        self.size = len(self.names)
        self.everything: Rows = (1 << self.size) - 1
        self.postings = cache(self._index_column)
        self.having = lru_cache(maxsize=4096)(self._rows_having)
        self.stating = cache(self._rows_stating)
        self._is_list = {
            slot: any(len(cell) > 1 for cell in cells) for slot, cells in columns.items()
        }

    def matching(self, constraints: Constraints) -> Rows:
        """The rows that meet every constraint. A missing fact meets only `dontcare`."""
        rows = self.everything
        for slot, value in constraints:
            rows &= self.having(slot, value)
        return rows

    def first(self, rows: Rows) -> int:
        return self.size - rows.bit_length()

    def each(self, rows: Rows) -> Iterator[int]:
        while rows:
            length = rows.bit_length()
            yield self.size - length
            rows ^= 1 << (length - 1)

    def after(self, rows: Rows, row: int) -> Rows:
        return rows & (self.only(row) - 1)

    def only(self, row: int) -> Rows:
        return 1 << (self.size - 1 - row)

    def contains(self, rows: Rows, row: int) -> bool:
        return row >= 0 and bool(rows & self.only(row))

    def without(self, rows: Rows, names: Iterable[str]) -> Rows:
        for name in names:
            rows ^= rows & self.having(NAME, name)
        return rows

    def prefer(self, rows: Rows, wishes: Constraints) -> Rows:
        """Narrow `rows` by each wish in turn, skipping one that would leave nothing."""
        for slot, value in wishes:
            rows = rows & self.having(slot, value) or rows
        return rows

    def avoid(self, rows: Rows, dislikes: Constraints) -> Rows:
        """Take out the rows of each dislike in turn, skipping one that would leave nothing."""
        for slot, value in dislikes:
            rows = rows ^ (rows & self.having(slot, value)) or rows
        return rows

    def differ_on(self, rows: Rows, slot: str) -> bool:
        """Whether asking for `slot` could tell some of these rows from others."""
        cell = self.columns[slot][self.first(rows)]
        if not cell:
            return bool(rows & self.stating(slot))
        return any(rows & self.having(slot, value) != rows for value in cell)

    def item(self, row: int) -> Item:
        return {
            slot: list(cell) if self._is_list[slot] else cell[0]
            for slot, cells in self.columns.items()
            if (cell := cells[row])
        }

    def _index_column(self, slot: str) -> dict[str, list[int]]:
        postings: dict[str, list[int]] = {}
        for row, cell in enumerate(self.columns[slot]):
            for value in cell:
                postings.setdefault(value, []).append(row)
        return postings

    def _rows_having(self, slot: str, value: str) -> Rows:
        if value == DONTCARE:
            return self.everything
        return self._pack(self.postings(slot).get(value, ()))

    def _rows_stating(self, slot: str) -> Rows:
        return self._pack(row for row, cell in enumerate(self.columns[slot]) if cell)

    def _pack(self, rows: Iterable[int]) -> Rows:
        packed = bytearray((self.size + 7) // 8)
        for row in rows:
            bit = self.size - 1 - row
            packed[bit >> 3] |= 1 << (bit & 7)
        return int.from_bytes(packed, "little")
