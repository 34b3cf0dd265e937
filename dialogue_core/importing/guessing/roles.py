"""Guess whether people search by a column or only ask about it."""

import re
from collections import Counter

from dialogue_core.catalogue import Cell
from dialogue_core.description import Role
from dialogue_core.importing.guessing.cells import count_values
from dialogue_core.importing.headings import last_word, singular, words
from dialogue_core.spelling import is_yes_no

_IDENTIFIERS = frozenset({
    "id", "sku", "code", "ref", "reference", "number", "no", "isbn", "ean", "upc", "barcode",
})  # fmt: skip
_DETAILS = _IDENTIFIERS | {
    "address", "addr", "street", "postcode", "zip", "zipcode", "phone", "telephone", "tel",
    "mobile", "fax", "contact", "email", "mail", "url", "website", "link", "image", "photo",
    "description", "summary", "note", "comment", "remark", "hour", "date", "latitude",
    "longitude", "lat", "lon", "lng",
}  # fmt: skip
_CATEGORIES = frozenset({
    "area", "district", "neighbourhood", "neighborhood", "city", "town", "region", "country",
    "type", "kind", "category", "genre", "cuisine", "food", "brand", "colour", "color", "size",
    "speciality", "specialty", "department", "language", "star",
})  # fmt: skip
_AMOUNTS = frozenset({"price", "cost", "fee", "rate", "stock", "quantity", "qty"})

_NUMERIC = re.compile(r"[^\w\s]{0,2} ?\d[\d\s.,:/()+-]*(?:[^\d\s-]{1,6})?")
_SCALE_POINT = re.compile(r"\d{1,4}(?:[.,][05])? ?[^\d\s.,$£€¥:/]{0,6}")
_SMALL_COUNT = re.compile(r"\d|10")
_HAS_DIGIT = re.compile(r"\D*\d.*")
_LINK = re.compile(r"(?:https?://|www\.|[^\s@]+@[^\s.]+\.)\S+")

_MOST_SCALE_POINTS = 12
_MOST_OPTIONS = 500
_MOST_WORDS = 5
_FEW_VALUES = 20


def guess_role(heading: str, cells: list[Cell]) -> tuple[Role, str]:
    """A role, and the reason to show for it."""
    counts = count_values(cells)
    filled = sum(map(bool, cells))
    if len(counts) == 1 and filled == len(cells):
        return "detail", "the same for every item"
    if reason := _why_detail(heading, counts):
        return "detail", reason
    if len(counts) > _MOST_OPTIONS:
        return "filter", "too many values to ask for"
    if len(counts) == 1 or filled * 2 < len(cells):
        return "filter", "stated for only some items"
    return "search", "yes or no" if is_yes_no(counts) else "shared values"


def is_identifier(heading: str) -> bool:
    return last_word(heading) in _IDENTIFIERS


def is_detail(heading: str) -> bool:
    return singular(last_word(heading)) in _DETAILS or words(heading)[:1] == ["address"]


def is_category(heading: str) -> bool:
    return singular(last_word(heading)) in _CATEGORIES


def is_numeric(counts: Counter[str]) -> bool:
    return _mostly(_NUMERIC, counts)


def _mostly(pattern: re.Pattern[str], counts: Counter[str]) -> bool:
    matching = sum(count for value, count in counts.items() if pattern.fullmatch(value))
    return matching * 2 > counts.total()


def _why_detail(heading: str, counts: Counter[str]) -> str:
    if is_yes_no(counts) and not _AMOUNTS.intersection(words(heading)[:1]):
        return ""
    if is_detail(heading) or _mostly(_LINK, counts):
        return "looked up, not searched by"
    if is_numeric(counts) or (last_word(heading) in _AMOUNTS and _mostly(_HAS_DIGIT, counts)):
        return "" if _is_scale(heading, counts) else "numbers, and ranges are not searchable"
    if sum(value.count(" ") + 1 for value in counts) > _MOST_WORDS * len(counts):
        return "long text"
    # In a short table even a category repeats little.
    most_values = max(counts.total() // 2, min(counts.total() - 1, _FEW_VALUES))
    return "" if len(counts) <= most_values or is_category(heading) else "mostly different values"


def _is_scale(heading: str, counts: Counter[str]) -> bool:
    """Whether these are a few numbers that people ask for exactly, as with stars or bedrooms."""
    numbers = [value for value in counts if _NUMERIC.fullmatch(value)]
    if _AMOUNTS.intersection(words(heading)) or re.search("[$£€¥]", heading):
        return False
    if len(numbers) > _MOST_SCALE_POINTS or not all(map(_SCALE_POINT.fullmatch, numbers)):
        return False
    repeats = 1 if all(map(_SMALL_COUNT.fullmatch, numbers)) else 2
    return is_category(heading) or len(counts) * repeats < counts.total()
