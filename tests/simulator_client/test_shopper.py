from random import Random

import pytest

from dialogue_core.act_reader import ActReader
from dialogue_core.acts import Act
from dialogue_core.facets import facet_of
from dialogue_core.notation import to_json, to_short
from dialogue_core.query import conditions_in
from dialogue_core.truth import is_true
from dialogue_engine.confusion import Confuser
from dialogue_text.wording import Wording
from policies.default.random_choice import RandomChoice
from policies.manager import Manager
from policies.trackers.focus import track_as_dstc
from simulator_client.evaluation import evaluate
from simulator_client.invented import invent_domain, invent_shopping
from simulator_client.judge import is_served
from simulator_client.runner import LocalPartner
from simulator_client.simulation import Simulation
from simulator_client.users.habits import Habits
from simulator_client.users.shopper import Shopper
from simulator_client.users.shopping_goals import ShoppingGoal, ShoppingGoalMaker, round_outward
from tests.shopping import HOTELS

READER = ActReader(HOTELS)


def shopper(wishes, **habits):
    steady = {"combine": 1, "browse": 0, "alternative": 0, "change": 0} | habits
    user = Shopper(HOTELS, ShoppingGoalMaker(HOTELS, 2), Habits(**steady), 5, Random(0))
    conditions = conditions_in(READER.user_acts(wishes))
    user.goal = ShoppingGoal({facet_of(condition): condition for condition in conditions}, [])
    return user


def hears(user, acts):
    return to_short(user.respond(READER.system_acts(acts)).acts())


@pytest.mark.parametrize(
    ("heard", "said"),
    [
        ("welcomemsg()", "inform(area=centre) at-most(price=100)"),
        ("request(price)", "at-most(price=100) inform(area=centre)"),
        ("expl-conf.at-most(price=15)", "negate() at-most(price=100)"),
        ("impl-conf.deny(stars=2) request(stars)", "negate() drop.deny(stars=2)"),
        ("offer(name=Palace) inform(area=centre) inform(price=260)", "negate() at-most(price=100)"),
        ("offer(name=Bunks) inform(area=centre)", "at-most(price=100)"),
        ("offer(name=Bunks) inform(area=centre) inform(price=55)", "bye()"),
        ("canthelp(area=centre) canthelp.at-most(price=100)", "drop.at-most(price=100)"),
    ],
)
def test_a_shopper_knows_only_what_is_said(heard, said):
    assert hears(shopper("inform(area=centre) at-most(price=100)"), heard) == said


def test_one_wrong_offer_is_forgiven_and_the_next_need_not_be():
    user = shopper("at-most(price=100)", walk_out=1)
    hears(user, "welcomemsg()")
    assert hears(user, "offer(name=Palace) inform(price=260)") != "bye()"
    assert hears(user, "offer(name=Lido) inform(price=160)") == "bye()"
    assert not is_served(HOTELS.catalogue, user)


@pytest.mark.parametrize(
    ("wishes", "name", "excluded", "served"),
    [
        ("inform(area=centre) lowest(price)", "Bunks", [], True),
        ("inform(area=centre) lowest(price)", "Wren Inn", [], False),
        ("inform(area=centre) lowest(price)", "Wren Inn", ["Bunks"], True),
        ("deny(area=centre) below(price=90)", "Bunks", [], False),
        ("require(amenities=pool) require(amenities=gym)", "Dune Inn", [], False),
    ],
)
def test_the_judge_checks_the_whole_query(wishes, name, excluded, served):
    user = shopper(wishes)
    user.venue, user.goal.excluded = name, excluded
    assert is_served(HOTELS.catalogue, user) is served


def test_fifty_is_most_often_misheard_as_fifteen():
    confuser, random = Confuser(HOTELS), Random(0)
    heard = [confuser.corrupt_act(Act("at-most", "price", "50"), random) for _ in range(300)]
    assert max(set(heard) - {()}, key=heard.count) == (Act("at-most", "price", "15"),)


def test_budgets_are_round():
    rounded = [round_outward(*case) for case in ((87, True, 1), (87, False, 1), (2018, True, 1))]
    assert rounded == [90, 80, 2018]


@pytest.mark.parametrize("seed", range(12))
def test_any_allowed_action_is_true_and_can_be_written_read_and_worded(seed):
    random = Random(seed)
    domain, episodes = invent_domain(random, measures=3), []
    rules, reader, wording = RandomChoice(domain), ActReader(domain), Wording(domain)
    partner = LocalPartner(Manager(track_as_dstc, rules, rules))
    evaluate(Simulation(domain, invent_shopping(random)), partner, 40, seed, episodes.append)
    for exchange in (exchange for episode in episodes for exchange in episode.exchanges):
        assert is_true(domain.catalogue, exchange.reply), to_short(exchange.reply)
        assert wording.say(exchange.reply)
        assert reader.system_acts(to_json(exchange.reply)) == exchange.reply
        for guess in exchange.heard.nbest:
            assert reader.user_acts(to_json(guess.acts)) == guess.acts
