import pytest

from tests.talking import Talk


@pytest.mark.parametrize(
    ("heard", "reply"),
    [
        ({"inform(food=cake)": 0.9}, "request(area)"),
        ({"inform(food=cake)": 0.7}, "expl-conf(food=cake)"),
        (
            {"inform(food=cake)": 0.5, "inform(food=soup)": 0.4},
            "select(food=cake) select(food=soup)",
        ),
        ({"inform(food=cake)": 0.55, "inform(food=soup)": 0.1}, "expl-conf(food=cake)"),
        ({"inform(area=west)": 1.0}, "canthelp(area=west)"),
        (
            {"inform(area=south) inform(food=soup)": 1.0},
            "offer(name=Cedar) inform(area=south) inform(food=soup)",
        ),
        ({"bye()": 1.0}, "bye()"),
    ],
)
def test_handcrafted(heard, reply):
    assert Talk("handcrafted")(heard) == reply


def test_handcrafted_lists_the_exceptions_when_alternatives_run_out():
    talk = Talk("handcrafted")
    assert "name=Birch" in talk("inform(food=soup) inform(area=dontcare) inform(price=dontcare)")
    assert "name=Cedar" in talk("reqalts()")
    exceptions = "canthelp.exception(name=Birch) canthelp.exception(name=Cedar)"
    assert talk("reqalts()") == f"canthelp(food=soup) {exceptions}"


def test_answers_are_about_the_namesake_that_was_offered():
    talk = Talk("handcrafted")
    assert "name=Ash" in talk("inform(food=pies) inform(area=south)")
    assert talk("request(phone)") == "offer(name=Ash) inform(phone=04)"


def test_algorithm_one_asks_until_it_has_three_constraints():
    talk = Talk("rules")
    assert talk("inform(food=soup)") == "request(area)"
    assert talk("inform(area=north)") == "request(price)"
    assert talk("inform(this=dontcare)").startswith("offer(name=Birch) inform(food=soup)")
    assert (
        talk("request(phone)") == "offer(name=Birch) canthelp.missing_slot_value(phone, name=Birch)"
    )
    assert talk("inform(price=low)") == "canthelp(food=soup, area=north, price=low)"
