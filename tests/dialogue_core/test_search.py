"""Conditions and orders, against a scan of the rows."""

import operator
import re
from random import Random

import pytest

from dialogue_core.act_reader import ActReader
from dialogue_core.catalogue.identity import find_again, identify
from dialogue_core.errors import InputError
from dialogue_core.notation import to_json, to_short
from dialogue_core.query import Condition, Query, conditions_in
from dialogue_core.truth import is_true
from simulator_client.invented import invent_domain
from simulator_client.users.shopping_goals import ShoppingGoalMaker
from tests.shopping import HOTELS, ROWS, hotels

COMPARISONS = {
    "at-most": operator.le, "below": operator.lt, "at-least": operator.ge, "above": operator.gt
}  # fmt: skip


def span(slot, text):
    """Read without the product's scales. ISO dates and times sort as they are written."""
    numbers = [text] if slot.type != "number" else list(map(float, text.split("-")))
    return numbers[0], numbers[-1]


def meets(domain, item, condition):
    slot, kind, values = domain.slots[condition.slot], condition.kind, condition.values
    cell = item.get(condition.slot, [])
    cell = [cell] if isinstance(cell, str) else cell
    if kind in ("contains", "lacks"):
        return (values[0] in re.findall(r"\w+", " ".join(cell).lower())) == (kind == "contains")
    if kind in COMPARISONS:
        takes_high_end = (kind in ("at-most", "below")) != slot.flexible
        limit = span(slot, values[0])[0]
        return any(COMPARISONS[kind](span(slot, text)[takes_high_end], limit) for text in cell)

    def has(value):
        if slot.type == "text" or span(slot, value)[0] != span(slot, value)[1]:
            return value in cell
        return any(span(slot, t)[0] <= span(slot, value)[0] <= span(slot, t)[1] for t in cell)

    return any(map(has, values)) != (kind == "deny")


def scan(domain, query):
    """The matching rows, best first, each with what it is sorted by."""
    items = map(domain.catalogue.item, range(domain.catalogue.size))
    found = [
        (row, item)
        for row, item in enumerate(items)
        if all(meets(domain, item, condition) for condition in query.conditions)
    ]
    if not query.order:
        return [(row, None) for row, _ in found]
    slot, highest = query.order.slot, query.order.kind == "highest"
    ranked = [(r, span(domain.slots[slot], i[slot])[highest]) for r, i in found if slot in i]
    ranked.sort(key=operator.itemgetter(1), reverse=highest)
    return ranked + [(row, None) for row, item in found if slot not in item]


def random_queries(domain, random, count):
    """Parts of two goals, so that many match nothing."""
    goals = ShoppingGoalMaker(domain, 3)
    for _ in range(count):
        first, second = (list(goals.draw(random).query) for _ in range(2))
        taken = {wish.slot for wish in first}
        yield Query.of([w for w in second[: random.randrange(2)] if w.slot not in taken] + first)


@pytest.mark.parametrize("seed", range(25))
def test_every_search_agrees_with_a_scan(seed):
    random = Random(seed)
    domain = invent_domain(random, measures=4)
    catalogue = domain.catalogue
    for query in random_queries(domain, random, 15):
        rows, expected = catalogue.matching(query.conditions), [r for r, _ in scan(domain, query)]
        assert list(catalogue.each(rows, query.order)) == expected
        if expected:
            position = random.randrange(len(expected))
            later = catalogue.after(rows, expected[position], query.order)
            assert list(catalogue.each(later, query.order)) == expected[position + 1 :]


