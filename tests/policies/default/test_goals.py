"""Wishes beyond one value a slot, from the acts to the reply."""

from random import Random

import msgspec
import pytest

from askback import Assistant
from dialogue_core.description import Description, Slot
from dialogue_core.domain import Domain
from dialogue_core.notation import to_short
from dialogue_core.query import acts_about
from policies.default.revisions import MAX_CONDITIONS
from simulator_client.invented import invent_domain
from tests.dialogue_core.test_search import random_queries, scan
from tests.shopping import HOTELS, Shopping, has, kinds


@pytest.fixture(params=["default", "default@1", "eager"])
def shop(request):
    return Shopping(policy=request.param)


def wishes(reply):
    query = reply.matches.query
    return {wish.text for wish in (*query.conditions, query.order) if wish}


@pytest.mark.parametrize("seed", range(12))
def test_with_the_right_acts_the_reply_agrees_with_a_scan(seed):
    random = Random(seed)
    domain = invent_domain(random, measures=3)
    for query in random_queries(domain, random, 8):
        turns = {}
        for wish in query:  # A slot's wishes come together, and the slots one turn at a time.
            turns.setdefault(wish.slot, []).append(wish)
        reply = Shopping(domain)(*(to_short(acts_about("", said)) for said in turns.values()))
        found = scan(domain, query)
        assert reply.matches.count == len(found)
        if found:
            best = [domain.catalogue.item(row) for row, key in found if key == found[0][1]]
            assert "offer" in kinds(reply)
            assert reply.item in best
        else:
            assert any(kind.startswith("canthelp") for kind in kinds(reply))


@pytest.mark.parametrize(
    ("turns", "standing"),
    [
        (["inform(area=beach)", "inform(area=hills)"], {"area: hills"}),
        (["inform(area=beach)", "allow(area=hills)"], {"area: beach or hills"}),
        (["inform(area=beach) inform(area=hills)", "drop(area=beach)"], {"area: hills"}),
        (["inform(area=beach)", "deny(area=beach)"], {"area: not beach"}),
        (["deny(area=beach)", "deny(area=hills)"], {"area: not beach", "area: not hills"}),
        (["deny(area=beach)", "inform(area=beach)"], {"area: beach"}),
        (["deny(area=beach)", "allow(area=beach)"], set()),
        (["at-least(stars=4)", "allow(stars=3)"], {"stars: at least 3"}),
        (["at-least(stars=3)", "allow(stars=4)"], {"stars: at least 3"}),
        (["require(amenities=gym)", "allow(amenities=pool)"], {"amenities: gym or pool"}),
        (["below(price=50)", "low(price)"], {"price per night: under £50", "cheapest first"}),
        (["below(price=90) inform(name=Palace)", "lower(price)"], {"price per night: under £90"}),
        (["low(price)", "higher(price)"], {"price per night: over £48"}),
        (["inform(area=centre)", "confirm(stars=4)", "reqalts()"], {"area: centre"}),
        (["deny(area=beach)", "inform(area=dontcare)"], set()),
        (["inform(area=dontcare) deny(area=beach)"], {"area: not beach"}),
        (["below(price=90)", "at-most(price=200)"], {"price per night: at most £200"}),
        (["below(price=90) at-most(price=200)"], {"price per night: under £90"}),
        (["below(price=90)", "above(price=100)"], {"price per night: over £100"}),
        (["below(price=90)", "above(price=50)"],
         {"price per night: under £90", "price per night: over £50"}),
        (["below(price=90) lowest(price)", "inform(price=dontcare)"], set()),
        (["below(price=90) lowest(price)", "drop.below(price=90)"], {"cheapest first"}),
        (["inform(stars=3)", "at-least(stars=4)"], {"stars: at least 4"}),
        (["at-least(stars=4)", "inform(stars=3)"], {"stars: 3"}),
        (["lowest(price)", "highest(stars)"], {"most stars first"}),
        (["require(amenities=pool)", "require(amenities=gym)"],
         {"amenities: pool", "amenities: gym"}),
        (["require(amenities=pool)", "deny(amenities=pool)"], {"amenities: not pool"}),
        (["contains(name=inn)", "lacks(name=inn)"], {'name: without "inn"'}),
        (["low(price)", "highest(price)"], {"most expensive first"}),
        (["low(price)", "drop.lowest(price)"], set()),
    ],
)  # fmt: skip
def test_a_later_wish_replaces_loosens_or_adds(shop, turns, standing):
    assert wishes(shop(*turns, "hello()")) == standing


