"""Files as people save them give the same domain as a clean one, or a message."""

import json
import sqlite3
import unicodedata
from contextlib import closing
from datetime import date, time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dialogue_core.errors import InputError
from dialogue_core.importing.draft import draft_domain, import_domain
from dialogue_core.importing.options import ImportOptions
from tests.dialogue_core.importing.tables import as_csv, as_xlsx, contents, items

SAVED_AS = {
    "semicolons": lambda rows: as_csv(rows, delimiter=";"),
    "tabs": lambda rows: as_csv(rows, delimiter="\t"),
    "separator hint": lambda rows: "sep=;\n" + as_csv(rows, delimiter=";"),
    "old Mac lines": lambda rows: as_csv(rows, lineterminator="\r"),
    "byte-order mark": lambda rows: as_csv(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: as_csv(rows).encode("utf-16"),
    "Windows-1252": lambda rows: as_csv(rows).encode("cp1252"),
    "decomposed accents": lambda rows: unicodedata.normalize("NFD", as_csv(rows)),
    "titles": lambda rows: as_csv([["Hotels, by area"], ["Exported", "today"], [], *rows]),
    "empty rows": lambda rows: as_csv([*rows[:3], [], [""] * 10, *rows[3:], []]),
    "empty columns": lambda rows: as_csv([["", *row, ""] for row in rows]),
    "stray spaces": lambda rows: as_csv([[f" {cell}\u00a0" for cell in row] for row in rows]),
    "repeated header": lambda rows: as_csv([*rows[:5], rows[0], *rows[5:]]),
    "footer": lambda rows: as_csv([*rows, ["Total", "", "", "31"], [], ["Prices may change"]]),
    "index column": lambda rows: as_csv([[n or "", *row] for n, row in enumerate(rows)]),
    "capital headings": lambda rows: as_csv([[cell.upper() for cell in rows[0]], *rows[1:]]),
    "mixed case": lambda rows: as_csv(rows).replace("north", "NORTH", 1),
    "mixed yes and no": lambda rows: as_csv(rows).replace("yes", "Y", 2).replace(",no,", ",0,", 1),
    "n/a": lambda rows: as_csv([[cell or "N/A" for cell in row] for row in rows]),
    "data frame numbers": lambda rows: as_csv(rows).replace(",3,", ",3.0,"),
}


@pytest.fixture
def clean(hotels_csv):
    return contents(import_domain([hotels_csv], "hotels"))


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_csv_reads_alike_however_it_was_saved(way, imported, hotel_rows, clean):
    assert contents(imported(SAVED_AS[way](hotel_rows))) == clean


def test_every_format_gives_the_same_domain(imported, hotel_rows, clean, tmp_path):
    headings, *rows = hotel_rows
    records = [dict(zip(headings, row, strict=True)) for row in rows]
    for record in records:
        record["Stars"] = int(record["Stars"])
        record["Languages"] = record["Languages"].split(", ")
        record["Parking"] = {"yes": True, "no": False}.get(record["Parking"])
    with closing(sqlite3.connect(tmp_path / "any name")) as database, database:
        database.execute(f'CREATE TABLE "our hotels" ({json.dumps(headings)[1:-1]})')
        database.executemany(f'INSERT INTO "our hotels" VALUES ({",".join("?" * 10)})', rows)

    assert contents(imported(json.dumps(records), "a.json")) == clean
    assert contents(imported(json.dumps({"n": 10, "data": {"all": records}}), "a.json")) == clean
    assert contents(imported("\n".join(map(json.dumps, records)), "a.jsonl")) == clean
    assert contents(imported(as_xlsx([["Hotels"], [], *hotel_rows]), "a.xlsx")) == clean
    assert contents(import_domain([tmp_path / "any name"], "hotels")) == clean


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    names=st.lists(st.from_regex(r'[A-Z][a-zéßñ£€™½,;|"0]{1,8}', fullmatch=True), min_size=2),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    delimiter=st.sampled_from(",;\t|"),
)
def test_names_survive_any_encoding_and_separator(imported, names, encoding, delimiter):
    rows = [["Café", "Area"], *([name, "north"] for name in names)]
    content = as_csv(rows, delimiter=delimiter).encode(encoding)
    assert imported(content, name_column="café", search=["area"]).catalogue.names == names


def test_another_encoding_can_be_named(imported):
    content = "name,area\nŁódź,north\nElm,south\n".encode("cp1250")
    assert imported(content, encoding="cp1250").catalogue.names == ["Łódź", "Elm"]


