"""A file past a limit is refused with that limit, and an odd one within them imports."""

import json
import sqlite3
from contextlib import closing

import pytest

from dialogue_core.errors import InputError
from dialogue_core.importing.draft import import_domain
from dialogue_core.importing.folder import import_folder
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers import workbook
from tests.dialogue_core.importing.tables import as_xlsx, items

REFUSED = {
    "lists too deep to parse": ("a.json", "[" * 100_000, "nested over 32"),
    "deep lists": ("a.json", '[{"name":' + "[" * 40 + "]" * 40 + "}]", "nested over 32"),
    "deep objects": ("a.jsonl", '{"a":' * 40 + "1" + "}" * 40, "nested over 32"),
    "a key a row": ("a.json", json.dumps([{f"k{n}": 1} for n in range(600)]), "500 different keys"),
    "lines as JSON": ("a.json", '{"name": "Elm"}\n{"name": "Oak"}', r"line 2.*\.jsonl"),
    "no keys": ("a.json", "[{}]", "items are empty"),
    "columns": ("a.csv", "a," * 501 + "\n" + "b," * 501, "over 500 columns"),
    "rows": ("a.csv", "a,b\n" * 2_000_002, "over 2,000,000 rows"),
    "a long name": ("a.csv", f"name,area\n{'x' * 1001},north", "row 2 .* at most 1,000 characters"),
    "a long heading": ("a.csv", f"name,{'x' * 1001}\nElm,north", "has over 1,000 characters"),
    "a long cell": ("a.csv", f"name,note\nElm,{'x' * 100_001}", "row 2 has a cell of over 100,000"),
    "a huge cell": ("a.csv", f'name,note\nElm,"{"x" * 200_000}"', "row 2 has a cell of over"),
    "a huge name": ("a.json", json.dumps([{"name": "x" * 200_000}]), "row 1 has a cell of over"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_past_a_limit(imported, case):
    file, content, message = REFUSED[case]
    with pytest.raises(InputError, match=message):
        imported(content, file)


def test_a_huge_file_is_not_read(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(3 * 10**9)
    with pytest.raises(InputError, match="is over 250 MB"):
        import_domain([tmp_path / "a.csv"], "hotels")


def test_a_workbook_is_measured_unpacked(imported, hotel_rows, monkeypatch):
    monkeypatch.setattr(workbook, "LARGEST_UNPACKED", 10_000)
    with pytest.raises(InputError, match="unpacks to over"):
        imported(as_xlsx(hotel_rows), "a.xlsx")


def test_an_endless_view_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.execute(
            "CREATE VIEW v AS WITH t(name) AS (SELECT 1 UNION ALL SELECT 1 FROM t) SELECT * FROM t"
        )
    with pytest.raises(InputError, match="over 2,000,000 rows"):
        import_domain([tmp_path / "a.db"], "hotels")


def test_half_an_emoji_is_replaced(tmp_path):
    (tmp_path / "a.json").write_text(r'[{"name": "Elm \ud83d", "area \ud83d": "north"}]')
    _, domain = import_folder([tmp_path / "a.json"], tmp_path / "out", "out", ImportOptions())
    assert items(domain) == [{"name": "Elm \ufffd", "area": "north"}]


@pytest.mark.parametrize("cell", ['"Best" in town', '"""Best"" in town"'])
def test_a_tsv_may_or_may_not_quote_its_cells(imported, cell):
    domain = imported(f"name\tmotto\nElm\t{cell}\nOak\tFine, really\n", "a.tsv")
    assert items(domain)[0]["motto"] == '"Best" in town'


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("a.csv", "```csv\nname,area\nElm,north\n```\n"),
        ("a.csv", "Here it is:\n```\nname,area\nElm,north\n```\nEnjoy!\n"),
        ("a.md", "| name | area |\n|:---|---|\n| Elm | north |\n"),
        ("a.json", '```json\n[{"name": "Elm", "area": "north"}]\n```\n'),
    ],
)
def test_markdown_is_no_item(imported, file, content):
    assert items(imported(content, file)) == [{"name": "Elm", "area": "north"}]
