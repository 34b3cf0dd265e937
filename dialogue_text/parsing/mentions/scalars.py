"""Mentions of amounts, dates and times, alone or as the ends of a range."""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import Any, Protocol

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.quantities import is_marks
from dialogue_core.tasks.fields import weekday_of
from dialogue_core.units import convert
from dialogue_text.parsing.columns import UNIT_KINDS, Column, unit_kind
from dialogue_text.parsing.links import Interval, Link, Source
from dialogue_text.parsing.mentions.amounts import Amount, find_amounts
from dialogue_text.parsing.mentions.dates import Days, find_dates
from dialogue_text.parsing.mentions.numerals import Numerals
from dialogue_text.parsing.mentions.times import find_times
from dialogue_text.parsing.words import Word

UNIT_AGREES = 2
"""The place among an amount's clues that is positive if the column has its kind of unit."""
IS_MONEY = 5
_JOINERS = ("-", "to", "and", "until", "till", "til", "through", "thru", "~", "&")


class Scalar(Protocol):
    def on(self, column: Column, today: date) -> list[Interval]:
        """Where it may lie on the column's scale. Empty if it cannot be about that column."""

    def sharing(self, later: Any) -> "Scalar":
        """Itself as the start of a range that `later` ends."""


class _Range(Struct, frozen=True):
    first: Scalar
    last: Scalar

    def sharing(self, later: object) -> "_Range":
        return self

    def on(self, column: Column, today: date) -> list[Interval]:
        spans = [
            Interval(first.low, last.high, first.p * last.p)
            for first in self.first.on(column, today)
            for last in self.last.on(column, today)
            if first.low < last.high or column.holds_years
        ]
        total = sum(span.p for span in spans)
        return [Interval(min(s.low, s.high), max(s.low, s.high), s.p / total) for s in spans]


_Found = tuple[int, int, Scalar]


def scalar_links(
    words: Sequence[Word], columns: Sequence[Column], today: date
) -> Iterator[tuple[int, int, Link]]:
    numerals, kinds = Numerals(words), {column.kind for column in columns}
    found: dict[Source, list[_Found]] = {"amount": list(find_amounts(numerals))}
    if "date" in kinds or any(column.holds_years or column.weekdays for column in columns):
        found["date"] = list(find_dates(numerals, today))
    if "time" in kinds:
        found["time"] = list(find_times(numerals))
    for source, scalars in found.items():
        for start, end, scalar in _with_ranges(words, scalars):
            for column in columns:
                if intervals := scalar.on(column, today):
                    intervals.sort(key=lambda interval: -interval.p)
                    clues = _clues(scalar, column, intervals[0])
                    yield start, end, Link(source, column.slot, "", clues, tuple(intervals))
                elif column.weekdays and isinstance(scalar, Days):
                    yield from _weekday(scalar, column, today, start, end)


def _with_ranges(words: Sequence[Word], scalars: list[_Found]) -> list[_Found]:
    scalars = sorted(scalars, key=lambda found: found[:2])
    ranges: list[_Found] = []
    for index, ((start, gap, first), (resumed, end, last)) in enumerate(pairwise(list(scalars))):
        between = [word.text for word in words[gap:resumed] if word.text != "the"]
        if len(between) == 1 and type(first) is type(last):
            if between[0] in (*_JOINERS, "or"):
                first = first.sharing(last)
                scalars[index] = (start, gap, first)
            if between[0] in _JOINERS and not _are_marks(words[start], words[resumed]):
                ranges.append((start, end, _Range(first, _completed(last, first))))
    return scalars + ranges


def _are_marks(*words: Word) -> bool:
    """Together, $$ and ★★★ are two grades, and no range."""
    return all(is_marks(word.text) for word in words) and words[0].text[0] != words[1].text[0]


def _completed(last: Scalar, first: Scalar) -> Scalar:
    """The end of "£10-20" or "May 3rd to 5th", with what only the start says."""
    if isinstance(first, Amount) and isinstance(last, Amount):
        return replace(last, unit=last.unit or first.unit)
    if isinstance(first, Days) and isinstance(last, Days) and last.day and not last.month:
        return replace(last, month=first.month, year=first.year)
    return last


def _weekday(
    days: Days, column: Column, today: date, start: int, end: int
) -> Iterator[tuple[int, int, Link]]:
    """A timetable that goes by weekdays can still serve "tomorrow"."""
    found = days.from_day(today) if days.length == 1 and (days.day or not days.month) else None
    known = column.weekdays.get(found[0].weekday()) if found else None
    if found and (days.day or not known):  # A day that it has is found as a value.
        value = known or weekday_of(str(found[0]))
        yield start, end, Link("synonym", column.slot, value, (1.0, 1.0, 0.0, 0.0, 0.0, 0.0))


def _clues(scalar: Scalar, column: Column, interval: Interval) -> tuple[float, ...]:
    said = scalar.last if isinstance(scalar, _Range) else scalar
    unit = said.unit if isinstance(said, Amount) else ""
    agrees = bool(unit and column.unit) and convert(1, unit, column.unit) is not None
    is_between = column.kind == "number" and not column.holds_years and interval.low > 0
    return (
        min(column.distance(interval.low, interval.high), 4.0),
        float(interval.low in column.spellings),
        float(agrees) - float(bool(unit) and not column.unit),
        float(interval.low != interval.high),
        math.tanh(math.log(interval.low / column.median) / 2) * is_between
        if is_between and column.median > 0
        else 0.0,
        float(bool(unit) and unit_kind(unit) == UNIT_KINDS[0]),
    )