def test_a_spreadsheet_reads_as_it_is_shown(imported):
    def adjust(sheet):
        for column, shown in zip("EFGH", ["00000", "000-0000", '"£"#,##0.00', "0%"], strict=True):
            for cell in sheet[column]:
                cell.number_format = shown
        sheet.merge_cells("B2:B3")

    headings = [
        "Name",
        "Area",
        "Stars",
        "Pool",
        "Zip",
        "Phone",
        "Price",
        "Discount",
        "Opened",
        "Opens",
    ]
    rows = [
        ["Elm", "north", 1, True, 2134, 550100, 1200.5, 0.15, date(2020, 1, 2), time(9, 30)],
        ["Oak", None, 4, False, 90210, 5550101, 80, 0.07, date(2021, 3, 4), time(8)],
    ]
    first, second = items(imported(as_xlsx([headings, *rows], adjust), "a.xlsx"))
    assert list(first.values()) == [
        "Elm", "north", "1", "yes", "02134", "055-0100", "£1,200.50", "15%", "2020-01-02", "09:30",
    ]  # fmt: skip
    assert second["area"] == "north"


def test_one_of_several_sheets_must_be_chosen(imported, hotel_rows):
    def add_sheet(sheet):
        other = sheet.parent.create_sheet("Hostels")
        for row in hotel_rows[:4]:
            other.append(row)

    content = as_xlsx(hotel_rows, add_sheet)
    with pytest.raises(InputError, match="choose a sheet with --table: Sheet, Hostels"):
        imported(content, "a.xlsx")
    assert imported(content, "a.xlsx", table="hostels").catalogue.size == 3


def test_json_keeps_numbers_as_written_and_flattens_objects(imported):
    text = """[{"name": "Elm", "area": "north", "price": 9.50, "contact": {"phone": "007"}},
               {"Name": "Oak", "area": "south", "price": NaN}]"""
    assert items(imported(text, "a.json")) == [
        {"name": "Elm", "area": "north", "price": "9.50", "contact_phone": "007"},
        {"name": "Oak", "area": "south"},
    ]


def test_whatever_is_left_out_is_reported(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("Our list\nname,area,fax\nElm,north,\nOak,south,\n\nAsk for more\n")
    assert draft_domain([path], "hotels").notes == [
        "Row 1 is left out, as it is not part of the table: 'Our list'",
        "Row 6 is left out, as it is not part of the table: 'Ask for more'",
        "The empty column 'fax' is left out.",
    ]


def test_the_header_row_can_be_given(imported):
    text = "Shop,Main\nname,2024\nElm,yes\nOak,no\n"
    assert imported(text, header_row=2).search == ("item_2024",)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("a.csv", "", "needs a row of headings"),
        ("a.csv", "name\nElm\nOak\n", "only one column"),
        ("a.csv", "Elm,north\nOak,north\n", "row 1 should hold the headings, but 'north'"),
        ("a.csv", "name,area\nElm,north\nOak, The,south\n", "row 3 has 'south' in column 3"),
        ("a.csv", 'name,area\nElm,north\n"Oak,south\nAsh,east\n', "row 3 has an unclosed"),
        ("a.csv", "name,area\nElm,north\n\n,south\nAsh,east\n", "row 4 needs one name"),
        ("a.csv", "name,Area,area\nElm,a,b\n", "'Area' and 'area' would both"),
        ("a.csv", b"\x89PNG\0\0\0", "it is not CSV"),
        ("a.xlsx", "name,area", "not a readable spreadsheet"),
        ("a.db", b"SQLite format 3\0 cut short", "not a readable SQLite"),
        ("a.json", '[{"name": "Elm"},\n]', "line [12], column"),
        ("a.json", '[{"name": "Elm"}, 3]', "row 2 must be an object"),
        ("a.json", '{"a": [{"name": "x"}], "b": [{"name": "y"}]}', "--table: a, b"),
        ("a.json", '{"informable": 3}', "not a valid ontology"),
        ("a.jsonl", '{"name": "Elm"}\n\n{"name"\n', "line 3, column"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(imported, file, content, message):
    with pytest.raises(InputError, match=message):
        imported(content, file)


def test_a_missing_file_or_a_second_table_is_refused(tmp_path, hotels_csv):
    with pytest.raises(InputError, match=r"cannot read .*gone\.csv"):
        import_domain([tmp_path / "gone.csv"], "hotels")
    with pytest.raises(InputError, match="give one table"):
        import_domain([hotels_csv, hotels_csv], "hotels", ImportOptions())
