import pytest

from tests.talking import Talk


def test_new_evidence_takes_its_share_and_the_old_belief_keeps_the_rest():
    talk = Talk("rules")
    talk({"inform(food=cake)": 0.6, "inform(food=soup)": 0.2})
    talk({"inform(food=soup)": 0.5})
    assert talk.state.goals["food"] == pytest.approx({"cake": 0.3, "soup": 0.6})


def test_yes_informs_the_value_of_a_lone_confirmation():
    talk = Talk("rules")
    talk({"affirm()": 0.8}, after="expl-conf(area=north)")
    talk("affirm()", after="expl-conf(food=cake) expl-conf(price=low)")
    assert talk.state.goals == {"area": {"north": 0.8}}


@pytest.mark.parametrize(
    ("question", "goals"),
    [("request(area)", {"area": {"dontcare": 1.0}}), ("select(area=north) select(area=south)", {})],
)
def test_this_is_resolved_only_after_a_request(question, goals):
    talk = Talk("rules")
    talk("inform(this=dontcare)", after=question)
    assert talk.state.goals == goals


def test_denials_are_ignored():
    talk = Talk("rules")
    talk("inform(area=north)")
    talk("deny(area=north)")
    assert talk.state.goals == {"area": {"north": 1.0}}


def test_a_request_adds_up_until_it_is_answered():
    talk = Talk("rules")
    talk({"request(phone)": 0.7}, after="request(area)")
    talk({"request(phone)": 0.7}, after="request(area)")
    assert talk.state.requested == {"phone": 1.0}
    talk({"request(phone)": 0.2}, after="offer(name=Ash) inform(phone=01)")
    assert talk.state.requested == {"phone": 0.2}


def test_the_two_trackers_differ_on_the_method_and_on_confirm():
    dstc, pydial = Talk("rules"), Talk("handcrafted")
    for talk in (dstc, pydial):
        talk("inform(food=cake)")
    assert dstc.state.method == {"byconstraints": 1.0}
    assert pydial.state.method == {"byconstraints": 0.5, "none": 0.5}
    for talk in (dstc, pydial):
        talk("confirm(area=north)")
    assert (dstc.state.requested, pydial.state.requested) == ({}, {"area": 1.0})
