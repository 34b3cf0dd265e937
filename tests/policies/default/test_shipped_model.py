"""The shipped model: its scores, and its manners."""

from itertools import pairwise
from random import Random

import msgspec
import pytest

from askback import Assistant
from askback.evaluation.replay import local_poster, replay_calls
from askback.public_data import DSTC2_CALLS, find_file, real_domain
from dialogue_core.domain_folder import load_domain
from policies.models.folder import SHIPPED
from simulator_client.dstc.calls import read_calls
from simulator_client.dstc.tracker_scores import score_calls
from simulator_client.invented import invent_domain
from tests.talking import Talk, score, shipped


@pytest.mark.parametrize("name", ["CamRestaurants", "SFRestaurants", "Laptops11", "DSTC3"])
def test_it_serves_domains_that_it_never_trained_in(data, name):
    scores = score(shipped("default"), real_domain(data, name), "pydial-3", 1000)
    assert scores.success >= 98
    assert scores.reward >= 12.5
    assert scores.false_statements == 0


def joint_accuracy(data, calls, with_asr):
    post = local_poster(real_domain(data, "CamRestaurants"), "default", SHIPPED)
    return score_calls(
        calls, replay_calls(calls, post, with_asr, lambda *_: None)
    ).joint_goal.accuracy


def test_its_tracker_beats_focus_on_real_calls_and_gains_from_the_recognisers_words(data):
    calls = read_calls(find_file(data, DSTC2_CALLS), "dev")
    assert joint_accuracy(data, calls, False) >= 0.655
    some = calls[::4]  # Parsing all of their alternatives would take minutes.
    assert joint_accuracy(data, some, True) > joint_accuracy(data, some, False) + 0.015


@pytest.mark.parametrize("environment", ["pydial-1", "pydial-6", "ser-45"])
@pytest.mark.parametrize("seed", range(1000, 1004))
def test_its_manners_hold_in_any_domain(environment, seed):
    domain, episodes = invent_domain(Random(seed)), []
    scores = score(shipped("default"), domain, environment, 200, on_episode=episodes.append)
    assert scores.false_statements == 0
    for episode in episodes:
        asked = set()
        for exchange in episode.exchanges:
            heard = [act for guess in exchange.heard.nbest for act in guess.acts]
            asked |= {
                act.slot for act in heard if act.kind in ("request", "confirm", "inform", "deny")
            }
            stated = {act.slot for act in exchange.reply if act.kind == "inform"}
            assert len(stated & set(domain.search)) <= 5
            assert stated - set(domain.search) <= asked
            assert exchange.reply[0].kind != "bye" or exchange.said.intent == "bye"
        questions = [
            (x.reply[-1].kind, x.reply[-1].slot)
            for x in episode.exchanges
            if not any(g.acts and g.acts[0].kind == "repeat" for g in x.heard.nbest[:1])
        ]
        for (first, second), (_, third) in pairwise(pairwise(questions)):
            assert not (first == second == third and first[0] in ("request", "expl-conf", "select"))


@pytest.fixture(params=[False, True], ids=["spoken", "typed"])
def talk(request):
    conversation = Talk("default")

    def say(said, after=None):
        return conversation(said, after, typed=request.param)

    say.state = conversation.state
    return say


def offer_soup(talk):
    reply = talk("inform(food=soup) inform(area=dontcare) inform(price=dontcare)")
    assert reply.startswith("offer(")
    return reply


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("inform(food=Tapas)", "canthelp(food=tapas)"),
        ("inform(area=west) inform(price=low)", "canthelp(area=west)"),
        ("inform(name=cedar) request(phone)", "offer(name=Cedar) inform(phone=03)"),
        ("inform(name=Oak)", "canthelp(name=oak)"),
        ("thankyou() bye()", "bye()"),
    ],
)
def test_what_is_said_clearly_is_heeded(talk, said, reply):
    assert talk(said).startswith(reply)


def test_a_doubtful_unknown_value_is_refused_if_heard_and_checked_if_typed(talk, request):
    kind = "expl-conf" if "typed" in request.node.callspec.id else "canthelp"
    assert talk({"inform(food=tapas)": 0.7}).startswith(f"{kind}(food=tapas)")


def test_several_questions_get_one_answer(talk):
    talk("inform(name=Cedar)")
    reply = talk("request(phone) request(price) confirm(area=south)")
    assert all(fact in reply for fact in ("name=Cedar", "phone=03", "price=low", "area=south"))


def test_alternatives_go_through_the_matches_and_then_say_so(talk):
    offers = {offer_soup(talk).split()[0], talk("reqalts()").split()[0]}
    assert offers == {"offer(name=Birch)", "offer(name=Cedar)"}
    assert talk("reqalts()").startswith("canthelp(food=soup) canthelp.exception")


def test_a_denied_value_is_avoided(talk):
    talk("inform(name=Birch) inform(food=soup)")
    assert "name=Cedar" in talk("deny(area=north)")


