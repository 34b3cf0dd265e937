"""Days, weeks and months, and which of a column's dates they mean."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta, weekday
from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.quantities import any_of
from dialogue_text.english import WEEKDAYS
from dialogue_text.parsing.columns import Column
from dialogue_text.parsing.links import Interval
from dialogue_text.parsing.mentions.numerals import Numerals

_MONTHS = {n.lower(): i for i, names in enumerate(parserinfo.MONTHS, 1) for n in names}
_SATURDAY = 5
_STEPS = {"this": 0, "this coming": 0, "coming": 0, "next": 1, "last": -1, "past": -1}
_DAYS_AWAY = {
    "today": 0, "tonight": 0, "this morning": 0, "this afternoon": 0, "this evening": 0,
    "tomorrow": 1, "tmrw": 1, "tmr": 1, "day after tomorrow": 2, "yesterday": -1,
}  # fmt: skip

_MONTH, _WEEKDAY, _STEP = any_of(_MONTHS), any_of(WEEKDAYS), any_of(_STEPS)
_DAY = r"(?:[12]\d|3[01]|0?[1-9]|second)(?![\d:]|[.,]\d| ?[ap]\.?m\b)"
_TH = "(?:st|nd|rd|th)"
_PERIOD = "day|week|month|year"
_DATE = re.compile(
    rf"\b(?:(?P<iso>\d{{4}}-\d\d-\d\d)"
    rf"|(?P<first>\d\d?)/(?P<second>\d\d?)(?:/(?P<short_year>\d{{4}}|\d\d))?\b"
    rf"|(?:{_WEEKDAY},? (?:the )?)?(?:"
    rf"(?P<day>{_DAY}){_TH}?(?: of)? ?(?:(?P<month>{_MONTH})|(?P<month_step>{_STEP}) month)"
    rf"|(?P<late_month>{_MONTH})\.? ?(?:the )?(?P<late_day>{_DAY}){_TH}?"
    rf"|(?P<lone_day>{_DAY}){_TH}\b)(?:,? (?P<year>\d{{4}})\b)?"
    rf"|(?P<lone_month>{_MONTH})(?: (?:of )?(?P<month_year>\d{{4}})\b)?"
    rf"|(?P<away>{any_of(_DAYS_AWAY)})"
    rf"|(?:(?P<step>{_STEP}) (?:week,? (?:on )?)?)?(?P<weekday>{'|'.join(WEEKDAYS)}|weekend)s?\b"
    rf"(?:,? (?:of )?(?P<late_step>{_STEP}) week\b)?"
    rf"|(?:in (?P<ahead>\d{{1,3}}|a)|(?P<reach>next|last|past) (?P<length>\d{{1,3}})) "
    rf"(?P<periods>{_PERIOD})s?\b"
    rf"|(?P<period_step>{_STEP}) (?P<period>week|month|year)\b)"
)


class Days(Struct, frozen=True):
    """What the words say of a date. A column's own dates settle what they leave open."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    length: int = 1
    """In days, unless it is a whole month."""
    may_be_swapped: bool = False
    """3/4 is in March or April, by who writes it."""
    may_be_sooner: bool = False
    """Said on a Monday, "next Friday" is that week's to some people."""

    def sharing(self, later: "Days") -> "Days":
        """In "the 3rd to the 5th of May", the first takes what only the second says."""
        if self.day and not self.month and later.day and self.day <= later.day:
            return replace(self, month=later.month, year=later.year)
        return self

    def on(self, column: Column, today: date) -> list[Interval]:
        if column.kind != "date" and not (column.holds_years and self.length >= 365):
            return []
        spellings = [self]
        if self.may_be_swapped:
            spellings.append(replace(self, month=self.day, day=self.month))
        if self.may_be_sooner and column.is_field and (later := self.from_day(today)):
            spellings.insert(0, _between(*(day - timedelta(7) for day in later)))
        found = [days for said in spellings if (days := said.from_day(_anchor(column, today)))]
        if column.holds_years:
            return [Interval(first.year, last.year) for first, last in found]
        spans = list(dict.fromkeys((first.toordinal(), last.toordinal()) for first, last in found))
        spans = [span for span in spans if not column.distance(*span)] or spans
        return [Interval(*span, 1 / len(spans)) for span in spans]

    def from_day(self, start: date) -> tuple[date, date] | None:
        """The first and last day of its next occurrence, if there is any."""
        if self.weekday is not None:
            first = start + relativedelta(weekday=weekday(self.weekday))
            return first, first + timedelta(self.length - 1)
        for ahead in range(5):  # Enough to reach a 29 February.
            month = start + relativedelta(**{"years" if self.month else "months": ahead})  # type: ignore[arg-type]
            with suppress(ValueError, OverflowError):
                first = date(self.year or month.year, self.month or month.month, self.day or 1)
                last = first + (timedelta(self.length - 1) if self.day else relativedelta(day=31))
                if self.year or last >= start:
                    return first, last
        return None


