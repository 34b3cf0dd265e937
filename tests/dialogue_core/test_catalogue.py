from random import Random

import pytest

from dialogue_core.truth import is_true
from simulator_client.invented import invent_domain
from tests.talking import CAFES, system


def rows(**constraints):
    catalogue = CAFES.catalogue
    return list(catalogue.each(catalogue.having_all(constraints.items())))


def test_a_list_matches_any_of_its_values():
    assert rows(food="soup") == [1, 2]


def test_a_missing_fact_meets_only_dontcare():
    assert rows(food="pies", area="dontcare") == [3, 4]
    assert rows(food="pies", area="south") == [3]


def test_an_unknown_value_matches_nothing():
    assert rows(food="tapas") == []


def test_a_name_finds_all_its_rows():
    assert rows(name="Ash") == [0, 3]


def test_an_item_has_lists_as_lists_and_no_missing_facts():
    item = {"name": "Birch", "area": "north", "food": ["cake", "soup"], "price": "high"}
    assert CAFES.catalogue.item(1) == item


@pytest.mark.parametrize("seed", range(20))
def test_the_index_agrees_with_a_scan(seed):
    random = Random(seed)
    domain = invent_domain(random)
    catalogue = domain.catalogue
    for _ in range(30):
        slots = random.sample(domain.search, random.randint(1, min(2, len(domain.search))))
        wanted = [(slot, random.choice([*domain.values(slot), "dontcare"])) for slot in slots]
        scanned = [
            row
            for row in range(catalogue.size)
            if all(value in (*catalogue.columns[slot][row], "dontcare") for slot, value in wanted)
        ]
        assert list(catalogue.each(catalogue.having_all(wanted))) == scanned


@pytest.mark.parametrize(
    ("acts", "true"),
    [
        ("request(area) impl-conf(food=tapas)", True),
        ("offer(name=Ash) inform(area=south) inform(phone=04)", True),
        ("offer(name=Ash) inform(area=south) inform(phone=01)", False),
        ("offer(name=Birch) inform(food=cake) inform(food=soup)", True),
        ("offer(name=Oak)", False),
        ("inform(phone=01)", False),
        ("offer(name=Birch) canthelp.missing_slot_value(phone, name=Birch)", True),
        ("offer(name=Cedar) canthelp.missing_slot_value(phone, name=Cedar)", False),
        ("canthelp(area=north, food=pies)", True),
        ("canthelp(food=pies)", False),
        ("canthelp()", False),
        ("canthelp(food=soup) canthelp.exception(name=Birch) canthelp.exception(name=Cedar)", True),
        ("canthelp(food=soup) canthelp.exception(name=Birch)", False),
        ("canthelp(area=west) canthelp.exception(name=Birch)", False),
    ],
)
def test_truth(acts, true):
    assert is_true(CAFES.catalogue, system(acts)) is true
