"""Which column names an item, which are searched by, and how flags overrule that."""

import pytest

from dialogue_core.errors import InputError
from dialogue_core.importing.draft import import_domain
from dialogue_core.importing.guessing.naming import guess_noun
from tests.dialogue_core.importing.tables import as_csv, items, roles


@pytest.fixture
def column(imported):
    """Import these cells beside a name and an area, as the slot that follows those two."""

    def run(heading, cells, **options):
        rows = [[f"Item {n}", ("north", "south")[n % 2], cell] for n, cell in enumerate(cells)]
        domain = imported(as_csv([["name", "area", heading], *rows]), **options)
        slot = list(domain.slots)[2]
        return domain.slots[slot].role, [item.get(slot) for item in items(domain)]

    return run


def test_a_small_hotel_sheet(hotels_csv):
    domain = import_domain([hotels_csv], "hotels")
    assert domain.description.noun == "hotel"
    assert domain.slots["name"].label == "hotel name"
    assert domain.slots["type"].phrase == "{value}"
    assert domain.search == ("type", "area", "stars", "parking", "languages")
    assert domain.details == ("phone", "postcode")
    assert items(domain)[0] == {
        "name": "The Anchor", "type": "guesthouse", "area": "north", "stars": "3",
        "parking": "yes", "languages": ["English", "French"], "price_per_night": "85.50",
        "phone": "01632 960001", "postcode": "01234", "opened": "2001-03-14",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("heading", "cells", "role"),
    [
        ("Rating", ["1", "5", "3", "3", "4"], "search"),
        ("Rating", ["4.1", "4.7", "4.1", "3.9"] * 9, "filter"),
        ("Stars", ["2", "3", "4"], "search"),
        ("Memory", ["8 GB", "16 GB", "32 GB"] * 3, "search"),
        ("Rooms", ["12", "40", "12", "85", "7"], "filter"),
        ("Price", ["10", "20"] * 5, "filter"),
        ("Price", ["from 10 a night", "from 20 a night"] * 5, "filter"),
        ("Price", ["cheap", "dear"] * 5, "search"),
        ("Price", ["£", "££", "£££", "£"], "search"),
        ("Per night", ["£10", "£20"] * 5, "filter"),
        ("Stock", ["0", "3", "3", "1"], "filter"),
        ("In stock", ["0", "1", "1"], "search"),
        ("Postcode", ["QB1", "QB2"] * 5, "detail"),
        ("Has phone?", ["yes", "no"], "search"),
        ("Phone type", ["flip", "smart"], "search"),
        ("Home", ["www.example.com", "www.example.org"] * 2, "detail"),
        ("Pitch", ["it is a fine and quiet place", "you will want to come back"] * 2, "detail"),
        ("Owner", ["Ann", "Bob", "Cy", "Di"], "filter"),
        ("Currency", ["EUR"] * 4, "filter"),
        ("Grade", ["A", "B"] * 4, "filter"),
        ("Shedding", ["0.2", "0.6"] * 4, "filter"),
        ("Language code", ["eng", "fre"] * 4, "filter"),
        ("Maker id", ["7", "8"] * 4, "detail"),
        ("Sauna", ["x", "", "", "x"], "filter"),
        ("Seller", [f"Seller {n % 600}" for n in range(1800)], "filter"),
    ],
)
def test_the_role_of_a_column(column, heading, cells, role):
    assert column(heading, cells)[0] == role