def find_dates(numerals: Numerals, today: date) -> Iterator[tuple[int, int, Days]]:
    for start, end, match in numerals.find(_DATE):
        with suppress(ValueError, OverflowError):
            yield start, end, _by_calendar(match, today) or _from_today(match, today)


def _by_calendar(match: re.Match[str], today: date) -> Days | None:
    if match["iso"]:
        return _between(date.fromisoformat(match["iso"]))
    if match["first"]:
        year = match["short_year"] and int(match["short_year"].rjust(3, "0").rjust(4, "2"))
        return Days(year or None, int(match["second"]), int(match["first"]), may_be_swapped=True)
    day = match["day"] or match["late_day"] or match["lone_day"]
    month = _MONTHS.get(match["month"] or match["late_month"] or match["lone_month"])
    year = int(match["year"] or match["month_year"] or 0) or None
    if match["month_step"]:
        stepped = today + relativedelta(months=_STEPS[match["month_step"]])
        year, month = stepped.year, stepped.month
    if day or month:
        return Days(year, month, 2 if day == "second" else int(day) if day else None)
    return None


def _from_today(match: re.Match[str], today: date) -> Days:
    monday = today - timedelta(today.weekday())
    if match["away"]:
        return _between(today + timedelta(_DAYS_AWAY[match["away"]]))
    if name := match["weekday"]:
        day, length = (_SATURDAY, 2) if name == "weekend" else (WEEKDAYS[name], 1)
        if not (step := match["step"] or match["late_step"]):
            return Days(weekday=day, length=length)
        first = monday + timedelta(7 * _STEPS[step] + day)
        if not _STEPS[step] and first + timedelta(length) <= today:
            first += timedelta(7)
        is_open = step == "next" and "week " not in match[0] and not match["late_step"]
        days = _between(first, first + timedelta(length - 1))
        return replace(days, may_be_sooner=is_open and day > today.weekday() + 1)
    if match["periods"]:
        count = int((match["ahead"] or match["length"]).replace("a", "1"))
        far = today + _periods(match["periods"], count * _STEPS.get(match["reach"], 1))
        return _between(far) if match["ahead"] else _between(*sorted((today, far)))
    period = match["period"]
    starts = {"week": monday, "month": today.replace(day=1), "year": date(today.year, 1, 1)}
    first = starts[period] + _periods(period, _STEPS[match["period_step"]])
    return _between(first, first + _periods(period, 1) - timedelta(1))


def _periods(period: str, count: int) -> relativedelta:
    return relativedelta(
        days=count * {"day": 1, "week": 7}.get(period, 0),
        months=count * {"month": 1, "year": 12}.get(period, 0),
    )


def _between(first: date, last: date | None = None) -> Days:
    return Days(first.year, first.month, first.day, length=((last or first) - first).days + 1)


def _anchor(column: Column, today: date) -> date:
    """Where "Friday" and "the 14th" count from: today, unless the column has no dates near it."""
    if column.kind != "date" or not column.lowest or column.is_field:
        return today
    start = today.toordinal() if today.toordinal() <= column.highest else column.highest - 364
    return date.fromordinal(int(max(start, column.lowest)))