def test_an_exclusion_lasts(shop):
    shop("deny(area=centre)")
    for said in ("request(phone)", "thankyou()", "at-least(stars=3)", "reqalts()", "ack()") * 3:
        assert shop(said).item["area"] == "beach"


def test_not_minding_in_answer_to_a_question_leaves_an_exclusion_alone(shop):
    shop("deny(area=centre)")
    said = {"nbest": [{"acts": "inform(area=dontcare)"}], "system_acts": "request(area)"}
    assert wishes(shop.conversation.explain_turn(**said)) == {"area: not centre"}


def test_an_offer_states_what_it_was_chosen_for(shop):
    reply = shop("inform(area=centre) below(price=100) highest(stars)")
    assert has(reply, "impl-conf.below(price=100) impl-conf.highest(stars) inform(price=92)")
    assert "under £100 per night, most stars first" in reply.text
    assert "£92" in reply.text


def test_cheap_means_the_cheapest_third_of_what_matches_and_says_so(shop):
    reply = shop("low(price) inform(area=centre)")
    assert (reply.item["name"], wishes(reply)) == (
        "Bunks",
        {"area: centre", "price per night: at most £55", "cheapest first"},
    )
    assert "at most £55" in reply.text
    assert shop("inform(area=beach)").item["name"] == "Dune Inn"


def test_too_expensive_means_less_than_this_one(shop):
    reply = shop("inform(name=Lido)", "lower(price)")
    assert has(reply, "impl-conf.below(price=160)")
    assert int(reply.item["price"]) < 160


def test_a_refusal_blames_the_wish_and_names_the_closest(shop):
    reply = shop("inform(area=centre) below(price=50) deny(stars=5)")
    assert has(reply, "canthelp(area=centre) canthelp.below(price=50) closest.inform(price=55)")
    assert "canthelp.deny" not in kinds(reply)
    assert reply.text.endswith("The closest is Bunks (£55 per night).")
    taken = shop("affirm()")
    assert has(taken, "offer(name=Bunks) unmet.below(price=50)")


def test_an_item_that_fails_a_wish_is_said_to(shop):
    reply = shop("below(price=100)", "inform(name=Palace)")
    assert has(reply, "offer(name=Palace) unmet.below(price=100)")
    assert "you asked for a hotel for under £100" in reply.text


def test_a_missing_fact_is_owned_up_to(shop):
    reply = shop("deny(area=centre) deny(area=beach) deny(area=hills)")
    assert "I don't know the area of Yurt" in reply.text


def test_a_bound_can_be_asked_about(shop):
    reply = shop("inform(name=Palace)", "confirm.below(price=100)")
    assert reply.text.startswith("No.")
    assert (has(reply, "inform(price=260)"), wishes(reply)) == (True, set())


@pytest.mark.parametrize("wish", ["lowest(area)", "at-most(review=good)", "low(phone)"])
def test_what_cannot_be_applied_is_named_once(shop, wish):
    reply = shop.say(f"inform(area=beach) {wish}")
    assert reply.ignored == [wish]
    assert reply.text.startswith("I can't search by")
    assert shop.say("repeat()").ignored == []


def test_conditions_past_the_limit_are_owned_up_to_and_the_state_stays_small(shop):
    sizes = []
    for number in range(3 * MAX_CONDITIONS):
        reply = shop.say(f"lacks(review=word{number:03})")
        assert bool(reply.ignored) == (number >= MAX_CONDITIONS)
        sizes.append(len(msgspec.msgpack.encode(shop.conversation.state)))
    assert sizes[-1] < 1.1 * sizes[MAX_CONDITIONS]


@pytest.mark.parametrize("policy", ["handcrafted", "rules"])
@pytest.mark.parametrize(
    ("said", "ignored"),
    [
        ("at-most(price=100) inform(area=beach)", ["at-most(price=100)"]),
        ("inform(area=beach) inform(area=hills)", ["inform(area=beach)"]),
        ("inform(amenities=pool)", ["inform(amenities=pool)"]),
        ("deny(area=beach)", ["deny(area=beach)"]),
        ("deny(area=beach) inform(area=hills)", []),
        ("list() drop.lowest(price)", ["list()", "drop.lowest(price)"]),
    ],
)
def test_the_baselines_say_when_they_pass_over_a_wish(policy, said, ignored):
    reply = Shopping(policy=policy).say(said)
    assert reply.ignored == ignored
    assert ("I can't" in reply.text) == bool(ignored)