@pytest.mark.parametrize(
    ("acts", "phones"),
    [
        ("inform(area=beach) inform(area=hills)", "4 5 6"),
        ("require(amenities=pool) require(amenities=gym)", "1 5"),
        ("deny(area=centre) deny(area=beach)", "6 -"),
        ("at-most(price=85)", "3 4 6"),
        ("below(price=£85)", "3 6"),
        ("above(stars=3) lowest(price)", "5 1"),
        ("at-most(stars=2) highest(price)", "3 6 -"),
        ("inform(price=55.0)", "3"),
        ("inform(guests=7)", "3 -"),
        ("at-least(guests=5) at-most(price=100)", "3 4"),
        ("at-least(opens=2027-03-04) below(opens=2027-04-01)", "2 6"),
        ("contains(review=QUIET)", "2 3"),
        ("contains(review=quiet cafe)", "2"),
        ("contains(review=sea view|grand)", "1 4"),
        ("contains(name=inn) lacks(name=wren)", "4"),
        ("contains(review=rooms a)", ""),
    ],
)
def test_searches(acts, phones):
    catalogue, query = HOTELS.catalogue, Query.of(conditions_in(ActReader(HOTELS).user_acts(acts)))
    rows = catalogue.each(catalogue.matching(query.conditions), query.order)
    assert " ".join(catalogue.item(row).get("phone", "-")[-1] for row in rows) == phones


def test_quantiles():
    prices, everything = HOTELS.catalogue.sorted("price").lows, HOTELS.catalogue.everything
    assert [prices.quantile(everything, share) for share in (0, 0.4, 1)] == [48, 85, 260]
    assert (
        prices.quantile(HOTELS.catalogue.meeting(Condition("inform", "name", ("Yurt",))), 0) is None
    )


@pytest.mark.parametrize(
    ("acts", "cause"),
    [
        ("at-most(price=plenty)", "must be a number, in £"),
        ("above(opens=4 March)", "a date like 2027-03-04"),
        ("lowest(price=1)", r"lowest\(price\)"),
        ("at-most(price)", "needs a value"),
        ("pick(position=0)", "whole number"),
        ("pick()", "whole number"),
        ("list(count=few)", "whole number"),
        ("contains(name=!)", "a letter or a digit"),
        ("count(area=north)", "takes no slots"),
    ],
)
def test_a_malformed_act_is_refused(acts, cause):
    with pytest.raises(InputError, match=cause):
        ActReader(HOTELS).user_acts(acts)


def test_the_new_acts_are_written_as_they_are_read():
    written = "lowest(price) drop.at-most(price=90) pick(position=-1) list(count=4) options()"
    acts = ActReader(HOTELS).user_acts(written)
    assert to_short(acts) == written
    assert ActReader(HOTELS).user_acts(to_json(acts)) == acts


@pytest.mark.parametrize(
    ("acts", "true"),
    [
        ("canthelp.below(price=48)", True),
        ("canthelp.at-most(price=48)", False),
        ("canthelp(area=beach, area=hills) canthelp.at-least(stars=5)", True),
        ("canthelp(area=beach, area=centre) canthelp.at-least(stars=5)", False),
        ("impl-conf(area=beach) matches(count=2)", True),
        ("impl-conf.deny(area=beach) matches(count=2)", False),
        ("item(name=Lido) item.inform(price=160) item(name=Bunks) item.inform(price=55)", True),
        ("item(name=Lido) item.inform(price=160) item(name=Bunks) item.inform(price=160)", False),
        ("canthelp.below(price=40) closest(name=Bunks) closest.inform(price=48)", False),
        ("offer(name=Lido) unmet.at-most(price=100)", True),
        ("offer(name=Lido) unmet.at-most(price=200)", False),
        ("available(area=beach) available.at-least(price=48)", True),
        ("available(area=moon)", False),
    ],
)
def test_truth(acts, true):
    assert is_true(HOTELS.catalogue, ActReader(HOTELS).system_acts(acts)) is true


def test_an_item_is_found_among_its_namesakes_after_a_new_import():
    in_the_hills = identify(HOTELS.catalogue, 5)
    repriced = [(*row[:4], row[4] and str(int(row[4]) + 7), *row[5:]) for row in reversed(ROWS)]
    catalogue = hotels(repriced).catalogue
    assert catalogue.item(find_again(catalogue, "Wren Inn", in_the_hills).row)["area"] == "hills"
    assert find_again(hotels(ROWS[:1]).catalogue, "Wren Inn", in_the_hills).row == -1
