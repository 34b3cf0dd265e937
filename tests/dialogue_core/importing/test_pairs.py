"""An ontology and its venues, as PyDial and DSTC publish them."""

import json

import pytest

from dialogue_core.errors import InputError
from dialogue_core.importing.draft import import_domain
from dialogue_core.importing.options import ImportOptions
from tests.dialogue_core.importing.tables import contents, items, roles

ONTOLOGY = {
    "type": "boat",
    "requestable": ["phone", "hull", "name", "sails", "motto"],
    "system_requestable": ["hull"],
    "informable": {"hull": ["wood", "steel", "dontcare"], "sails": ["0", "1"], "name": ["wren"]},
}
BOATS = [
    {"id": "7", "name": "tern", "hull": "wood, oak", "sails": "1", "phone": "not available"},
    {"id": "8", "name": "tern", "hull": "unknown", "sails": "", "phone": "007"},
]


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "rules.json").write_text(json.dumps(ONTOLOGY))
    (tmp_path / "boats.json").write_text(json.dumps(BOATS))
    return [tmp_path / "rules.json", tmp_path / "boats.json"]


def test_the_ontology_decides_and_values_stay_as_spelled(pair):
    domain = import_domain(pair, "fleet")
    assert list(roles(domain).items()) == [
        ("phone", "detail"), ("hull", "search"), ("name", "name"),
        ("sails", "filter"), ("motto", "detail"),
    ]  # fmt: skip
    assert domain.description.noun == "boat"
    assert domain.slots["hull"].values == ["wood", "steel"]
    assert domain.values("name") == ("wren", "tern")
    assert items(domain) == [
        {"name": "tern", "hull": "wood, oak", "sails": "1"},
        {"name": "tern", "hull": "unknown", "phone": "007"},
    ]
    assert contents(import_domain(pair[::-1], "fleet")) == contents(domain)


def test_flags_overrule_the_ontology(pair):
    domain = import_domain(
        pair, "fleet", ImportOptions(search=["sails"], detail=["id"], skip=["motto"])
    )
    assert (domain.search, domain.details) == (("hull", "sails"), ("phone", "id"))


def test_an_ontology_needs_its_own_venues(pair, hotels_csv):
    with pytest.raises(InputError, match="give one table"):
        import_domain(pair[:1], "fleet")
    with pytest.raises(InputError, match="does not fit the ontology: it lacks hull, name, sails"):
        import_domain([pair[0], hotels_csv], "fleet")


@pytest.mark.parametrize(
    ("ontology", "venues", "size", "slots", "search"),
    [
        ("pydial/CamRestaurants-rules.json", "pydial/CamRestaurants-dbase.db", 110, 9, 3),
        ("pydial/SFRestaurants-rules.json", "pydial/SFRestaurants-dbase.db", 271, 11, 6),
        ("pydial/Laptops11-rules.json", "pydial/Laptops11-dbase.db", 123, 21, 11),
        ("dstc/ontology_dstc2.json", "pydial/CamRestaurants-dbase.db", 110, 8, 3),
        ("dstc/ontology_dstc2.json", "fictitious-venues/venue_db_dstc2.json", 1130, 8, 3),
        ("dstc/ontology_dstc3.json", "dstc/dbase_dstc3.json", 158, 13, 8),
        ("dstc/ontology_dstc3.json", "fictitious-venues/venue_db_dstc3.json", 5000, 13, 8),
    ],
)
def test_the_public_pairs(data, ontology, venues, size, slots, search):
    domain = import_domain([data / venues, data / ontology], "public")
    assert (domain.catalogue.size, len(domain.slots), len(domain.search)) == (size, slots, search)
    published = json.loads((data / ontology).read_text())
    assert list(domain.slots) == published["requestable"]
    for slot in domain.search:
        assert list(domain.values(slot)) == published["informable"][slot]
