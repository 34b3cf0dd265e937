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
    ],
)
def test_a_name_is_taken_down_whatever_it_looks_like(guest, text, name):
    guest.acts("start(task=book)")
    assert guest.types(text).item["name"] == "Baan Mali"
    assert form(guest).values == {"guest_name": name}


@pytest.mark.parametrize("text", ["what's the address?", "ok", "actually make it 5 people"])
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
    ],
)
def test_answers_to_the_read_back(guest, text, is_called):
    guest.acts("inform(guest_name=Bo, phone=5550134, day=friday, time=19:00, people=2)")
    assert bool(guest.types(text).call) == is_called
