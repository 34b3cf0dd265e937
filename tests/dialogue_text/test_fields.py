"""A task's fields, in people's own words."""

import pytest
from msgspec.structs import replace

from askback import Assistant
from dialogue_core.description import Field, Task
from dialogue_core.domain import Domain
from dialogue_core.domain_folder import load_domain
from tests.booking import Guest

FIELDS = {
    "guest_name": Field(),
    "phone": Field("phone"),
    "day": Field("date"),
    "time": Field("time"),
    "people": Field("number", min=1, max=8),
    "seating": Field(values=["inside", "terrace"], default="inside"),
    "email": Field("email", default=""),
}


@pytest.fixture(scope="module")
def assistant():
    built_in = load_domain()
    description = replace(built_in.description, tasks={"book": Task("book a table", fields=FIELDS)})
    return Assistant(
        Domain(description, map(built_in.catalogue.item, range(built_in.catalogue.size)))
    )


@pytest.fixture
def guest(assistant):
    guest = Guest(assistant)
    guest.acts('inform(name="Baan Mali")')
    return guest


def form(guest):
    return guest.conversation.state.forms["restaurants"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("tomorrow at 7.30pm, four of us", {"day": "2027-03-02", "time": "19:30", "people": "4"}),
        ("a table for 2 on the terrace", {"people": "2", "seating": "terrace"}),
        ("book it for March 14th at noon", {"day": "2027-03-14", "time": "12:00"}),
        ("tonight at 8", {"day": "2027-03-01", "time": "20:00"}),
        ("3 people, my number is 07700 900123", {"people": "3", "phone": "07700 900123"}),
        ("book it, you can reach me at Ana.B@example.org", {"email": "Ana.B@example.org"}),
    ],
)
def test_several_at_once(guest, text, values):
    assert guest.types(text).ignored == []
    assert form(guest).values == values


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("book it for 7:30", {"time": ["07:30", "19:30"]}),
        ("book it for 3/4", {"day": ["2027-04-03", "2027-03-04"]}),
        ("book it for next Friday", {"day": ["2027-03-05", "2027-03-12"]}),
        ("book it for this weekend", {"day": ["2027-03-06", "2027-03-07"]}),
    ],
)
def test_an_ambiguous_date_or_time_is_asked_about(guest, text, choices):
    ((name, values),) = choices.items()
    reply = guest.types(text)
    assert sorted(reply.options) == sorted(values)
    guest.types(reply.option_labels[1])
    assert form(guest).values == {name: reply.options[1]}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("O'Neill", "O'Neill"),
        ("It's Ana de Souza, thanks", "Ana de Souza"),
        ("my name is Amber North", "Amber North"),
        ("under Friday please", "Friday"),
        ("Will May", "Will May"),
        ("it's under O'Brien-Smith", "O'Brien-Smith"),
    ],
)
def test_a_name_is_taken_down_whatever_it_looks_like(guest, text, name):
    guest.acts("start(task=book)")
    assert guest.types(text).item["name"] == "Baan Mali"
    assert form(guest).values == {"guest_name": name}


@pytest.mark.parametrize(
    "text",
    [
        "what's the address?",
        "ok",
        "actually make it 5 people",
        "hang on a second",
        "same as before",
    ],
)
def test_what_is_plainly_no_name_is_not_taken_for_one(guest, text):
    guest.acts("start(task=book)")
    guest.types(text)
    assert "guest_name" not in form(guest).values


def test_a_phone_number_may_be_spoken_and_must_be_one(guest):
    guest.acts("inform(guest_name=Bo)")
    assert "7 to 15 digits" in guest.types("1234").text
    guest.types("it's 555 0134")
    assert form(guest).values["phone"] == "555 0134"


@pytest.mark.parametrize(
    ("text", "is_called"),
    [
        *((yes, True) for yes in ("yes", "Yes please!", "go ahead", "perfect, book it", "👍")),
        *((no, False) for no in ("no", "hmm", "wait", "let me think", "yes but at 9pm", "maybe")),
        *((no, False) for no in ("don't book it", "is there parking?", "thanks", "not yet")),
        *((no, False) for no in ("ok let me think", "right, let me check with my wife", "ok?")),
        *((no, False) for no in ("sure, next week though", "yes, the day after", "I also need")),
        ("yes, for my wife Jane", False),
        ("Yes, that's correct. Can I get the reference number?", True),
        ("yes, 2 people", True),
    ],
)
def test_answers_to_the_read_back(guest, text, is_called):
    guest.acts("inform(guest_name=Bo, phone=5550134, day=friday, time=19:00, people=2)")
    assert bool(guest.types(text).call) == is_called


def test_a_name_beside_a_phone_number(guest):
    guest.acts("start(task=book)")
    guest.types("Sam, and my number is 07700 900123")
    assert form(guest).values == {"guest_name": "Sam", "phone": "07700 900123"}


def test_a_field_that_is_refused_is_said_to_be_needed(guest):
    guest.acts("inform(guest_name=Bo)")
    assert "can't go on without it" in guest.types("no").text
    assert "I won't book" in guest.types("no").text


@pytest.mark.parametrize(
    ("text", "ending"),
    [("neither of those works", "request(time)"), ("the later one", "expl-conf(time=20:00)")],
)
def test_answers_to_alternatives(guest, text, ending):
    guest.acts("inform(guest_name=Bo, phone=5550134, day=friday, time=19:00, people=2)", "affirm")
    guest.result(False, field="time", alternatives=["20:00", "18:30"])
    guest.types(text)
    assert ending in guest.said


def test_naming_a_field_at_the_read_back_asks_for_it_again(guest):
    guest.acts("inform(guest_name=Bo, phone=5550134, day=friday, time=19:00, people=2)")
    guest.types("no, the phone is wrong")
    assert guest.said.endswith("request(phone)")


def test_a_spoken_email_address(guest):
    guest.acts("inform(email=none)")
    guest.types("it's ana dot b at example dot org")
    assert form(guest).values == {"email": "ana.b@example.org"}


def test_a_question_about_a_day_starts_no_booking(guest):
    assert guest.types("is it open on sundays?").ignored
    assert guest.conversation.state.forms == {}
