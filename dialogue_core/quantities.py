"""Read a number as people write it: `£1,200`, `40-46%`, `Ages 6+`, `1 h 30 min`, `★★★`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from msgspec import Struct

from dialogue_core.units import SPELLINGS, WORDS, is_known, meanings

STARS = "stars"
_LONGEST = 80


class Term(Struct, frozen=True):
    number: float
    unit: str = ""
    """As written."""
    remark: str = ""
    """The words after the unit, as in `£80 a night` or `256 GB SSD`."""
    multiple: float = 1
    """What a word such as `million` has multiplied the number by."""


Amount = tuple[Term, ...]
"""Terms to add up. The open end of a range has none."""


class Quantity(Struct, frozen=True):
    low: Amount
    high: Amount

    @property
    def is_range(self) -> bool:
        return self.low != self.high

    @property
    def terms(self) -> Amount:
        return self.low + self.high if self.is_range else self.low


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of these that does not end inside a word."""
    longest_first = sorted(words, key=len, reverse=True)
    return rf"(?:{'|'.join(map(re.escape, longest_first))})(?!(?<=[^\W\d])[^\W\d])"


FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
"""Translates the digits, letters and signs that East Asian keyboards type."""
_PLAINER = FULL_WIDTH | str.maketrans(
    dict.fromkeys("_\u00a0\u2009\u202f", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | {"\u2019": "'", "\ufe0f": ""}
    | {c: " " + unicodedata.normalize("NFKC", c).replace("\u2044", "/") for c in "½⅓⅔¼¾⅛"}
)
CURRENCY = any_of(s for s, units in SPELLINGS.items() if units[0].is_currency)
_STARS = re.compile(r"(?=.)((?:[★⭐*] ?)*)(1/2)?[☆ ]*")
_PRICE_MARKS = re.compile(r"([$£€¥₹])\1{0,4}")
_ZERO = re.compile(rf"{any_of(WORDS.zero)}\D*", re.IGNORECASE)
_ASIDE = re.compile(r"(.+?) ?\(([^()]*)\)")
_OPENING = re.compile(
    rf"(?:{any_of(WORDS.ignored)}:? ?)*"
    rf"(?:(?P<up_to>{any_of(WORDS.up_to)})|(?P<over>{any_of(WORDS.over)}))? ?",
    re.IGNORECASE,
)
_AND_OVER = re.compile(rf"\+(?=\D*$)(?<=.\+)| {any_of(WORDS.and_over)}$", re.IGNORECASE)
_TO = re.compile(
    rf"(?<=[^\s$£€¥₹-])(?<!\de)(?: ?- ?| {any_of(WORDS.to)} )(?=(?:{CURRENCY} ?)?-?\.?\d)",
    re.IGNORECASE,
)
_OUT_OF = re.compile(rf"(?<=\d) ?(?:/|{any_of(WORDS.out_of)}) ?(?:5|10|20|100)(?:\.0)?(?=\D*$)")
_CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d))?")
_MULTIPLE = re.compile(any_of(WORDS.multiples))
_UNIT = re.compile(rf"({any_of(SPELLINGS)})(/\w+)?", re.IGNORECASE)
_UNKNOWN_UNIT = re.compile(r"[^\W\d]+(?:[ /.-]+[^\W\d]+)*")


def read_quantities(text: str, decimal: str = ".") -> list[Quantity]:
    """What a text says, and what it restates in brackets: `6.3 oz (178 g)`. Empty if no number."""
    if len(text) > _LONGEST:
        return []
    text = " ".join(text.translate(_PLAINER).split())
    aside = text.endswith(")") and _ASIDE.fullmatch(text)
    if not aside:
        quantity = _quantity(text, decimal)
        return [quantity] if quantity else []
    said, restated = (_quantity(part, decimal) for part in aside.groups())
    if said and restated and is_known(restated.terms[0].unit):
        return [said, restated]
    return [said] if said else []


def is_marks(text: str) -> bool:
    """Whether a text counts in marks, as `★★★` and `$$` do."""
    return _marks(text.translate(_PLAINER)) is not None


def _marks(text: str) -> Term | None:
    if stars := _STARS.fullmatch(text):
        if stars[1] or "☆" in text:
            return Term(len(stars[1].replace(" ", "")) + 0.5 * bool(stars[2]), STARS)
        return None
    return Term(len(text)) if _PRICE_MARKS.fullmatch(text) else None


