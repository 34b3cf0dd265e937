"""Times of day, and which half of the day they are in."""

import re
from collections.abc import Iterator
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.quantities import any_of
from dialogue_text.parsing.columns import Column
from dialogue_text.parsing.links import Interval
from dialogue_text.parsing.mentions.numerals import Numerals

_NOON = 12 * 60
_PERIODS = {
    "morning": (5 * 60, _NOON - 1),
    "lunchtime": (_NOON, 14 * 60),
    "afternoon": (_NOON, 18 * 60 - 1),
    **dict.fromkeys(("evening", "tonight"), (17 * 60, 2 * _NOON - 1)),
    "night": (19 * 60, 2 * _NOON - 1),
    **dict.fromkeys(("noon", "midday"), (_NOON, _NOON)),
    "midnight": (2 * _NOON - 1, 2 * _NOON - 1),
}
_OFFSETS = {"half": 30, "quarter": 15}
_HALF = "morning|afternoon|evening|night|tonight"
_TIME = re.compile(
    rf"(?<![\w:.£$€])(?:(?P<early>{_HALF}) (?:at )?)?"
    r"(?:(?:a )?(?P<offset>half|quarter|[12]?[05])(?: minutes)? (?P<way>past|after|to) "
    r"|(?P<half>half ))?"
    r"(?P<hour>2[0-4]|[01]?\d)(?:(?P<mark>[:.h]| |)(?P<minute>[0-5]\d))?"
    r"(?![\d:]|[.,]\d|st|nd|rd|th)"
    r"(?P<clock> ?o['\" ]? ?clock)?"
    rf"(?: ?(?P<meridiem>[ap])\.? ?m\b\.?| (?:in the |at |this )?(?P<late>{_HALF})\b)?"
)
_PERIOD = re.compile(
    rf"\b(?P<period>{any_of(_PERIODS)})|\b(?P<plural>morning|afternoon|evening)s\b"
)
_SECOND_HALF_PRIORS = (0.5, 0.97, 0.97, 0.97, 0.95, 0.85, 0.7, 0.55, 0.45, 0.2, 0.1, 0.05)
"""For each hour of the dial, from 12."""
_WRITTEN_OUT = 0.1
"""Those who write "9:15" mostly use the 24-hour clock. A booking can't go by that."""


class Clock(Struct, frozen=True):
    minutes: int
    is_settled: bool
    """Whether the words say which half of the day."""
    has_colon: bool = False

    def sharing(self, later: "Clock | Period") -> "Clock":
        """In "6 to 8 pm", the first takes what only the second says."""
        if self.is_settled or not (isinstance(later, Clock) and later.is_settled):
            return self
        shift = _NOON * (self.minutes + _NOON <= later.minutes)
        return replace(self, minutes=self.minutes + shift, is_settled=True)

    def on(self, column: Column, today: date) -> list[Interval]:
        if column.kind != "time":
            return []
        if self.is_settled:
            return [Interval(self.minutes, self.minutes)]
        late = _SECOND_HALF_PRIORS[self.minutes // 60 % 12]
        priors = {self.minutes: 1 - late, self.minutes + _NOON: late}
        priors[self.minutes + _NOON] *= (
            _WRITTEN_OUT if self.has_colon and not column.is_field else 1
        )
        for minutes in priors:
            priors[minutes] *= 0.003 if column.distance(minutes - 45, minutes + 45) else 1
        return [Interval(m, m, prior / sum(priors.values())) for m, prior in priors.items()]


class Period(Struct, frozen=True):
    first: int
    last: int

    def sharing(self, later: object) -> "Period":
        return self

    def on(self, column: Column, today: date) -> list[Interval]:
        return [Interval(self.first, self.last)] * (column.kind == "time")


def find_times(numerals: Numerals) -> Iterator[tuple[int, int, Clock | Period]]:
    for start, end, match in numerals.find(_TIME):
        if match["way"] == "to" and match["offset"].isdigit():  # "5 to 7" is more often a range.
            yield start, start + 1, Clock(int(match["offset"]) % 24 * 60, int(match["offset"]) > 12)
            match = _TIME.match(numerals.text, match.start("hour")) or match
            start += 2
        if start < end:
            yield start, end, _read_clock(match)
    for start, end, match in numerals.find(_PERIOD):
        yield start, end, Period(*_PERIODS[match["period"] or match["plural"]])


def _read_clock(match: re.Match[str]) -> Clock:
    hour, half = int(match["hour"]), match["early"] or match["late"]
    offset = _OFFSETS.get(match["offset"]) or int(match["offset"] or 0) or 30 * bool(match["half"])
    minutes = int(match["minute"] or 0) + (-offset if match["way"] == "to" else offset)
    is_settled = bool(match["meridiem"] or half) or hour >= 12 or match["hour"][0] == "0"
    if hour <= 12 and (match["meridiem"] or half):
        is_early = match["meridiem"] == "a" or half == "morning"
        is_early |= half == "night" and hour % 12 < 5 and not match["meridiem"]
        hour = hour % 12 + 12 * (not is_early)
    return Clock(max(0, hour * 60 + minutes), is_settled, match["mark"] == ":")
