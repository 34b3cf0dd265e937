"""Numbers, dates and times as a reply writes them."""

import re
from datetime import date

from dialogue_core.description import Slot
from dialogue_text.english import WORDS

_CURRENCY_SIGN = re.compile(r"[A-Z]{0,2}[$£€¥₹₩₽₺₪₫₦₱฿]")
_SIGNS = {"USD": "$", "GBP": "£", "EUR": "€", "INR": "₹", "JPY": "¥"}
_PLAIN = r"-?\d+(?:[.,]\d+)?(?:[eE]-?\d+)?"
_NUMBER_OR_RANGE = re.compile(rf"({_PLAIN})(?: ?[-\N{{EN DASH}}] ?({_PLAIN}))?")
_EXACT_DECIMALS = 3


def is_number(text: str) -> bool:
    return text.replace(".", "", 1).isdecimal()


def is_money(slot: Slot) -> bool:
    return slot.unit in _SIGNS or bool(_CURRENCY_SIGN.fullmatch(slot.unit))


def written(slot: Slot, value: str, decimal: str = ".") -> str:
    """A bare number gets its unit. A cell that has words of its own stays as it is."""
    if slot.type == "date":
        return _date(value)
    found = _NUMBER_OR_RANGE.fullmatch(value) if slot.type == "number" else None
    if not found or ("," if decimal == "." else ".") in value:
        return value
    numbers = [
        _tidy(number.replace(",", "."), is_money(slot)) for number in found.groups() if number
    ]
    if len(set(numbers)) == 1:
        numbers = numbers[:1]
    unit = _SIGNS.get(slot.unit, slot.unit)
    if is_money(slot):
        return " to ".join(unit + number for number in numbers)
    if numbers == ["1"] and len(unit) > 3:
        unit = unit.removesuffix("s")
    return " to ".join(numbers) + (f" {unit}" if unit[:1].isalpha() else unit)


def _tidy(number: str, is_price: bool) -> str:
    """Without the noise that a spreadsheet's arithmetic leaves."""
    amount, decimals = float(number), number.partition(".")[2].rstrip("0")
    if not decimals and "e" not in number.lower():
        return number.partition(".")[0]
    if is_price and abs(amount) >= 0.1:
        return f"{amount:.2f}"
    if len(decimals) <= _EXACT_DECIMALS and "e" not in number.lower():
        return number.rstrip("0")
    return f"{amount:.2f}".rstrip("0").rstrip(".") if abs(amount) >= 1 else f"{amount:.3g}"


def _date(value: str) -> str:
    try:
        day = date.fromisoformat(value)
    except ValueError:
        return value
    return f"{day.day} {WORDS.months[day.month - 1]} {day.year}"
