"""Cells and bounds find their place on a slot's scale."""

import subprocess
import sys
from math import inf

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from dialogue_core.description import Slot
from dialogue_core.scales import scale_of
from dialogue_core.units import WORDS, convert


def numbers(unit="", decimal="."):
    return scale_of(Slot("filter", "number", unit, decimal))


@pytest.mark.parametrize(
    ("cell", "unit", "number"),
    [
        ("-10.5", "", -10.5), ("\N{MINUS SIGN}3", "", -3), ("1.27e-6", "", 1.27e-6),
        ("1,485,535", "", 1485535), ("12,34,567", "", 1234567), ("1 200", "", 1200),
        ("4,2", "", 4.2), ("1½", "", 1.5), ("4.5/5", "", 4.5), ("8 out of 10", "", 8),
        ("£1,200.50", "£", 1200.5), ("-£5", "£", -5), ("CHF 1'200.-", "CHF", 1200),
        ("12 EUR", "€", 12), ("from £85 per night", "£", 85), ("$1.2m", "$", 1.2e6),
        ("45k", "", 45000), ("Free to play", "£", 0), ("1 TB", "GB", 1000), ("2.2Kg", "kg", 2.2),
        ("128GB SSD + 1TB HDD", "GB", 1128), ("6.3 oz (178 g)", "g", 178), ("1h 30m", "min", 90),
        ("1:30:00", "min", 90), ("3:45", "min", 3.75), ("5'11\"", "in", 71), ('15.6"', "in", 15.6),
        ("85 m²", "m²", 85), ("492 mg/100g", "mg/100g", 492), ("1 bedroom", "bedrooms", 1),
        ("★★★☆☆", "stars", 3), ("★★½", "stars", 2.5), ("4-star", "stars", 4), ("$$", "", 2),
        ("212 °F", "°C", 100),
    ],
)  # fmt: skip
def test_a_cell_is_a_number(cell, unit, number):
    assert numbers(unit).read_cell(cell) == (number, number)


@pytest.mark.parametrize(
    ("cell", "unit", "span"),
    [
        ("40-46%", "%", (40, 46)), ("Ages_6+", "", (6, inf)), ("Ages_1½-3", "", (1.5, 3)),
        ("6+ years", "years", (6, inf)), ("12 and up", "", (12, inf)), ("up to 6", "", (-inf, 6)),
        ("£10 \N{EN DASH} £20", "£", (10, 20)), ("-5 to -2", "", (-5, -2)),
        ("500 g - 1 kg", "g", (500, 1000)), ("1-2 h", "min", (60, 120)),
        ("$40-60k", "$", (40000, 60000)), ("$500-2k", "$", (500, 2000)),
    ],
)  # fmt: skip
def test_a_cell_is_a_range(cell, unit, span):
    assert numbers(unit).read_cell(cell) == span


@pytest.mark.parametrize(
    "cell",
    ["", "No old price", "nan", "inf", "1e999", "€5", "5 kg", "9-5", "2027-03-04", "51x51", "5G"],
)
def test_a_cell_has_no_place(cell):
    assert numbers("£").read_cell(cell) is None


def test_cells_have_the_slots_decimal_mark_and_bounds_a_point():
    scale = numbers("€", ",")
    assert scale.read_cell("1.250") == (1250, 1250)
    assert scale.read_cell("1,250") == (1.25, 1.25)
    assert scale.read_cell("1.250,50 €") == (1250.5, 1250.5)
    assert scale.read("1.250") == 1.25


@pytest.mark.parametrize(
    ("bound", "unit", "number"),
    [
        ("100", "£", 100), ("£100", "£", 100), ("100 pounds", "£", 100), ("£100", "", 100),
        ("1 pound", "oz", 16), ("$100", "HK$", 100), ("1 TB", "GB", 1000), ("12 in", "ft", 1),
        ("★★★", "stars", 3), ("$$", "", 2), ("0.7 g", "mg/100g", 700),
        ("€100", "£", None), ("HK$100", "$", None), ("2 h", "m", None), ("5 miles", "", None),
        ("2-6", "", None), ("6+", "", None), ("inf", "", None), ("1e999", "", None),
    ],
)  # fmt: skip
def test_a_bound(bound, unit, number):
    assert numbers(unit).read(bound) == number


@seed(1)
@given(st.floats(-1e30, 1e30))
def test_a_bound_written_from_a_cell_is_that_cell(number):
    scale = numbers("kg")
    low, high = scale.read_cell(repr(number))
    assert scale.read(scale.write(low)) == low == high == pytest.approx(number)


@seed(1)
@given(st.text("0123456789.,-+/: e£$★½kmh()", max_size=12), st.sampled_from(["", "£", "min"]))
def test_any_text_is_a_span_or_nothing(text, unit):
    span = numbers(unit).read_cell(text)
    assert span is None or span[0] <= span[1]


def test_all_units_of_a_kind_convert():
    for first, *others in WORDS.measures.values():
        for other in others:
            assert convert(convert(7, first, other), other, first) == pytest.approx(7)


def test_pint_is_loaded_only_to_convert():
    code = """
import sys
from dialogue_core.importing.guessing.types import infer_type
from dialogue_core.scales import Slot, scale_of
assert infer_type("Disk", {"512 GB": 2, "1 TB": 1}) == {"type": "number", "unit": "GB"}
scale = scale_of(Slot("filter", "number", "GB"))
assert (scale.read("5 gigabytes"), scale.read("£5")) == (5, None)
assert not {"pint", "dateutil", "bs4"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_dates_times_and_ranks():
    dates, times = scale_of(Slot("filter", "date")), scale_of(Slot("filter", "time"))
    assert dates.write(dates.read_cell("2027-03-04 19:30")[0]) == "2027-03-04"
    assert times.write(times.read("9:05")) == "09:05"
    assert times.read("24:08") > times.read("23:59")
    assert dates.read("soon") is times.read("19:75") is None
    ranks = scale_of(Slot("filter", ordered=True, values=["small", "large"]))
    assert (ranks.read("Large"), ranks.write(0), ranks.read("huge")) == (1, "small", None)