def test_what_was_typed_is_named_in_the_users_own_words():
    reply = Assistant(HOTELS, "handcrafted").start().turn(text="At the beach, with a Pool please")
    assert reply.ignored == ["with a Pool"]


@pytest.mark.parametrize("policy", ["default", "eager", "handcrafted", "rules"])
def test_every_policy_starts_afresh(policy):
    for ending in ("restart()", "bye()"):
        shop = Shopping(policy=policy)
        shop("inform(area=beach) inform(stars=4)", ending)
        assert shop.say("inform(stars=2)").matches.constraints == {"stars": "2"}


def test_a_question_after_a_goodbye_is_about_the_same_item(shop):
    assert has(shop("inform(name=Lido)", "bye()", "request(phone)"), "inform(phone=05)")


@pytest.mark.parametrize("more", ["reqalts()", "confirm(area=hills)", "list()"])
def test_a_no_with_something_more_is_no_goodbye(shop, more):
    shop("inform(area=beach)")
    said = {"nbest": [{"acts": f"negate() thankyou() {more}"}], "system_acts": "reqmore()"}
    assert not shop.conversation.turn(**said).done


def test_rival_numbers_share_one_belief():
    nbest = [
        {"acts": "at-most(price=15)", "score": 0.5},
        {"acts": "at-most(price=50)", "score": 0.4},
    ]
    belief = Assistant(HOTELS).start().explain_turn(nbest=nbest).belief.conditions
    assert belief.keys() == {"at-most(price=15)", "at-most(price=50)"}
    assert 0.5 < sum(belief.values()) <= 1


@pytest.mark.parametrize("policy", ["default", "default@1", "eager", "handcrafted", "rules"])
def test_a_table_of_only_names_and_prices(policy):
    slots = {"name": Slot("name"), "price": Slot("filter", "number")}
    items = [{"name": "Cap", "price": "9"}, {"name": "Hat", "price": "4"}]
    shop = Shopping(Domain(Description(2, "hats", slots), items), policy)
    assert all(shop.say(said).text for said in ("hello()", "help()", "options()", "reqalts()"))
    reply = shop("lowest(price)")
    assert reply.ignored or reply.item["name"] == "Hat"


def test_a_no_to_the_closest_item_is_accepted(shop):
    shop("below(price=40)")
    assert kinds(shop.say("negate()")) == ["reqmore"]
    assert "offer" not in kinds(shop.say("negate()"))


@pytest.mark.parametrize(
    ("said", "closest"),
    [("inform(price=90)", "Wren Inn"), ("inform(area=beach) inform(stars=5)", "Lido")],
)
def test_the_closest_to_an_exact_number_misses_it_by_least(shop, said, closest):
    assert has(shop(said), f"closest(name={closest})")


def trains():
    slots = {
        "name": Slot("name"),
        "to": Slot("search", direction="to"),
        "operator": Slot("search"),
        "departs": Slot("filter", "time"),
        "fare": Slot("filter", "number", "£"),
    }
    rows = [("A", "York", "Red", "23:10", "on request"), ("B", "Ely", "Blue", "06:15", "20")]
    items = [dict(zip(slots, row, strict=True)) for row in rows]
    return Domain(Description(2, "trains", slots, "train"), items)


def test_the_closest_journey_goes_to_the_same_place():
    assert has(Shopping(trains())("inform(operator=Red) inform(to=Ely)"), "closest(name=B)")


def test_a_window_across_midnight_keeps_one_end_and_says_so():
    reply = Shopping(trains())("at-least(departs=22:00) at-most(departs=07:00) count()")
    assert (reply.matches.count, reply.ignored) == (1, ["at-most(departs=07:00)"])


def test_an_unknown_number_gets_neither_yes_nor_no():
    reply = Shopping(trains())("inform(name=A)", "confirm.below(fare=30)")
    assert not {"affirm", "negate"} & set(kinds(reply))


@pytest.mark.parametrize(("score", "wanted"), [(0.93, "hills"), (1.0, "beach or hills")])
def test_a_value_just_offered_and_heard_beside_another_is_being_corrected(shop, score, wanted):
    shop("inform(area=beach)")
    guess = {"acts": "inform(area=beach) inform(area=hills)", "score": score}
    assert f"area: {wanted}" in wishes(shop.conversation.explain_turn(nbest=[guess]))
