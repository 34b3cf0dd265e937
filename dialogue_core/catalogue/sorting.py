"""Bounds and orders, on a bit-sliced index (O'Neil and Quass 1997).

Each row's number is replaced by its rank, and each bit of the ranks is a set of rows. A bound, or
the best row of a set, then takes one operation a bit.
"""

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Mapping

from dialogue_core.catalogue.column import Column, Packed, unpack
from dialogue_core.catalogue.rows import Rows
from dialogue_core.scales import Scale

_BIT_AS_DIGIT = [bytes(48 + (byte >> bit & 1) for byte in range(256)) for bit in range(8)]


class BitSlices:
    """One number for each row, or none."""

    def __init__(self, cells: list[Packed], numbers: Mapping[Packed, float]) -> None:
        self._numbers = array("d", sorted(set(numbers.values())))
        by_number = {number: rank for rank, number in enumerate(self._numbers, 1)}
        by_cell = {cell: by_number[number] for cell, number in numbers.items()}
        ranks = array("I", [by_cell.get(cell, 0) for cell in cells])
        if sys.byteorder == "big":
            ranks.byteswap()
        planes = [ranks.tobytes()[byte :: ranks.itemsize] for byte in range(ranks.itemsize)]
        self._ones = [
            int(planes[bit // 8].translate(_BIT_AS_DIGIT[bit % 8]), 2)
            for bit in range(len(self._numbers).bit_length())
        ]
        """From the lowest bit up."""
        self.known: Rows = 0
        for ones in self._ones:
            self.known |= ones
        self._zeros = [self.known ^ ones for ones in self._ones]

    def at_most(self, number: float, strictly: bool = False) -> Rows:
        rank = (bisect_left if strictly else bisect_right)(self._numbers, number)
        rows = self.known
        for bit, zeros in enumerate(self._zeros):
            rows = rows | zeros if rank >> bit & 1 else rows & zeros
        return rows

    def at_least(self, number: float, strictly: bool = False) -> Rows:
        return self.known ^ self.at_most(number, not strictly)

    def extreme(self, rows: Rows, highest: bool) -> Rows:
        """Those of `rows` that tie for the lowest or highest number; all, if none has a number."""
        for preferred in reversed(self._ones if highest else self._zeros):
            rows = rows & preferred or rows
        # A number at the far end has no preferred bit, and still beats having none.
        return rows & self.known or rows

    def quantile(self, rows: Rows, share: float) -> float | None:
        """The number that has this share of the rows below it."""
        rows &= self.known
        if not rows:
            return None
        skip, rank = min(int(share * (size := rows.bit_count())), size - 1), 0
        for bit in reversed(range(len(self._zeros))):
            lower = rows & self._zeros[bit]
            if skip < (count := lower.bit_count()):
                rows = lower
            else:
                rows, skip, rank = rows ^ lower, skip - count, rank | 1 << bit
        return self._numbers[rank - 1]


class SortedColumn:
    """A column on its scale. A cell stands for the span from its lowest number to its highest."""

    def __init__(self, column: Column, scale: Scale, flexible: bool) -> None:
        self.scale = scale
        self._column = column
        self._flexible = flexible or column.has_lists
        lows: dict[Packed, float] = {}
        highs: dict[Packed, float] = {}
        for cell in set(column.cells):
            if span := self.span_of(cell):
                lows[cell], highs[cell] = span
        self.lows = BitSlices(column.cells, lows)
        self.highs = self.lows if lows == highs else BitSlices(column.cells, highs)

    def span_of(self, cell: Packed) -> tuple[float, float] | None:
        if isinstance(cell, str):
            return self.scale.read_cell(cell)
        spans = [span for value in unpack(cell) if (span := self.scale.read_cell(value))]
        return (min(spans)[0], max(high for _, high in spans)) if spans else None

    def ends(self, upper: bool) -> BitSlices:
        """The ends of the spans that an upper or a lower bound applies to."""
        return self.highs if upper != self._flexible else self.lows

    def end_of(self, row: int, upper: bool) -> float | None:
        span = self.span_of(self._column.cells[row])
        return span[upper != self._flexible] if span else None

    def bounded(self, kind: str, number: float) -> Rows:
        if kind in ("at-most", "below"):
            return self.ends(upper=True).at_most(number, strictly=kind == "below")
        return self.ends(upper=False).at_least(number, strictly=kind == "above")

    def equal(self, number: float) -> Rows:
        """The rows that have the number, or a range that takes it in."""
        if not self._column.has_lists:
            return self.lows.at_most(number) & self.highs.at_least(number)
        spans = {value: self.scale.read_cell(value) for value in self._column.postings}
        return self._column.having(
            value for value, span in spans.items() if span and span[0] <= number <= span[1]
        )

    def nearest(self, rows: Rows, number: float) -> Rows:
        """Of rows that miss the number, those that miss it by least; all, if none has one."""
        below = self.highs.extreme(rows & self.highs.at_most(number), highest=True)
        above = self.lows.extreme(rows & self.lows.at_least(number), highest=False)
        lower, higher = self.highs.quantile(below, 0), self.lows.quantile(above, 0)
        if lower is None or higher is None or number - lower == higher - number:
            return below | above or rows
        return below if number - lower < higher - number else above

    def best(self, rows: Rows, highest: bool) -> Rows:
        return (self.highs if highest else self.lows).extreme(rows, highest)

    def worse(self, row: int, highest: bool) -> tuple[Rows, Rows] | None:
        """The rows that are no better than this one, and those that are strictly worse."""
        if not (span := self.span_of(self._column.cells[row])):
            return None
        bounded = self.highs.at_most if highest else self.lows.at_least
        return bounded(span[highest], False), bounded(span[highest], True)