def test_repeat_restart_and_help(talk):
    assert offer_soup(talk) == talk("repeat()")
    assert talk("restart()") == "welcomemsg()"
    assert (talk.state.goals, talk.state.venue, talk.state.turn) == ({}, "", 3)
    assert (
        talk("help()", after="request(price)")
        == "request(price) select(price=low) select(price=high)"
    )


def test_only_a_sure_no_to_anything_else_ends_the_conversation():
    assert Talk("default")("negate()", after="reqmore()", typed=True) == "bye()"
    assert Talk("default")("negate()", after="reqmore()") != "bye()"


@pytest.mark.parametrize(
    ("question", "answer", "value", "rises"),
    [
        ("expl-conf(food=cake)", "affirm()", "cake", True),
        ("expl-conf(food=cake)", "negate()", "cake", False),
        ("request(area)", "deny(food=cake)", "cake", False),
        ("request(area)", {"inform(food=cake)": 0.5}, "cake", True),
        ("select(food=cake) select(food=soup)", "inform(this=dontcare)", "dontcare", True),
        ("offer(name=Ash)", "confirm(food=soup)", "soup", True),
    ],
)
def test_its_tracker_uses_what_focus_throws_away(question, answer, value, rises):
    talk = Talk("default")
    talk({"inform(food=cake)": 0.55, "inform(food=soup)": 0.25})
    before = talk.state.goals["food"].get(value, 0)
    talk(answer, after=question)
    change = talk.state.goals.get("food", {}).get(value, 0) - before
    assert change > 0.1 if rises else change < -0.1


def test_the_state_does_not_grow_with_the_turns():
    domain, random = load_domain(), Random(0)
    talk, sizes = Talk("default", domain), []
    for _ in range(400):
        slots = random.choices(domain.informable, k=3)
        guesses = {f'inform({slot}="{random.choice(domain.values(slot))}")': 0.2 for slot in slots}
        talk(guesses | {"reqalts()": 0.4})
        sizes.append(len(msgspec.msgpack.encode(talk.state)))
    assert max(sizes[200:]) < 1.15 * max(sizes[:200])
    assert max(sizes) < 2500


def test_it_is_stuck_after_turns_without_progress_and_recovers(talk):
    for _ in range(3):
        talk({})
    assert talk.state.stalled == 3
    assert "soup" in talk("inform(food=soup) inform(area=south)")
    assert talk.state.stalled == 0


def test_alternatives_reach_every_match():
    domain = load_domain()
    talk = Talk("default", domain)
    talk("inform(area=centre) inform(food=dontcare) inform(pricerange=dontcare)", typed=True)
    matches, offered = domain.catalogue.having("area", "centre").bit_count(), {talk.state.row}
    for _ in range(matches + 12):
        talk("reqalts()", typed=True)
        offered.add(talk.state.row)
    assert len(offered) == matches


def test_a_namesake_is_found_by_what_the_user_or_a_human_agent_said(talk):
    assert "phone=01" in talk("inform(name=Ash) inform(area=north) request(phone)")
    assert "phone=04" in talk("inform(name=Ash) inform(area=south) request(phone)")
    assert "phone=01" in talk("request(phone)", after="offer(name=Ash) inform(food=cake)")


def test_a_question_about_an_unlisted_item_is_not_answered_about_another(talk):
    offer_soup(talk)
    assert talk("request(phone)", after="offer(name=Oak)") == "canthelp(name=oak)"


def test_a_restart_is_not_followed_by_an_offer_out_of_the_blue(talk):
    for said in ("inform(name=Cedar)", "request(phone)", "request(area)", "restart()"):
        talk(said)
    assert not talk("hello()").startswith("offer")


def test_courtesies_are_not_a_lack_of_progress(talk):
    offer_soup(talk)
    for said in ("thankyou()", "ack()", "repeat()", "thankyou()"):
        talk(said)
    assert talk.state.stalled == 0


@pytest.mark.parametrize(
    "said",
    [
        {"nbest": [{"acts": "bye()"}], "asr": [{"text": "zzz"}]},
        {"nbest": [], "asr": [{"text": "goodbye"}]},
    ],
)
def test_a_channel_that_understood_nothing_does_not_drown_the_other(said):
    conversation = Assistant().start()
    assert conversation.turn(**said).done
    assert conversation.turn(nbest=[{"acts": "repeat()"}]).done


def test_a_question_typed_before_there_is_an_item_is_answered_with_the_first():
    talk = Talk("default")
    talk("request(phone)", typed=True)
    talk("hello()", typed=True)
    assert "phone=03" in talk("inform(food=soup) inform(area=south) inform(price=low)", typed=True)


def test_thanks_for_an_alternative_do_not_bring_another(talk):
    offer_soup(talk)
    talk("reqalts()")
    assert "canthelp" not in talk("thankyou()") + talk("negate()", after="reqmore()")