@pytest.mark.parametrize(
    ("heading", "cells", "first"),
    [
        ("Speaks", ["Urdu, Welsh", "Welsh", "Welsh, Urdu"], ["Urdu", "Welsh"]),
        ("Languages", ["Urdu, Welsh", "Urdu, Thai", "Urdu, Thai"], ["Urdu", "Welsh"]),
        ("Speaks", ["Urdu/Welsh", "Welsh", "Urdu", "n/a"], ["Urdu", "Welsh"]),
        ("Speaks", ["Urdu\nWelsh", "Welsh"], ["Urdu", "Welsh"]),
        ("Speaks", ["['Urdu', 'Welsh']", '["Welsh"]', "[]"], ["Urdu", "Welsh"]),
        ("Aisle", ["Home, Garden; Toys", "Toys", "Home, Garden"], ["Home, Garden", "Toys"]),
        ("City", ["Austin, TX", "Dallas, TX", "Reno, NV"], "Austin, TX"),
        ("Open", ["24/7", "weekdays", "24/7", "weekdays"], "24/7"),
        ("Visitors", ["1,200", "1,300", "200"], "1,200"),
        ("Opening hours", ["Mon 9-5; Sat 9-1", "Mon 9-5"], "Mon 9-5; Sat 9-1"),
    ],
)
def test_lists_are_split_and_other_cells_are_not(column, heading, cells, first):
    assert column(heading, cells)[1][0] == first


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["Yes", "No", "YES", "Yes"], ["Yes", "No", "Yes", "Yes"]),
        (["Y", "TRUE", "0", "no", "-"], ["yes", "yes", "no", "no", None]),
        (["✓", "x", "✓"], ["yes", "no", "yes"]),
        (["y", "yes", "N", "on request"], ["yes", "yes", "no", "on request"]),
        (["inn.", "Inn", "Inn", "none", "NA"], ["Inn", "Inn", "Inn", "none", None]),
        (["NA", "EU", "NA"], ["NA", "EU", "NA"]),
    ],
)
def test_a_value_gets_one_spelling(column, cells, values):
    assert column("Extra", cells)[1] == values


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("SKU,Brand name,Product name,Type\nA1,Acme,Kettle,k\nA2,Acme,Pan,p", "Kettle"),
        ("Manager name,Hotel,Area\nAnn,Elm,n\nBob,Oak,s", "Elm"),
        ("ID,Practice,Doctor,Area\n1,Elm,Ann,n\n2,Oak,Bob,s", "Elm"),
        ("Title,Name,Area\nDr,Ann,n\nMr,Bob,s", "Ann"),
        ("Colour,SKU\nred,A1\nblue,A2", "A1"),
    ],
)
def test_the_naming_column(imported, text, first):
    assert imported(text).catalogue.names[0] == first


def test_a_person_has_both_names(imported):
    text = "First name,Last name,Area\nAnn,Lee,n\nBob,Ray,s"
    assert imported(text).catalogue.names == ["Ann Lee", "Bob Ray"]
    assert imported(text, name_column="last name").catalogue.names == ["Lee", "Ray"]


def test_headings_become_slots_and_labels(imported):
    domain = imported(
        "Name,Code,Count,Free WiFi?,Size (m²)\nElm,A,1,yes,20\n",
        name_column="Code",
        search=["Free WiFi?"],
    )
    assert {name: slot.label for name, slot in domain.slots.items()} == {
        "name": "code", "other_name": "name", "item_count": "count",
        "free_wifi": "free WiFi", "size_m2": "size",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("name", "noun"),
    [("my-clinics", "clinic"), ("libraries", "library"), ("watches", "watch"), ("campus", "")],
)
def test_the_noun_comes_from_a_plural_name(name, noun):
    assert guess_noun([name]) == noun


def test_flags_overrule_the_guesses(imported, hotels_csv):
    domain = imported(
        hotels_csv.read_bytes(),
        noun="stay",
        search=["Postcode"],
        filter=["stars,parking"],
        detail=["type"],
        skip=["Price per night", "opened", "phone"],
        single=["languages"],
        missing=["north"],
    )
    assert roles(domain) == {
        "name": "name", "type": "detail", "area": "search", "stars": "filter",
        "parking": "filter", "languages": "search", "postcode": "search",
    }  # fmt: skip
    assert domain.description.noun == "stay"
    assert items(domain)[0]["languages"] == "English, French"
    assert "area" not in items(domain)[0]


def test_a_list_can_be_demanded(column):
    assert column("City", ["Austin, TX", "Reno, NV"], lists=["city"])[1][0] == ["Austin", "TX"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"search": ["aera"]}, "unknown column 'aera'; nearest known: area"),
        ({"search": ["area"], "skip": ["Area"]}, "'Area' is given two roles"),
        ({"delimiter": "::"}, "one character"),
        ({"encoding": "klingon"}, "unknown encoding"),
    ],
)
def test_a_bad_flag_is_refused(imported, hotels_csv, options, message):
    with pytest.raises(InputError, match=message):
        imported(hotels_csv.read_bytes(), **options)