def _quantity(text: str, decimal: str) -> Quantity | None:
    if term := Term(0) if _ZERO.fullmatch(text) else _marks(text):
        return Quantity((term,), (term,))
    opening = _OPENING.match(text)
    assert opening  # It may be empty.
    text, and_over = _AND_OVER.subn("", _OUT_OF.sub("", text[opening.end() :]))
    ends = [_amount(end, decimal) for end in _TO.split(text, maxsplit=1)]
    if not all(ends):
        return None
    low, high = ends if len(ends) == 2 else ends * 2
    if low is not high and len(low) == len(high) == 1:
        low, high = _sharing_unit(low[0], high[0])
    return Quantity(() if opening["up_to"] else low, () if and_over or opening["over"] else high)


def _sharing_unit(low: Term, high: Term) -> tuple[Amount, Amount]:
    """`40-46%`, `£10-20` and `40-60k` write their unit once."""
    multiplied = low.number * high.multiple
    number = multiplied if low.multiple == 1 and multiplied <= high.number else low.number
    return (
        (Term(number, low.unit or high.unit, low.remark or high.remark),),
        (Term(high.number, high.unit or low.unit, high.remark),),
    )


def _amount(text: str, decimal: str) -> Amount:
    if clock := _CLOCK.fullmatch(text):
        first, second, third = (int(part or 0) for part in clock.groups())
        # With two parts, only the slot's unit tells hours and minutes from minutes and seconds.
        return (
            Term(60 * first + second + third / 60, "min")
            if clock[3]
            else Term(first + second / 60),
        )
    terms: list[Term] = []
    position, is_sum = 0, False
    while position < len(text):
        found = _term_pattern(decimal).match(text, position)
        term = found and _term(found, decimal)
        if not found or not term or (terms and not _continues(terms[-1], term, is_sum)):
            return ()
        terms.append(term)
        position, is_sum = found.end(), bool(found["plus"])
    return tuple(terms)


def _continues(before: Term, term: Term, is_sum: bool) -> bool:
    """Whether a term adds to the last, as in `1 h 30 min` and `128 GB SSD + 1 TB HDD`."""
    if not (is_known(before.unit) and is_known(term.unit)):
        return False
    remainder = any(unit.symbol in WORDS.remainders for unit in meanings(term.unit))
    return is_sum or (remainder and not before.remark)


@cache
def _term_pattern(decimal: str) -> re.Pattern[str]:
    point, group = re.escape(decimal), "[. ']" if decimal == "," else "[, ']"
    # In India, groups before the last have two digits.
    whole = rf"[1-9]\d{{0,2}}(?:(?:,\d\d)+,\d{{3}}|(?:{group}\d{{3}})+)(?!\d)|\d+"
    return re.compile(
        rf"(?P<sign>[-+])?(?:(?P<currency>{CURRENCY}) ?(?P<late_sign>-)?)?"
        rf"(?:(?:(?P<units>\d+) )?(?P<above>[1-7])/(?P<below>[2348])(?!\d)"
        rf"|(?P<digits>(?:{whole})(?:{point}\d+)?|{point}\d+)(?P<exponent>e[-+]?\d+)?)"
        r"(?P<tail>(?:[^\d+]|(?<=[mt])[23]\b|(?<=[^\W\d]/)\d+)*)(?P<plus>\+ ?)?",
        re.IGNORECASE,
    )


def _term(found: re.Match[str], decimal: str) -> Term | None:
    tail = _read_tail(found["tail"], found["currency"] or "")
    if tail is None:
        return None
    if found["digits"]:
        whole, _, fraction = found["digits"].partition(decimal)
        digits = "".join(filter(str.isdigit, whole))
        number = float(f"{digits}.{fraction or 0}{found['exponent'] or ''}")
    else:
        number = float(found["units"] or 0) + int(found["above"]) / int(found["below"])
    sign = -1 if "-" in (found["sign"], found["late_sign"]) else 1
    return Term(sign * number * tail.number, tail.unit, tail.remark, tail.number)


@lru_cache(maxsize=1024)
def _read_tail(written: str, currency: str) -> Term | None:
    """What follows the digits, as the term that it would make of a 1."""
    tail, factor = written.strip(" -.,"), 1.0
    if currency and tail == "m":
        tail = "M"
    if multiple := _MULTIPLE.match(tail):
        tail, factor = tail[multiple.end() :].strip(), WORDS.multiples[multiple[0]]
    if currency or not tail:
        return Term(factor, currency, "" if is_known(tail) else tail)
    if len(written) == 1 and written.isupper() and meanings(written)[0].symbol != written:
        return None  # `5G` and `3D` are not grams and days.
    if unit := _UNIT.match(tail):
        end = unit.end(1 if meanings(unit[1])[0].is_currency else 0)
        return Term(factor, tail[:end], tail[end:].strip(" ."))
    return Term(factor, tail) if _UNKNOWN_UNIT.fullmatch(tail) else None
