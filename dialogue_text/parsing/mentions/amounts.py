"""Numbers with their units, and where they fall on a column's scale."""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.quantities import CURRENCY, Term, any_of, read_quantities
from dialogue_core.units import SPELLINGS, WORDS, convert, converts, is_known, meanings
from dialogue_text.english import NUMBER_WORDS
from dialogue_text.parsing.columns import Column, unit_kind
from dialogue_text.parsing.links import Interval
from dialogue_text.parsing.mentions.numerals import Numerals
from dialogue_text.parsing.words import stem

_ALSO_WORDS = ("in", "'", "s", "d", "second", "*", "ha", "ah", "rand")
"""Units that count only where they touch their number."""
_LONGER = any_of(unit for unit in SPELLINGS if unit not in _ALSO_WORDS)
_UNIT = rf"(?:[ -]?{_LONGER}|(?<=\d){any_of(_ALSO_WORDS)}| in(?= ?[,.!?]|$))"
_MULTIPLES = {name.lower(): factor for name, factor in WORDS.multiples.items() if name != "M"}
_MULTIPLES |= NUMBER_WORDS.multiples
_DIGITS = r"\d+(?:[.,]\d+)*"
_AMOUNT = re.compile(
    rf"(?<![\w.])(?:(?P<minus>(?<![\w)%] )(?<!\S)-|minus )?(?:(?P<currency>{CURRENCY}) ?)?"
    rf"(?!3 quarters of a)(?P<digits>\d\d \d\d(?= |$)(?<=19 \d\d)|20 [12]\d(?= |$)"
    rf"|(?:\d )?[1-3]/[2-4](?![\d/])"
    rf"|\d* ?[½¼¾]|\.\d+|{_DIGITS})(?!\d)(?:(?:st|nd|rd|th)\b)?"
    rf"|(?P<word>{any_of(NUMBER_WORDS.counts)})"
    rf"|(?P<article>an?(?={_UNIT})))"
    rf"(?P<half> and a half)?(?: ?(?P<multiple>{any_of(_MULTIPLES)}))?(?: ?\+(?= ?{_LONGER}))?"
    rf"(?:(?P<unit>{_UNIT})(?P<late_half> and a half)?"
    rf"(?:(?: and)? ?(?P<rest>\d+)(?P<rest_unit> ?{any_of(NUMBER_WORDS.remainders)}))?)?"
)
_MARKS = re.compile(r"[★⭐]+|([$£€])\1*(?![$£€]| ?\d)(?<!\d.)(?<!\d .)")
_COIN = re.compile(rf"\b{any_of(NUMBER_WORDS.coins)}")
_DECADE = re.compile(
    r"(?:\b(?P<part>early|mid|late)[ -])?"
    rf"(?:\b(?P<digits>(?:1[6-9]|20)?\d0)'? ?s\b|\b(?P<word>{any_of(NUMBER_WORDS.decades)}))"
)
_SHORT_YEAR = re.compile(r"(?<!\w)'(\d\d)\b")
_PARTS_OF_DECADE = {None: (0, 9), "early": (0, 4), "mid": (3, 7), "late": (5, 9)}
_USUAL_UNITS = {
    "length": ("m", "km", "cm", "mm"),
    "mass": ("kg", "g", "mg"),
    "volume": ("ml", "L"),
    "duration": ("min", "h", "s", "ms", "days", "months", "years"),
    "data": ("GB", "MB"),
}
"""What a column that names no unit is likely to be in."""
_OTHER_UNIT_PRIOR = 0.4
_OTHER_CURRENCY = 0.6
"""People say dollars for pounds. The number is not converted, so it has to be checked."""
_NO_WISH = ("limit", "preference", "requirement", "restriction", "cap", "range", "over", "above")
"""As in "no price limit"."""


