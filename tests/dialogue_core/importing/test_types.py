"""Columns get types, and columns that belong together get slots, with no flags."""

import shutil
from pathlib import Path

import pytest

from dialogue_core.errors import InputError
from dialogue_core.importing.folder import import_folder, refresh_catalogue
from dialogue_core.importing.guessing.types import infer_type
from dialogue_core.importing.options import ImportOptions
from tests.dialogue_core.importing.tables import as_csv, items

NUMBER = {"type": "number"}


@pytest.fixture
def table(tmp_path):
    """Import these columns, and check that a refresh rebuilds the same catalogue."""

    def run(columns, named=True, **options):
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        if named:
            rows = [[f"Item {n}" if n else "Name", *row] for n, row in enumerate(rows)]
        (tmp_path / "a.csv").write_text(as_csv(rows), encoding="utf-8")
        paths, folder = [tmp_path / "a.csv"], tmp_path / "out"
        draft, domain = import_folder(paths, folder, "out", ImportOptions(**options))
        assert items(refresh_catalogue(paths, folder, ImportOptions())[1]) == items(domain)
        run.notes = draft.notes
        return domain

    return run


def cells(domain, slot):
    return [item.get(slot) for item in items(domain)]


@pytest.mark.parametrize(
    ("heading", "values", "keys"),
    [
        ("Price", ["£10", "Free", "£1,200"], NUMBER | {"unit": "£"}),
        ("Was", ["SR 5", "SR 7", "No old price"], NUMBER | {"unit": "SAR"}),
        ("Preço", ["R$54,89", "R$9,90"], NUMBER | {"unit": "R$", "decimal": ","}),
        ("Fat", ["45%", "40-46%"], NUMBER | {"unit": "%"}),
        ("Ages", ["Ages_6+", "Ages_8-12"], NUMBER | {"flexible": True}),
        ("Takes", ["45m", "1h 30m", "2h"], NUMBER | {"unit": "min"}),
        ("Length", ["3:41", "4:05"], NUMBER | {"unit": "min"}),
        ("Weight (kg)", ["1", "2"], NUMBER | {"unit": "kg"}),
        ("Weight\uff08kg\uff09", ["1", "2"], NUMBER | {"unit": "kg"}),
        ("Fare", ["5 pounds", "8.10 pounds"], NUMBER | {"unit": "£"}),
        ("Price", ["€980", "€1.250"], NUMBER | {"unit": "€", "decimal": ","}),
        ("ticket_price_gbp", ["5", "8"], NUMBER | {"unit": "£"}),
        ("Price in pounds", ["5", "8"], NUMBER | {"unit": "£"}),
        ("Weight in pounds", ["5", "8"], NUMBER | {"unit": "lb"}),
        ("duration_ms", ["5", "8"], NUMBER | {"unit": "ms"}),
        ("Cost per km", ["5", "8"], NUMBER),
        ("Year", ["1999", "2004.0"], NUMBER),
        ("Rating", ["★★", "★★★"], NUMBER | {"unit": "stars"}),
        ("Price range", ["$", "$$"], NUMBER),
        ("Opened", ["2001-03-14", "1998-11-02"], {"type": "date"}),
        ("Leaves", ["9:30", "19:05"], {"type": "time"}),
        ("Opened", ["14/03/2001", "02/11/1998"], {}),
        ("Phone", ["5550100", "5550101"], {}),
        ("Ring", ["01632 960001", "555-1234"], {}),
        ("Zip code", ["90210", "10001"], {}),
        ("brewery_id", ["7", "8"], {}),
        ("isbn13", ["9.78e+12", "9.79e+12"], {}),
        ("Parking", ["0", "1"], {}),
        ("Drive", ["4WD", "2WD"], {}),
        ("Network", ["4G", "5G"], {}),
        ("System", ["Windows 7", "Windows 10"], {}),
        ("Rent", ["£90 a week", "£400 a month"], {}),
        ("Price", ["£5", "€6", "$7"], {}),
        ("Entry", ["free", "members"], {}),
    ],
)
def test_the_type_of_a_column_as_it_stands(heading, values, keys):
    assert infer_type(heading, dict.fromkeys(values, 1)) == keys


