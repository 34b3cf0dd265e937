"""A typed wish that the parser is unsure of gets a short check."""

from tests.shopping import HOTELS
from tests.talking import Talk


def typing():
    talk = Talk("default", HOTELS)
    return talk, lambda said, **options: talk(said, typed=True, **options)


def goal(talk):
    return {(c.kind, c.slot, *c.values) for c in talk.turns.situations[0].matches.query}


def test_a_sure_wish_is_not_checked():
    _, say = typing()
    assert "expl-conf" not in say("inform(area=beach) at-most(price=100)")


def test_a_yes_keeps_the_reading_and_its_rival_is_never_raised():
    talk, say = typing()
    assert say({"at-most(price=3)": 0.5, "at-most(guests=3)": 0.4}) == "expl-conf.at-most(price=3)"
    assert "expl-conf" not in say("affirm()")
    assert goal(talk) == {("at-most", "price", "3")}


def test_a_no_brings_on_the_rival():
    talk, say = typing()
    say({"at-most(price=3)": 0.5, "at-least(stars=3)": 0.4})
    assert say("negate()") == "expl-conf.at-least(stars=3)"
    say("affirm()")
    assert goal(talk) == {("at-least", "stars", "3")}


def test_a_no_brings_back_what_the_reading_replaced():
    talk, say = typing()
    say("inform(area=beach) at-most(price=100)")
    assert say({"inform(area=centre)": 0.7}) == "expl-conf(area=centre)"
    say("negate()")
    assert say({"at-most(price=2)": 0.7}) == "expl-conf.at-most(price=2)"
    say("negate()")
    assert goal(talk) == {("inform", "area", "beach"), ("at-most", "price", "100")}


def test_a_correction_stands_in_for_every_reading():
    talk, say = typing()
    say({"inform(area=centre)": 0.5, "inform(stars=3)": 0.4})
    assert "expl-conf" not in say("negate() inform(area=hills)")
    assert goal(talk) == {("inform", "area", "hills")}


def test_two_doubts_are_checked_in_turn_and_a_range_at_once():
    talk, say = typing()
    within = "at-least(price=50) at-most(price=90)"
    first = say({f"inform(area=beach) {within}": 0.48, "inform(area=beach)": 0.32, within: 0.12})
    assert first == "expl-conf(area=beach)"
    assert say("affirm()") == "expl-conf.at-least(price=50) expl-conf.at-most(price=90)"
    assert "Dune Inn" in say("affirm()") + say("inform(this=dontcare)")
    assert talk.state.stalled < 2


def test_a_check_that_is_passed_over_is_asked_once_more():
    _, say = typing()
    check = say({"inform(area=beach)": 0.7})
    assert say("inform(stars=3)") == check
    assert say("at-most(price=100)") != check


def test_a_faint_reading_is_neither_applied_nor_checked():
    talk, say = typing()
    assert "expl-conf" not in say({"inform(stars=3)": 0.8, "inform(stars=3, area=beach)": 0.2})
    assert goal(talk) == {("inform", "stars", "3")}


def test_a_no_beside_another_wish_takes_nothing_back():
    talk, say = typing()
    check = say({"at-most(price=100)": 0.7})
    assert say("negate() inform(area=beach)") == check
    assert goal(talk) == {("at-most", "price", "100"), ("inform", "area", "beach")}
