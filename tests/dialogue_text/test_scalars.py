"""Amounts, dates and times are read before the network says what they are for."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialogue_core.description import Slot
from dialogue_text.parsing.columns import slot_column
from dialogue_text.parsing.mentions.scalars import scalar_links
from dialogue_text.parsing.words import split
from tests.dialogue_text.catalogues import build

FRIDAY = date(2027, 1, 1)
SHOP = build(
    "thing",
    {
        "name": "name",
        "price": Slot("filter", "number", "£"),
        "weight": Slot("filter", "number", "kg"),
        "minutes": Slot("filter", "number", "min"),
        "count_": Slot("filter", "number"),
        "width": Slot("filter", "number"),
        "share": Slot("filter", "number"),
        "year": Slot("filter", "number"),
        "day": Slot("filter", "date"),
        "festival": Slot("filter", "date"),
        "time": Slot("filter", "time"),
        "dinner": Slot("filter", "time"),
        "runs": "search",
    },
    ("a", "5", "1", "30", "1", "4000", "0.04", "1960", "2027-01-01", "2021-10-08",
     "05:00", "17:00", "monday"),
    ("b", "900", "9", "200", "9", "9000", "0.09", "2026", "2027-12-30", "2021-10-23",
     "23:30", "22:00", "saturday"),
)  # fmt: skip
COLUMNS = [slot_column(SHOP, slot) for slot in SHOP.slots]


def readings(text, slot):
    """Of the longest mention, likeliest first."""
    found = [each for each in scalar_links(split(text), COLUMNS, FRIDAY) if each[2].slot == slot]
    if not found:
        return []
    link = max(found, key=lambda each: each[1] - each[0])[2]
    if link.value:
        return [link.value]
    write = SHOP.catalogue.scales[slot].write
    return ["..".join(dict.fromkeys(map(write, (i.low, i.high)))) for i in link.intervals]


@pytest.mark.parametrize(
    ("text", "slot", "expected"),
    [
        ("£1,200.50", "price", "1200.5"),
        ("30k", "price", "30000"),
        ("£1.5m", "price", "1500000"),
        ("two hundred and fifty quid", "price", "250"),
        ("a tenner", "price", "10"),
        ("2 grand", "price", "2000"),
        ("£10-20", "price", "10..20"),
        ("between five and six hundred", "price", "500..600"),
        ("40 to 60k", "price", "40000..60000"),
        ("1500 grams", "weight", "1.5"),
        ("half a kilo", "weight", "0.5"),
        ("2,5 kg", "weight", "2.5"),
        ("three quarters of a kilo", "weight", "0.75"),
        ("an hour and a half", "minutes", "90"),
        ("2 hours 15 minutes", "minutes", "135"),
        ("two and a half hours", "minutes", "150"),
        ("two point five", "count_", "2.5"),
        ("1½", "count_", "1.5"),
        ("★★★★", "count_", "4"),
        ("a five-seater", "count_", "5"),
        ("2star", "count_", "2"),
        ("minus 5", "count_", "-5"),
        ("5 km", "width", "5000"),
        ("6%", "share", "0.06"),
        ("the eighties", "year", "1980..1989"),
        ("early 2000s", "year", "2000..2004"),
        ("nineteen ninety five", "year", "1995"),
        ("'15", "year", "2015"),
        ("five years", "year", "2022"),
        ("last year", "year", "2026"),
        ("tomorrow", "day", "2027-01-02"),
        ("the day after tomorrow", "day", "2027-01-03"),
        ("Friday", "day", "2027-01-01"),
        ("next Friday", "day", "2027-01-08"),
        ("Thursday next week", "day", "2027-01-07"),
        ("this Monday", "day", "2027-01-04"),
        ("this weekend", "day", "2027-01-02..2027-01-03"),
        ("in 3 days", "day", "2027-01-04"),
        ("the twenty first of May", "day", "2027-05-21"),
        ("March 2nd", "day", "2027-03-02"),
        ("Sat 6 Feb", "day", "2027-02-06"),
        ("the 12th of next month", "day", "2027-02-12"),
        ("in February", "day", "2027-02-01..2027-02-28"),
        ("25/12", "day", "2027-12-25"),
        ("2027-03-04", "day", "2027-03-04"),
        ("the 14th", "festival", "2021-10-14"),
        ("from the 19th to the 21st of October", "festival", "2021-10-19..2021-10-21"),
        ("tomorrow", "runs", "saturday"),
        ("7.30pm", "time", "19:30"),
        ("12 am", "time", "00:00"),
        ("quarter to 8 in the evening", "time", "19:45"),
        ("ten past nine in the morning", "time", "09:10"),
        ("9:15", "time", "09:15"),
        ("half seven", "dinner", "19:30"),
        ("6 to 8 pm", "time", "18:00..20:00"),
        ("5 to 7 pm", "time", "17:00..19:00"),
        ("noon", "time", "12:00"),
        ("in the morning", "time", "05:00..11:59"),
    ],
)
def test_reading(text, slot, expected):
    assert readings(text, slot)[0] == expected


@pytest.mark.parametrize(
    ("text", "slot", "expected"),
    [("at 8", "time", {"08:00", "20:00"}), ("3/4", "day", {"2027-03-04", "2027-04-03"})],
)
def test_what_is_ambiguous_keeps_both_readings(text, slot, expected):
    assert set(readings(text, slot)) == expected


@pytest.mark.parametrize(
    ("text", "slot"), [("5 kg", "price"), ("£5", "weight"), ("30 February 2027", "festival")]
)
def test_what_does_not_fit_a_column_is_not_proposed_for_it(text, slot):
    assert readings(text, slot) in ([], ["2027-01-01..2027-12-31"])


PIECES = "0 1 7 31 99 2027 9999999999 1/0 : . , - / to and th a half of next last in may days £ k"


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=9), st.booleans())
def test_any_text_gives_ordered_intervals_within_its_words(pieces, spaced):
    words = split((" " * spaced).join(pieces))
    for start, end, link in scalar_links(words, COLUMNS, FRIDAY):
        assert 0 <= start < end <= len(words)
        assert all(each.low <= each.high for each in link.intervals)
        assert sum(each.p for each in link.intervals) <= 1 + 1e-9
