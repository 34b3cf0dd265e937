"""Each kind of spreadsheet reads as it is shown."""

import io
from datetime import date, time
from zipfile import ZipFile

import pytest
import xlwt

from dialogue_core.errors import InputError
from dialogue_core.importing.readers import xlsb
from tests.dialogue_core.importing.tables import as_xlsx, items

FORMATS = [
    (r"0\%", 15, "15%"),
    ('0"%"', 15, "15%"),
    ("0.0%", 0.155, "15.5%"),
    ('"R$" #,##0.00', 1200.5, "R$ 1,200.50"),
    ("[$HK$-C04]#,##0", 80, "HK$80"),
    (r"[$CHF-807]\ #,##0.00;[Red]\-0", 9, "CHF 9.00"),
    (r"#,##0.00\ [$€-407]", -3, "-3.00 €"),
    ('_("£"* #,##0.00_);_("£"* (#,##0.00);_("£"* "-"??_);_(@_)', 5, "£5.00"),
    ('"£"0', 19.99, "£19.99"),
    ('0.0 "kg"', 2, "2.0 kg"),
    ('"$"0,"k"', 45000, "$45,000"),
    ("00000", 2134, "02134"),
    ("#,##0.00", 1200.5, "1200.5"),
    ("0.00E+00", 1200, "1200"),
]
HEADINGS = ["Name", *(f"Fact {letter}" for letter in "abcdefghijklmn")]


def facts(domain):
    return [list(item.values())[1:] for item in items(domain)]


def test_xlsx_formats(imported):
    def adjust(sheet):
        for cell, (code, _, _) in zip(sheet[2][1:], FORMATS, strict=True):
            cell.number_format = code

    content = as_xlsx([HEADINGS, ["Elm", *(number for _, number, _ in FORMATS)]], adjust)
    assert facts(imported(content, "a.xlsx")) == [[shown for _, _, shown in FORMATS]]


def test_xls_formats_dates_and_merged_cells(imported):
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Hotels")
    moments = [("D/M/YY", date(2027, 1, 2), "2027-01-02"), ("h:mm", time(9, 30), "09:30")]
    for index, heading in enumerate([*HEADINGS, "On", "At", "Area"]):
        sheet.write(0, index, heading)
    for index, (code, value, _) in enumerate([*FORMATS, *moments], 1):
        sheet.write(1, index, value, xlwt.easyxf(num_format_str=code))
    sheet.write(1, 0, "Elm")
    sheet.write(2, 0, "Oak")
    sheet.write_merge(1, 2, 17, 17, "north")
    book.save(content)
    shown = [shown for _, _, shown in (*FORMATS, *moments)]
    assert facts(imported(content.getvalue(), "a.xls")) == [[*shown, "north"], ["north"]]


def test_cells_of_one_column_keep_their_own_currencies(imported):
    def adjust(sheet):
        sheet["B2"].number_format, sheet["B3"].number_format = '"£"0', '"€"0'

    content = as_xlsx([["Name", "Price"], ["Elm", 5], ["Oak", 6]], adjust)
    assert facts(imported(content, "a.xlsx")) == [["£5"], ["€6"]]


@pytest.mark.parametrize("far", ["Z1048576", "XFD1048576"])
def test_a_space_in_a_far_cell_costs_nothing(imported, monkeypatch, far):
    def adjust(sheet):
        sheet[far] = " "
        sheet.merge_cells("B2:B3")

    monkeypatch.delattr(xlsb, "read_values")  # It would make room for every cell up to that one.
    content = as_xlsx([["Name", "Area"], ["Elm", "north"], ["Oak"]], adjust)
    assert facts(imported(content, "a.xlsx")) == [["north"], ["north"]]


def as_ods(*rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        table = f'<table:table table:name="Hotels">{"".join(rows)}</table:table>'
        archive.writestr("content.xml", f"<office:body {spaces}>{table}</office:body>")
    return content.getvalue()


def row(*cells, repeats=1):
    cells = (text if text.startswith("<") else cell(text) for text in cells)
    tag = "table:table-row"
    return f'<{tag} table:number-rows-repeated="{repeats}">{"".join(cells)}</{tag}>'


def cell(text, kind="string", value="", more=""):
    key = f"{kind}-value" if kind in ("date", "time", "boolean") else "value"
    attributes = f'office:value-type="{kind}" office:{key}="{value}" {more}'
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def test_ods_formats_and_merged_cells(imported):
    shown = {
        cell("north", more='table:number-rows-spanned="2"'): "north",
        cell("15%", "float", 15): "15%",
        cell("16%", "percentage", 0.155): "15.5%",
        cell("R$ 1.200,50", "currency", 1200.5): "R$ 1,200.50",
        cell("", "currency", 9, 'office:currency="CHF"'): "CHF 9",
        cell("02134", "float", 2134): "02134",
        cell("4,5", "float", 4.5): "4.5",
        cell("02.01.27", "date", "2027-01-02"): "2027-01-02",
        cell("9:30", "time", "PT09H30M00S"): "09:30",
        cell("WAHR", "boolean", "true"): "yes",
        cell("sea<text:s/>view"): "sea view",
    }
    nothing = cell(" ", more='table:number-columns-repeated="16384"')
    content = as_ods(
        row(*HEADINGS[:12]),
        row("Elm", *shown, nothing),
        row("Oak", "<table:covered-table-cell/>"),
        row(nothing, repeats=1048573),
    )
    assert facts(imported(content, "a.ods")) == [list(shown.values()), ["north"]]


def test_a_small_ods_cannot_stand_for_a_huge_table(imported):
    with pytest.raises(InputError, match="over 2,000,000 rows"):
        imported(as_ods(row("Name", "Area"), row("Elm", "north", repeats=10**9)), "a.ods")


@pytest.mark.parametrize("file", ["a.xlsx", "a.xlsb", "a.xls", "a.ods"])
def test_a_damaged_spreadsheet_is_refused(imported, file):
    with pytest.raises(InputError, match="not a readable spreadsheet"):
        imported(as_ods("<cut"), file)
