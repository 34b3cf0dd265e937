"""Searching the items."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import cast

from dialogue_core.acts import BOUNDS, DONTCARE, NAME
from dialogue_core.catalogue.column import Column
from dialogue_core.catalogue.rows import Rows
from dialogue_core.catalogue.sorting import SortedColumn
from dialogue_core.catalogue.words import WordSearch
from dialogue_core.description import Slot
from dialogue_core.query import Condition
from dialogue_core.scales import scale_of

Item = dict[str, str | list[str]]
"""A row as JSON would hold it, without its missing facts."""
Values = Iterable[tuple[str, str]]
"""Slots, each with a value."""

_CACHED_BITS = 2**29
"""Of each kind of remembered result, so that a large catalogue remembers fewer."""


class Catalogue:
    def __init__(self, slots: Mapping[str, Slot], columns: Mapping[str, Column]) -> None:
        self.columns = columns
        self.names = cast(list[str], columns[NAME].cells)
        self.size = len(self.names)
        self.everything: Rows = (1 << self.size) - 1
        self.scales = {name: scale for name, slot in slots.items() if (scale := scale_of(slot))}
        self.cache_size = min(4096, _CACHED_BITS // self.size)
        self.having = lru_cache(self.cache_size)(self._rows_having)
        self.meeting = lru_cache(self.cache_size)(self._rows_meeting)
        self.sorted = cache(self._sort)
        self._words = cache(lambda slot: WordSearch(columns[slot]))
        self._slots = slots

    def postings(self, slot: str) -> Mapping[str, Sequence[int]]:
        return self.columns[slot].postings

    def stating(self, slot: str) -> Rows:
        return self.columns[slot].stating

    def matching(self, conditions: Iterable[Condition]) -> Rows:
        rows = self.everything
        for condition in conditions:
            rows &= self.meeting(condition)
        return rows

    def unmet(self, conditions: Iterable[Condition], row: int) -> list[Condition]:
        return [c for c in conditions if not self.contains(self.meeting(c), row)]

    def having_all(self, values: Values) -> Rows:
        rows = self.everything
        for slot, value in values:
            rows &= self.having(slot, value)
        return rows

    def best(self, rows: Rows, order: Condition | None) -> Rows:
        """The rows that tie for first place. A missing fact comes last."""
        return self.sorted(order.slot).best(rows, order.kind == "highest") if order else rows

    def first(self, rows: Rows) -> int:
        return self.size - rows.bit_length()

    def each(self, rows: Rows, order: Condition | None = None) -> Iterator[int]:
        while rows:
            tied = self.best(rows, order)
            rows ^= tied
            while tied:
                length = tied.bit_length()
                yield self.size - length
                tied ^= 1 << (length - 1)

    def after(self, rows: Rows, row: int, order: Condition | None = None) -> Rows:
        """Those that `each` gives later than `row`."""
        later = self.only(row) - 1
        if order is None:
            return rows & later
        column = self.sorted(order.slot)
        unranked = self.everything ^ column.lows.known
        if not (worse := column.worse(row, order.kind == "highest")):
            return rows & unranked & later
        return rows & (worse[0] & later | worse[1] | unranked)

    def only(self, row: int) -> Rows:
        return 1 << (self.size - 1 - row)

    def contains(self, rows: Rows, row: int) -> bool:
        return row >= 0 and bool(rows & self.only(row))

    def without(self, rows: Rows, names: Iterable[str]) -> Rows:
        for name in names:
            rows ^= rows & self.having(NAME, name)
        return rows

    def prefer(self, rows: Rows, values: Values) -> Rows:
        """Narrow `rows` by each value in turn, skipping one that would leave nothing."""
        for slot, value in values:
            rows = rows & self.having(slot, value) or rows
        return rows

    def differ_on(self, rows: Rows, slot: str) -> bool:
        """Whether asking for `slot` could tell some of these rows from others."""
        cell = self.columns[slot][self.first(rows)]
        if not cell:
            return bool(rows & self.stating(slot))
        return any(rows & self.having(slot, value) != rows for value in cell)

    def item(self, row: int) -> Item:
        return {
            slot: list(cell) if column.has_lists else cell[0]
            for slot, column in self.columns.items()
            if (cell := column[row])
        }

    def _sort(self, slot: str) -> SortedColumn:
        return SortedColumn(self.columns[slot], self.scales[slot], self._slots[slot].flexible)

    def _rows_having(self, slot: str, value: str) -> Rows:
        """By its spelling."""
        return self.everything if value == DONTCARE else self.columns[slot].having((value,))

    def _rows_meeting(self, condition: Condition) -> Rows:
        """A missing fact meets no wish for something, and breaks no wish against something."""
        kind, slot, values = condition.kind, condition.slot, condition.values
        scale, rows = self.scales.get(slot), 0
        if kind in ("contains", "lacks"):
            rows = self._words(slot).holding(values[0])
        elif kind in BOUNDS:
            if scale and (bound := scale.read(values[0])) is not None:
                rows = self.sorted(slot).bounded(kind, bound)
        else:
            for value in values:
                rows |= self._rows_equal(slot, value)
        return self.everything ^ rows if kind in ("deny", "lacks") else rows

    def _rows_equal(self, slot: str, value: str) -> Rows:
        if slot in self.scales:
            scale = self.scales[slot]
            span = scale.read_cell(value) if value in self.postings(slot) else None
            number = span[0] if span else scale.read(value)
            if number is not None and not (span and span[0] < span[1]):
                return self.sorted(slot).equal(number)
        return self.having(slot, value)
