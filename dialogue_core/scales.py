"""Places a slot's values on a line, so that they can be bounded and sorted."""

import math
import re
from datetime import date, datetime
from typing import Protocol

from dialogue_core.description import Slot
from dialogue_core.quantities import Amount, Quantity, Term, read_quantities
from dialogue_core.spelling import fold
from dialogue_core.units import convert, meanings

Span = tuple[float, float]
"""The lowest and highest number that a value stands for. They differ only for a range."""


class Scale(Protocol):
    def read_cell(self, text: str) -> Span | None:
        """A value as the catalogue writes it. None if it has no place on this scale."""

    def read(self, text: str) -> float | None:
        """A value as an act writes it. A number has a decimal point, and may have a unit."""

    def write(self, number: float) -> str:
        """The one spelling that acts give a number, which `read` takes back."""


def scale_of(slot: Slot) -> Scale | None:
    if slot.type == "number":
        return _Numbers(slot.unit, slot.decimal)
    if slot.type == "text":
        return _Ranks(slot.values) if slot.ordered else None
    return _Dates() if slot.type == "date" else _Times()


class _Points:
    """A scale without ranges, whose cells are written as acts write them."""

    def read(self, text: str) -> float | None:
        raise NotImplementedError

    def read_cell(self, text: str) -> Span | None:
        number = self.read(text)
        return None if number is None else (number, number)


class _Numbers:
    _PLAIN = re.compile(r"-?\d{1,9}(?:\.\d{1,6})?")

    def __init__(self, unit: str, decimal: str) -> None:
        self._unit = unit
        self._decimal = decimal
        self._other_mark = "," if decimal == "." else "."

    def read_cell(self, text: str) -> Span | None:
        if self._other_mark not in text and self._PLAIN.fullmatch(plain := text.replace(",", ".")):
            number = float(plain)
            return number, number
        # Among `4.5` and `3.9`, `4,2` can mean only one thing.
        said = read_quantities(text, self._decimal) or read_quantities(text, self._other_mark)
        # A cell that restates itself in the slot's unit needs no conversion.
        said.sort(key=lambda quantity: quantity.terms[0].unit.casefold() != self._unit.casefold())
        return next(filter(None, map(self._span, said)), None)

    def read(self, text: str) -> float | None:
        said = read_quantities(text)
        if not said or said[0].is_range:
            return None
        # Nobody knows whether 5 miles is more or less than a length of 3.
        if not self._unit and any(_is_measure(term.unit) for term in said[0].low):
            return None
        return self._total(said[0].low)

    def write(self, number: float) -> str:
        return f"{number + 0.0:.15g}"  # Adding zero turns -0 into 0.

    def _span(self, quantity: Quantity) -> Span | None:
        low = high = self._total(quantity.low) if quantity.low else -math.inf
        if quantity.is_range:
            high = self._total(quantity.high) if quantity.high else math.inf
        return None if low is None or high is None or low > high else (low, high)

    def _total(self, amount: Amount) -> float | None:
        total = 0.0
        for term in amount:
            if (number := self._in_unit(term)) is None:
                return None
            total += number
        # Rounded as `write` rounds, so that a bound taken from a cell admits that cell.
        total = float(self.write(total))
        return total if math.isfinite(total) else None

    def _in_unit(self, term: Term) -> float | None:
        if term.unit and self._unit:
            return convert(term.number, term.unit, self._unit)
        return term.number


def _is_measure(unit: str) -> bool:
    return all(meaning.pint_name for meaning in meanings(unit))


class _Dates(_Points):
    def read(self, text: str) -> float | None:
        try:
            return datetime.fromisoformat(text).toordinal()
        except ValueError:
            return None

    def write(self, number: float) -> str:
        return date.fromordinal(int(number)).isoformat()


class _Times(_Points):
    # Timetables write 24:15 for a quarter past the midnight that ends their day.
    _CLOCK = re.compile(r"([012]?\d):([0-5]\d)(?::[0-5]\d)?")

    def read(self, text: str) -> float | None:
        clock = self._CLOCK.fullmatch(text)
        return 60 * int(clock[1]) + int(clock[2]) if clock else None

    def write(self, number: float) -> str:
        return "{:02}:{:02}".format(*divmod(int(number), 60))


class _Ranks(_Points):
    def __init__(self, values: list[str]) -> None:
        self._values = values
        self._ranks = {fold(value): rank for rank, value in enumerate(values)}

    def read(self, text: str) -> float | None:
        return self._ranks.get(fold(text))

    def write(self, number: float) -> str:
        return self._values[int(number)]
