"""Places a slot's values on a line, so that they can be bounded and sorted."""

import re
from datetime import date, time
from typing import Protocol

from dialogue_core.description import Slot
from dialogue_core.spelling import fold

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
        return _Numbers(slot.decimal)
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
    _NUMBER = re.compile(r"(?<![\d.])-?\d+(?:\.\d+)?")

    def __init__(self, decimal: str) -> None:
        self._plain = str.maketrans({".": None, ",": "."} if decimal == "," else {",": None})

    def read_cell(self, text: str) -> Span | None:
        numbers = [float(found) for found in self._NUMBER.findall(text.translate(self._plain))]
        return (min(numbers), max(numbers)) if 0 < len(numbers) <= 2 else None

    def read(self, text: str) -> float | None:
        numbers = self._NUMBER.findall(text.replace(",", ""))
        return float(numbers[0]) if len(numbers) == 1 else None

    def write(self, number: float) -> str:
        return f"{number:.15g}"


class _Dates(_Points):
    def read(self, text: str) -> float | None:
        try:
            return date.fromisoformat(text).toordinal()
        except ValueError:
            return None

    def write(self, number: float) -> str:
        return date.fromordinal(int(number)).isoformat()


class _Times(_Points):
    def read(self, text: str) -> float | None:
        try:
            moment = time.fromisoformat(text)
        except ValueError:
            return None
        return 60 * moment.hour + moment.minute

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
