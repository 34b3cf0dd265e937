"""Write dates as `2027-03-04` and times as `19:30`, however a table spells them."""

import re
from collections.abc import Iterable
from datetime import datetime, time

from dateutil import parser

from dialogue_core.importing.english import ENGLISH
from dialogue_core.importing.guessing.types import Counts, is_duration, is_typical, sample
from dialogue_core.importing.headings import is_contact, is_identifier, mentions
from dialogue_core.importing.options import DateOrder
from dialogue_core.importing.table import to_text

# dateutil makes a date of almost anything, so it sees only what has the shape of one.
_CLOCK = r"\d\d?(?:[:.]\d\d){0,2} ?[ap]\.?m\.?|\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
_THEN_CLOCK = rf"(?:(?:,? |T| at )(?:{_CLOCK})(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?)?"
_WEEKDAY, _DAY, _MONTH = r"(?:[a-z]{3,9},? )?", r"\d\d?(?:st|nd|rd|th)?", r"[a-z]{3,9}\.?"
_PLAIN_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|{_WEEKDAY}{_MONTH} {_DAY},? \d{{4}}"
    rf"|{_WEEKDAY}{_DAY}\.?[ /-]{_MONTH},?[ /-](?:\d\d)?\d\d){_THEN_CLOCK}",
    re.IGNORECASE,
)
_NUMERIC_DATE = re.compile(
    rf"{_WEEKDAY}(\d\d?)([-/.])(\d\d?)\2(?:\d\d)?\d\d{_THEN_CLOCK}", re.IGNORECASE
)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: (?!00:00)\d\d:\d\d)?")
_TIME = re.compile(_CLOCK, re.IGNORECASE)
_LOOSE_TIME = re.compile(r"([01]?\d|2[0-3])[.h]([0-5]\d)")
"""A time only under a heading that says so."""
_MONTHS = 12


def holds_dates(heading: str, counts: Counts) -> bool:
    if is_contact(heading) or is_identifier(heading):
        return False
    values = sample(counts)
    return is_typical(
        (v for v in values if iso_date(v, "day-first") != v or _ISO_DATE.fullmatch(v)), values
    )


def holds_times(heading: str, counts: Counts) -> bool:
    values = sample(counts)
    times = [value for value in values if _TIME.fullmatch(value)]
    if mentions(heading, ENGLISH.moments):
        # `9.58` under `Time` may be a sprint, but timetables keep to round minutes.
        times += [v for v in values if _LOOSE_TIME.fullmatch(v) and v.endswith(("0", "5"))]
    return is_typical(times, values) and not is_duration(heading)


def date_orders(values: Iterable[str]) -> dict[DateOrder, str]:
    """Each order that some date can only be in, with that date."""
    orders: dict[DateOrder, str] = {}
    for value in values:
        if found := _NUMERIC_DATE.fullmatch(value):
            if int(found[3]) > _MONTHS:
                orders.setdefault("month-first", value)
            elif int(found[1]) > _MONTHS or found[2] == ".":  # Nobody puts the month first in dots.
                orders.setdefault("day-first", value)
    return orders


def doubtful_date(values: Iterable[str]) -> str:
    """A date that means one day with the day first, and another with the month first."""
    dates = filter(None, map(_NUMERIC_DATE.fullmatch, values))
    return next((d[0] for d in dates if _MONTHS >= int(d[1]) != int(d[3]) <= _MONTHS), "")


def iso_date(value: str, order: DateOrder | None) -> str:
    """With its time of day, if it has one. What is not a date stays as it is."""
    is_numeric = bool(_NUMERIC_DATE.fullmatch(value))
    if _ISO_DATE.fullmatch(value) or not (is_numeric or _PLAIN_DATE.fullmatch(value)):
        return value
    moment = _parse(value, day_first=is_numeric and order == "day-first")
    return to_text(moment) if moment else value


def iso_time(value: str) -> str:
    """What is not a time stays as it is."""
    if not (_TIME.fullmatch(value) or _LOOSE_TIME.fullmatch(value)):
        return value
    moment = _parse(re.sub(r"^(\d\d?)[.h](?=\d)", r"\1:", value))
    return to_text(time(moment.hour, moment.minute, moment.second)) if moment else value


def _parse(value: str, day_first: bool = False) -> datetime | None:
    try:
        return parser.parse(value, dayfirst=day_first, ignoretz=True).replace(microsecond=0)
    except (ValueError, OverflowError):
        return None