@pytest.mark.parametrize(
    ("heading", "written", "read"),
    [
        ("On", ["14/03/2027", "01/02/2027"], ["2027-03-14", "2027-02-01"]),
        ("On", ["3/14/2027", "1/2/2027"], ["2027-03-14", "2027-01-02"]),
        ("On", ["01.02.2027", "03.04.2027"], ["2027-02-01", "2027-04-03"]),
        ("On", ["March 3rd, 2027", "Thu 4 Mar 2027"], ["2027-03-03", "2027-03-04"]),
        ("On", ["2027/01/02", "2027-01-03T00:00:00Z"], ["2027-01-02", "2027-01-03"]),
        ("At", ["7:30 pm", "9am", "12:00:00"], ["19:30", "09:00", "12:00"]),
        ("Start", ["19.30", "9h15"], ["19:30", "09:15"]),
    ],
)
def test_dates_and_times_are_written_one_way(table, heading, written, read):
    domain, slot = table({heading: written}), heading.lower()
    assert cells(domain, slot) == read
    assert domain.slots[slot].type == ("date" if heading == "On" else "time")


def test_an_ambiguous_date_is_never_guessed(table, tmp_path):
    doubtful = {"On": ["01/02/2027", "03/04/2027"]}
    assert cells(table(doubtful), "on") == doubtful["On"]
    assert "'01/02/2027' under 'On' could have the day or the month first" in table.notes[0]
    assert cells(table(doubtful, dates="month-first"), "on")[0] == "2027-01-02"
    assert cells(table(doubtful | {"Off": ["13/02/2027", ""]}), "on")[0] == "2027-02-01"
    (tmp_path / "a.csv").write_text("Name,On,Off\nElm,01/02/2027,\n")
    _, domain = refresh_catalogue([tmp_path / "a.csv"], tmp_path / "out", ImportOptions())
    assert cells(domain, "on") == ["2027-02-01"]


def test_an_ambiguous_number_follows_the_other_columns_and_is_reported(table):
    domain = table({"Price": ["9,50", "12,00"], "Visitors": ["1.250", "980"]})
    assert domain.slots["visitors"].decimal == ","
    assert "'1.250' under 'Visitors' is read as dividing thousands" in table.notes[0]


@pytest.mark.parametrize(
    ("heading", "yes", "no", "label"),
    [
        ("is_paid", "paid", "free", ""),
        ("Status", "Paid", "Unpaid", "paid"),
        ("Parking", "covered", "not covered", "covered parking"),
        ("Pets", "allowed", "not allowed", "pets allowed"),
        ("Sauna", "available", "not available", ""),
        ("Availability", "in stock", "sold out", "in stock"),
    ],
)
def test_yes_and_no_in_other_words(table, heading, yes, no, label):
    domain, slot = table({heading: [yes, no, "n/a", yes]}), heading.lower()
    assert cells(domain, slot) == ["yes", "no", None, "yes"]
    assert (domain.find_value(slot, no), domain.slots[slot].label) == ("no", label)


def test_a_spreadsheets_day_numbers_are_pointed_out(table):
    table({"Start date": ["46389", "46390"]})
    assert "format them as dates" in table.notes[0]


def test_ordered_words(table):
    slots = table(
        {"Cost": ["Expensive", "Cheap", "Moderate"], "Fit": ["small", "red", "big"]}
    ).slots
    assert (slots["cost"].ordered, slots["fit"].ordered) == (True, False)
    assert slots["cost"].values == ["Cheap", "Moderate", "Expensive"]


@pytest.mark.parametrize(
    ("low", "high", "slot", "flexible"),
    [
        ("Min players", "Max players", "players", True),
        ("minplayers", "maxplayers", "players", True),
        ("age_from", "age_to", "age", True),
        ("playtime_min", "playtime_max", "playtime", False),
    ],
)
def test_a_lowest_and_a_highest_make_a_range(table, low, high, slot, flexible):
    domain = table({low: ["2", "4", "3", "", ""], high: ["6", "4", "", "5", ""]})
    assert cells(domain, slot) == ["2-6", "4", "3+", "up to 5", None]
    assert (domain.slots[slot].columns, domain.slots[slot].flexible) == ([low, high], flexible)
    assert [(s.type, s.unit) for s in domain.slots.values()][1:] == [("number", "")] * 3


