"""Importing again never loses an edit and never leaves half a domain."""

import os

import pytest

from dialogue_core.domain_folder import load_domain
from dialogue_core.errors import InputError
from dialogue_core.importing.folder import import_folder, refresh_catalogue
from dialogue_core.importing.options import ImportOptions
from tests.dialogue_core.importing.tables import as_csv, contents, items


@pytest.fixture
def folder(tmp_path, hotels_csv):
    import_folder([hotels_csv], tmp_path / "hotels", "hotels", ImportOptions())
    return tmp_path / "hotels"


@pytest.fixture
def shorter(tmp_path, hotel_rows):
    path = tmp_path / "shorter.csv"
    path.write_text(as_csv(hotel_rows[:4]), encoding="utf-8")
    return [path]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_the_folder_loads_as_the_domain_that_was_imported(tmp_path, hotels_csv):
    _, domain = import_folder([hotels_csv], tmp_path / "a" / "b", 'odd "name"', ImportOptions())
    assert contents(load_domain(tmp_path / "a" / "b")) == contents(domain)


def test_an_unedited_folder_is_replaced_and_other_files_stay(folder, shorter):
    (folder / "notes.txt").write_text("mine")
    import_folder(shorter, folder, "hotels", ImportOptions())
    assert load_domain(folder).catalogue.size == 3
    assert files(folder).keys() == {"domain.toml", "catalogue.jsonl", ".import.json", "notes.txt"}


@pytest.mark.parametrize("file", ["domain.toml", "catalogue.jsonl", ".import.json"])
def test_an_edited_folder_is_never_overwritten(folder, shorter, file):
    edit(folder / file, '"', "'")
    before = files(folder)
    with pytest.raises(InputError, match="has been edited"):
        import_folder(shorter, folder, "hotels", ImportOptions())
    assert files(folder) == before


def test_a_full_disk_changes_nothing(folder, shorter, monkeypatch):
    def fail(descriptor):
        raise OSError("no space left")

    before = files(folder), sorted(folder.parent.iterdir())
    monkeypatch.setattr(os, "fsync", fail)
    for target in (folder, folder.parent / "new"):
        with pytest.raises(OSError, match="no space"):
            import_folder(shorter, target, "hotels", ImportOptions())
    assert (files(folder), sorted(folder.parent.iterdir())) == before


def test_a_refresh_follows_the_edited_description_and_keeps_it(folder, shorter):
    description = folder / "domain.toml"
    edit(description, '[slots.opened]\nrole = "filter"\ntype = "date"\n', "# No dates, please.\n")
    edit(description, '[slots.postcode]\nrole = "detail"', '[slots.postcode]\nrole = "filter"')
    edited = description.read_bytes()
    draft, _ = refresh_catalogue(shorter, folder, ImportOptions())

    domain = load_domain(folder)
    assert description.read_bytes() == edited
    assert domain.catalogue.size == 3
    assert "opened" not in items(domain)[0]
    assert draft.notes == ["To take the column 'Opened', add [slots.opened]."]
    with pytest.raises(InputError, match="--catalogue-only"):
        import_folder(shorter, folder, "hotels", ImportOptions())


def test_a_refresh_reads_cells_as_the_first_import_did(tmp_path):
    path, folder = tmp_path / "a.csv", tmp_path / "out"
    path.write_text('Name,Code,City,Tags\nElm,A1,"Reno, NV","a, b"\nOak,A2,none,"b, a"\n')
    options = ImportOptions(name_column="code", lists=["city"], single=["Tags"], missing=["none"])
    _, first = import_folder([path], folder, "out", options)
    assert items(refresh_catalogue([path], folder, ImportOptions())[1]) == items(first)


def test_a_refresh_refuses_an_edited_catalogue_and_a_table_that_lacks_a_slot(folder, shorter):
    edit(shorter[0], "Area", "Zone")
    before = files(folder)
    with pytest.raises(InputError, match="unknown column 'area'"):
        refresh_catalogue(shorter, folder, ImportOptions())
    assert files(folder) == before
    edit(folder / "catalogue.jsonl", "north", "east")
    with pytest.raises(InputError, match=r"catalogue\.jsonl has been edited"):
        refresh_catalogue(shorter, folder, ImportOptions())
