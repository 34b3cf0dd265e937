"""The acts that a link comes to, in each role."""

import re
from contextlib import suppress

from dialogue_core.acts import (
    BOUNDS,
    COMPARATIVES,
    DONTCARE,
    GRADES,
    MAX_VALUE_LENGTH,
    ORDERS,
    WORD_KINDS,
    Act,
    Acts,
    about,
)
from dialogue_core.domain import Domain
from dialogue_text.parsing.columns import TEXT_KINDS, Column
from dialogue_text.parsing.links import Interval, Link
from dialogue_text.parsing.mentions.numerals import Numerals
from dialogue_text.parsing.model import ScoredSpan
from dialogue_text.parsing.words import split

BOUND_KINDS = {"min": "at-least", "max": "at-most", "over": "above", "under": "below"}
_VALUE_KINDS = {"is": "inform", "about": "inform", "not": "deny", "or": "allow", "and": "require"}
_SLOT_KINDS = {"ask": "request", "options": "options"} | {
    role: role for role in (*ORDERS, *GRADES, *COMPARATIVES)
}
_ARRIVING = ("arr", "land", "end")
_ROUGHLY = {"date": 2.0, "time": 45.0}
_ROUGHLY_IN_YEARS, _ROUGH_SHARE = 2.0, 0.15
_PLACES = {"second": 2, "last": -1, "latter": -1, "final": -1, "bottom": -1, "penultimate": -2}
_PLACES |= {"former": 1, "top": 1, "middle": 2}
_PLACE = re.compile(rf"(\d{{1,3}})(?:st|nd|rd|th)|\b({'|'.join(_PLACES)})\b")
_COUNT = re.compile(r"\b[1-9]\d{0,2}\b")


def acts_of(
    domain: Domain,
    column: Column,
    link: Link,
    role: str,
    span: ScoredSpan,
    interval: Interval | None,
) -> Acts:
    """Empty if the column cannot be used in that way."""
    slot = column.slot
    if role == "any":
        return (Act("inform", slot, DONTCARE),)
    if role in _SLOT_KINDS:
        if column.scale or role in ("ask", "options"):
            return (Act(_SLOT_KINDS[role], slot),)
        # Among values in no order, "too expensive" can still refuse one, and "cheapest" want one.
        return (Act("deny" if role in COMPARATIVES else "inform", slot, link.value),) * bool(
            link.value
        )
    if interval:
        return _on_scale(column, role, interval)
    if column.kind == "yes/no":
        return answer(domain, slot, (role == "not") == column.is_absence) * (role in _VALUE_KINDS)
    if link.source == "words":
        kind = "lacks" if role == "not" else "contains"
        return (Act(kind, slot, link.words[:MAX_VALUE_LENGTH]),) * (role in _VALUE_KINDS)
    value = link.value or _unknown_value(domain, column, link, span)
    if value and role in BOUND_KINDS and column.scale and link.value:
        number = column.scale.read_cell(value)
        return _on_scale(column, role, Interval(*number)) if number else ()
    return (Act(_value_kind(column, role), slot, value),) if value and role in _VALUE_KINDS else ()


def role_on_a_timetable(column: Column) -> str:
    """No train leaves at just the minute that its passenger names."""
    if column.kind != "time" or all(time % 30 == 0 for time in column.spellings):
        return "is"
    return "max" if any(word.startswith(_ARRIVING) for word in column.words) else "min"


def answer(domain: Domain, slot: str, is_yes: bool) -> Acts:
    word = "yes" if is_yes else "no"
    return (Act("inform", slot, domain.find_value(slot, word) or word),)


def as_question(domain: Domain, acts: Acts) -> Acts:
    """Asking whether the item meets a wish."""

    def asking(act: Act) -> Act:
        if act.kind in (*BOUNDS, *WORD_KINDS):
            return Act(about("confirm", act.kind), act.slot, act.value)
        if act.value in ("", DONTCARE) or domain.is_yes_no(act.slot) or act.kind == "deny":
            return Act("request", act.slot)
        return Act("confirm", act.slot, act.value)

    return tuple(map(asking, acts))


def position_acts(role: str, words: str) -> Acts:
    text = Numerals(split(words)).text
    count = _COUNT.search(text)
    if role == "show":
        return (Act("list", "", count[0] if count else ""),)
    places = [int(digits) if digits else _PLACES[word] for digits, word in _PLACE.findall(text)]
    places = places or ([int(count[0])] if count else [])
    if role not in ("pick", "recall") or not places or not places[0]:
        return ()
    from_the_end = places[0] > 0 and -1 in places  # "The second to last".
    return (Act(role, "", str(-places[0] if from_the_end else places[0])),)


def _value_kind(column: Column, role: str) -> str:
    return "inform" if role == "and" and column.kind != "list" else _VALUE_KINDS[role]


def _unknown_value(domain: Domain, column: Column, link: Link, span: ScoredSpan) -> str:
    """The user's own words for a make, a place or a name that the table lacks."""
    if column.kind not in ("name", *TEXT_KINDS):
        return ""
    words = " ".join((span.words if link.source == "variant" else span.value).lower().split())
    return words and (domain.find_value(column.slot, words) or words[:MAX_VALUE_LENGTH].strip())


def _on_scale(column: Column, role: str, interval: Interval) -> Acts:
    assert column.scale
    low, high, slot, write = interval.low, interval.high, column.slot, column.scale.write
    if role == "about" and low == high and not _is_on_a_grid(column, low):
        margin = _ROUGHLY_IN_YEARS if column.holds_years else abs(low) * _ROUGH_SHARE
        margin = _ROUGHLY.get(column.kind, margin)
        low, high = max(low - margin, min(low, 0.0)), high + margin
    with suppress(ValueError, OverflowError):  # A date at the edge of the calendar.
        if role in BOUND_KINDS:
            return (Act(BOUND_KINDS[role], slot, write(low if role in ("min", "under") else high)),)
        if low == high and role in _VALUE_KINDS:
            return (Act(_value_kind(column, role), slot, column.spellings.get(low) or write(low)),)
        if role == "not":
            return _outside(column, low, high)
        if role in _VALUE_KINDS:
            return (Act("at-least", slot, write(low)), Act("at-most", slot, write(high)))
    return ()


def _outside(column: Column, low: float, high: float) -> Acts:
    """A refused range: a bound if it ends the column's own, or else its few values one by one."""
    assert column.scale
    if low <= column.lowest:
        return (Act("above", column.slot, column.scale.write(high)),)
    if high >= column.highest:
        return (Act("below", column.slot, column.scale.write(low)),)
    within = [value for number, value in column.spellings.items() if low <= number <= high]
    return tuple(Act("deny", column.slot, value) for value in within) * (len(within) <= 12)


def _is_on_a_grid(column: Column, number: float) -> bool:
    """Where times are slots on the half hour, "around six" is six."""
    is_slotted = column.kind == "time" and all(time % 30 == 0 for time in column.spellings)
    return is_slotted and number in column.spellings