def test_a_list_spread_over_columns_is_one_slot(table):
    columns = {"Star1": ["Ann", "Bob"], "Star2": ["Bob", "n/a"], "Score1": "12", "Score2": "34"}
    domain = table(columns)
    assert list(domain.slots) == ["name", "star", "score1", "score2"]
    assert cells(domain, "star") == [["Ann", "Bob"], ["Bob"]]
    assert "star2" in table(columns, filter=["star1"]).slots


def test_a_journey_has_two_ends_and_is_named_by_them(table):
    columns = {"From": ["Ely", "Ely", "York"], "To": ["York", "York", "Ely"]}
    domain = table(columns | {"Leaves": ["9:00", "10:00", "9:00"], "Fare": "567"}, named=False)
    assert domain.catalogue.names[0] == "Ely to York 09:00"
    assert [(s.direction, s.label) for s in domain.slots.values() if s.direction] == [
        ("from", "origin"), ("to", "destination"),
    ]  # fmt: skip
    assert not table({"Origin": ["Peru", "Kenya"]}).slots["origin"].direction


def test_what_a_column_cannot_state_as_it_stands_gets_a_slot_beside_it(table):
    domain = table({"Disk": ["256GB SSD", "1TB HDD"], "Starts": ["2027-03-04 19:30", "2027-03-05"]})
    assert (domain.slots["disk"].type, domain.slots["disk_gb"].unit) == ("text", "GB")
    assert (domain.slots["starts"].type, cells(domain, "starts_time")) == ("date", ["19:30", None])


def test_a_name_made_of_a_measure_gets_no_slot_beside_it(table):
    domain = table({"Volume": ["330 ml", "1 L"], "Price": "23"}, named=False)
    assert (domain.catalogue.names[0], list(domain.slots)) == (
        "330 ml",
        ["name", "volume", "price"],
    )


def test_a_name_and_a_price_are_enough(table):
    domain = table({"Price": ["3.50", "4"]})
    assert (domain.search, domain.informable) == ((), ("name", "price"))


def test_only_a_handful_of_slots_are_asked_for(table):
    flags = {f"Has {thing}": ["yes", "no"] * 3 for thing in ("pool", "bar", "gym", "spa", "lift")}
    domain = table(flags | {"Area": ["north", "south", "east"] * 2, "Published": "010101"})
    assert len(domain.search) == 5
    assert "area" in domain.search
    assert "published" not in domain.search


def test_labels(table):
    headings = ["No_of_Votes", "avg_rating", "Weight (kg)", "Height (cm)", "Height (in)"]
    labels = [slot.label for slot in table(dict.fromkeys(headings, "23")).slots.values()]
    assert labels[1:] == [
        "number of votes",
        "average rating",
        "weight",
        "height (cm)",
        "height (in)",
    ]


def test_a_released_folder_takes_new_rows(tmp_path):
    released = Path(__file__).parents[2] / "stored" / "format-1"
    folder = shutil.copytree(released / "inns", tmp_path / "inns")
    refresh_catalogue([released / "inns.csv"], folder, ImportOptions())
    for file in ("domain.toml", "catalogue.jsonl"):
        assert (folder / file).read_bytes() == (released / "inns" / file).read_bytes()


def test_a_refresh_needs_every_joined_column(table, tmp_path):
    table({"Star1": ["Ann", "Bob"], "Star2": ["Bob", "Cy"]})
    (tmp_path / "a.csv").write_text("Name,Star1\nElm,Ann\n")
    with pytest.raises(InputError, match="unknown column 'Star2'"):
        refresh_catalogue([tmp_path / "a.csv"], tmp_path / "out", ImportOptions())


@pytest.mark.parametrize(
    ("factor", "unit"), [(0.45359237, "kg"), (2.54, "cm"), (160.934, "m"), (1.0, ""), (0.37, "")]
)
def test_numbers_that_are_round_in_imperial_units_are_metric(factor, unit):
    counts = {f"{number * factor:.4f}": 1 for number in range(7, 90, 3)}
    assert infer_type("size", counts).get("unit", "") == unit


def test_zeros_and_ones_under_a_heading_that_counts_are_numbers():
    assert infer_type("number_checked_bags", {"0": 5, "1": 3}) == {"type": "number"}