class Amount(Struct, frozen=True):
    number: float
    unit: str = ""
    multiple: float = 1.0

    def sharing(self, later: "Amount") -> "Amount":
        """In "2 to 3 thousand miles", the first takes what only the second says."""
        is_short = self.multiple == 1 and self.number * later.multiple <= later.number
        number = self.number * later.multiple if is_short else self.number
        for scale in (100, 1000):  # "Between five and six hundred".
            if not self.unit and number < later.number / scale < 10 and later.number % scale == 0:
                number *= scale if number >= later.number / scale / 3 else 1
        return replace(self, number=number, unit=self.unit or later.unit)

    def on(self, column: Column, today: date) -> list[Interval]:
        if column.kind == "date":
            is_year = not self.unit and self.number.is_integer() and 1000 < self.number < 2200
            return [days_of_years(int(self.number), int(self.number))] if is_year else []
        if column.kind != "number":
            return []
        if column.holds_years and self.unit:
            age = convert(self.number, self.unit, "years")
            return [] if age is None else [_point(today.year - round(age))]
        if not self.unit:
            return [_point(self.number)]
        unit = column.unit.partition("/")[0]  # "A gram of calcium", in mg/100g.
        for target in filter(None, (column.unit, unit)):
            if (number := convert(self.number, self.unit, target)) is not None:
                return [_point(number)]
        if unit_kind(self.unit) == unit_kind(unit) == "currency":
            return [_point(self.number, _OTHER_CURRENCY)]
        if meanings(self.unit)[0].symbol == "oz" and converts("fl oz", unit):
            return replace(self, unit="fl oz").on(column, today)
        return [] if is_known(unit) else self._in_unknown_unit(column)

    def _in_unknown_unit(self, column: Column) -> list[Interval]:
        """Each likely unit, weighed by how well the amount would then fit among the cells."""
        unit = meanings(self.unit)[-1 if self.unit.startswith("pound") else 0]
        priors = {self.number: 1.0}
        if unit.kind == "share" and column.highest <= 1:
            priors = {self.number / 100: 1.0}
        for usual in _USUAL_UNITS.get(unit.kind, ()):
            if (number := convert(self.number, unit.symbol, usual)) is not None:
                priors.setdefault(float(f"{number:.6g}"), _OTHER_UNIT_PRIOR)
        if self.unit.startswith("pound") and column.is_money:
            priors = {self.number: 1.0}
        weights = {n: prior * _typicality(n, column) for n, prior in priors.items()}
        total = sum(weights.values())
        likeliest = sorted(weights, key=weights.__getitem__, reverse=True)[:2]
        return [_point(number, weights[number] / total) for number in likeliest]


class Years(Struct, frozen=True):
    first: int
    last: int
    """Either both lack their century, or neither."""

    def sharing(self, later: object) -> "Years":
        return self

    def on(self, column: Column, today: date) -> list[Interval]:
        century = 0
        if self.first < 100 and (column.holds_years or column.kind == "date"):
            century = 2000 if 2000 + self.first <= today.year else 1900
        if column.kind == "date":
            return [days_of_years(century + self.first, century + self.last)]
        return [Interval(century + self.first, century + self.last)] * (column.kind == "number")


def find_amounts(numerals: Numerals) -> Iterator[tuple[int, int, Amount | Years]]:
    for start, end, match in numerals.find(_AMOUNT):
        if amount := _read_amount(match):
            yield start, end, amount
    for start, end, match in numerals.find(_MARKS):
        yield start, end, _of_term(read_quantities(match[0][:5])[0].low[0])
    for start, end, match in numerals.find(_COIN):
        yield start, end, Amount(NUMBER_WORDS.coins[match[0]])
    for start, end, match in numerals.find(_SHORT_YEAR):
        yield start, end, Years(int(match[1]), int(match[1]))
    for start, end, match in numerals.find(_DECADE):
        decade = int(match["digits"] or NUMBER_WORDS.decades[match["word"]])
        first, last = _PARTS_OF_DECADE[match["part"]]
        yield start, end, Years(decade + first, decade + last)


def days_of_years(first: int, last: int) -> Interval:
    return Interval(date(first, 1, 1).toordinal(), date(last, 12, 31).toordinal())


def _read_amount(match: re.Match[str]) -> Amount | None:
    number = NUMBER_WORDS.counts.get(match["word"], 1.0)
    if digits := match["digits"]:
        digits = re.sub(r"^(\d\d) (\d\d)$", r"\1\2", digits)
        if not (said := read_quantities(digits) or read_quantities(digits, ",")):
            return None
        number = said[0].low[0].number
    unit = (match["unit"] or "").strip(" -")
    multiple = _MULTIPLES.get(match["multiple"], 1.0)
    if match["currency"] and unit == "m":
        multiple = 1e6
    number = (number + 0.5 * bool(match["half"] or match["late_half"])) * multiple
    if match["rest"]:
        number += convert(float(match["rest"]), match["rest_unit"].strip(), unit) or 0.0
    number = -number if match["minus"] else number
    return Amount(number, match["currency"] or unit, multiple) if abs(number) < 1e15 else None


def _of_term(term: Term) -> Amount:
    return Amount(float(term.number), term.unit)


def _point(number: float, p: float = 1.0) -> Interval:
    return Interval(number, number, p)


def _typicality(number: float, column: Column) -> float:
    from_median = abs(math.log(number / column.median)) if number * column.median > 0 else 1.0
    return math.exp(-min(30.0, 2 * column.distance(number, number) + from_median))


def absences(words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Each "no sugar" and "sugar-free", with the stem of the thing."""
    said = [(at, stem(word)) for at, word in enumerate(words) if word != "-"]
    for index, ((start, first), (last, second)) in enumerate(pairwise(said)):
        following = said[index + 2][1] if said[index + 2 :] else ""
        if second == "free" or (first in ("no", "without") and following not in _NO_WISH):
            yield start, last + 1, first if second == "free" else second
