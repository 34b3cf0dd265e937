from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from askback.public_data import real_domain
from dialogue_core.notation import to_short
from simulator_client.environments import ENVIRONMENTS
from simulator_client.judge import is_served
from simulator_client.simulation import Episode, Simulation
from simulator_client.users.agenda_user import User
from simulator_client.users.goals import Goal, GoalMaker
from simulator_client.users.habits import Habits
from tests.talking import CAFES, system

PLAIN = Habits(**dict.fromkeys(Habits.__struct_fields__, 0.0))


def user_wanting(constraints, requests=(), **habits):
    """A user who says every wish at once, and has only the given habits."""
    goal = Goal(constraints, list(requests))
    return User(CAFES, goal, replace(PLAIN, combine=1.0, **habits), 5, Random(0))


def answers(user, *prompts):
    user.respond(system("welcomemsg()"))
    return [to_short(user.respond(system(prompt)).acts()) for prompt in prompts]


@pytest.mark.parametrize(
    ("prompt", "habits", "answer"),
    [
        ("request(food)", {}, "inform(food=soup)"),
        ("request(area)", {}, "inform(area=dontcare)"),
        ("request(area)", {"slotless": 1}, "inform(this=dontcare)"),
        ("request(phone)", {}, "negate()"),
        ("expl-conf(food=soup)", {}, "affirm()"),
        ("expl-conf(area=north)", {}, "negate() inform(area=dontcare)"),
        ("expl-conf(food=cake)", {"negate": 1}, "negate() inform(food=soup)"),
        ("impl-conf(food=cake) request(area)", {"deny": 1}, "deny(food=cake) inform(food=soup)"),
        ("select(food=cake) select(food=pies)", {}, "inform(food=soup)"),
        ("repeat()", {}, "inform(food=soup)"),
        ("offer(name=Ash) inform(food=cake)", {}, "inform(food=soup)"),
        ("offer(name=Cedar) inform(food=soup)", {}, "request(phone)"),
        (
            "offer(name=Cedar) inform(food=soup)",
            {"add_name": 1},
            "request(phone) inform(name=Cedar)",
        ),
        ("offer(name=Cedar) inform(food=soup)", {"alternative": 1}, "reqalts()"),
        ("offer(name=Cedar) inform(area=south)", {"check": 1}, "confirm(food=soup)"),
        ("canthelp(food=soup)", {"relax": 1}, "reqalts() inform(food=dontcare)"),
    ],
)
def test_reactions(prompt, habits, answer):
    assert answers(user_wanting({"food": "soup"}, ["phone"], **habits), prompt) == [answer]


def test_a_missing_fact_does_not_meet_a_wish():
    prompt = "offer(name=Elm) canthelp.missing_slot_value(area, name=Elm)"
    assert answers(user_wanting({"area": "north"}), prompt) == ["inform(area=north)"]


def test_patience_runs_out_when_the_system_repeats_itself():
    said = answers(user_wanting({"food": "soup"}), *["request(food)"] * 6)
    assert said == ["inform(food=soup)"] * 5 + ["bye()"]


@pytest.mark.parametrize(
    ("prompts", "served"),
    [
        (["offer(name=Ash) inform(phone=04)"], True),
        (["offer(name=Ash) inform(phone=01)"], False),  # The number of the other Ash.
        (["offer(name=Ash)"], False),
        (["offer(name=Cedar) inform(phone=03)"], False),
        (["offer(name=Ash) inform(phone=04)", "offer(name=Elm)"], False),
    ],
)
def test_the_judge_wants_a_fitting_item_and_its_own_answers(prompts, served):
    user = user_wanting({"food": "pies"}, ["phone"])
    answers(user, *prompts)
    assert is_served(CAFES.catalogue, user) is served


@pytest.mark.parametrize(
    ("environment", "first", "delay", "reward"),
    [
        ("ser-0", "request(area)", 0, 17),
        ("ser-0", "canthelp(food=cake)", 0, -3),
        ("dstc2-none", "request(area)", 8, 9),
        ("dstc2-none", "request(area)", 9, -22),
    ],
)
def test_a_false_statement_or_a_missed_deadline_fails_a_dialogue(environment, first, delay, reward):
    simulation = Simulation(CAFES, ENVIRONMENTS[environment])
    episode = Episode(simulation, user_wanting({"food": "soup"}), Random(0))
    stalling = (["request(food)", "request(price)"] * 5)[:delay]
    for reply in (first, *stalling, "offer(name=Cedar)", "bye()"):
        episode.answer(system(reply))
    assert episode.outcome.reward == reward


def test_goals_are_distributed_as_pydials(data):
    domain, random = real_domain(data, "CamRestaurants"), Random(0)
    maker = GoalMaker(domain, 3, 0, 0)
    goals = [maker.draw(random) for _ in range(4000)]
    assert {domain.catalogue.having_all(g.constraints.items()).bit_count() for g in goals} == {2, 3}
    indifferent = Counter(list(goal.constraints.values()).count("dontcare") for goal in goals)
    requests = Counter(len(goal.requests) for goal in goals)
    assert [indifferent[n] / 40 for n in range(3)] == pytest.approx([36, 51, 12], abs=3.5)
    assert [requests[n] / 40 for n in range(3)] == pytest.approx([39, 39, 22], abs=3.5)
