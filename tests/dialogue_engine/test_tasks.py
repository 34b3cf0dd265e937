"""A task, from its first field to its result, in acts."""

import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askback import Assistant, InputError
from dialogue_core.description import Description, Field, Slot, Task
from dialogue_core.domain import Domain
from tests.booking import ALL_SAID, FIELDS, NOW, Guest

FERRIES = Domain(
    Description(
        2,
        "ferries",
        {"name": Slot("name"), "day": Slot("search"), "phone": Slot("detail")},
        "ferry",
        tasks={
            "book": Task(
                fields={
                    "day": Field("date"),
                    "deck": Field(values=["upper", "lower"], default="lower"),
                    "phone": Field("phone"),
                    "note": Field(default=""),
                }
            ),
            "remind": Task(fields={"email": Field("email")}),
        },
    ),
    [
        {"name": f"F{n}", "day": day, "phone": "0800 1111"}
        for n, day in enumerate(["monday", "friday"])
    ],
)


@pytest.fixture(scope="module")
def assistant():
    return Assistant()


@pytest.fixture
def guest(assistant):
    return Guest(assistant)


def test_fields_come_in_any_order_and_everything_is_read_back(guest):
    assert guest.acts("inform(people=4)").text.startswith("Noted: 4 people.")
    guest.acts('inform(name="Baan Mali")')
    assert guest.said.endswith("task(task=book) request(day)")
    reply = guest.acts("inform(time=19:00, day=thursday)")
    assert reply.call is None
    assert guest.said.endswith(
        "expl-conf(name=Baan Mali) expl-conf(day=2027-03-04) expl-conf(time=19:00) "
        "expl-conf(people=4)"
    )
    assert "thai" in reply.text
    call = guest.acts("affirm").call
    assert (call["domain"], call["task"], call["fields"]) == ("restaurants", "book", FIELDS)
    assert call["item"] == reply.item
    assert "onfirmed" not in guest.conversation.reply.text
    reply = guest.result(facts={"reference": "B17"})
    assert reply.call is None
    assert "Confirmed: Baan Mali" in reply.text
    assert "The reference is B17" in reply.text


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        ("affirm", 0.7),
        ("ack", 1.0),
        ("thankyou", 1.0),
        ("start(task=book)", 1.0),
        ("affirm negate", 1.0),
        ("affirm inform(people=5)", 1.0),
        ("affirm inform(people=50)", 1.0),
        ("affirm request(phone)", 1.0),
        ("affirm reqalts", 1.0),
        ("affirm inform(area=north)", 1.0),
        ("affirm want(words=by the window)", 1.0),
        ("affirm cancel", 1.0),
    ],
)
def test_only_a_clear_yes_makes_a_call(guest, answer, score):
    guest.acts(ALL_SAID)
    assert guest.acts(answer, score=score).call is None


def test_doubtful_yeses_add_up_and_a_no_undoes_them(guest):
    guest.acts(ALL_SAID)
    assert "a clear yes or no" in guest.acts("affirm", score=0.7).text
    guest.acts("negate", "affirm")
    assert guest.acts("affirm", score=0.7).call is None
    assert guest.acts("affirm", score=0.7).call


def test_a_yes_to_what_someone_else_said_makes_no_call(guest):
    read_back = guest.acts(ALL_SAID).acts
    twin = copy.deepcopy(guest.conversation.state)
    assert guest.conversation.turn(nbest=[{"acts": "affirm"}], system_acts="reqmore").call is None
    guest.conversation.state = twin
    assert guest.conversation.turn(nbest=[{"acts": "affirm"}], system_acts=read_back, now=NOW).call


def test_a_yes_that_is_computed_twice_gives_one_id_and_another_guest_another(assistant, guest):
    guest.acts(ALL_SAID)
    before, call = copy.deepcopy(guest.conversation.state), guest.acts("affirm").call
    guest.conversation.state = before
    assert guest.acts("affirm").call == call
    assert Guest(assistant).acts(ALL_SAID, "affirm").call["id"] != call["id"]


def test_a_broken_limit_is_explained_and_owned_up_to(guest):
    reply = guest.acts(ALL_SAID, "inform(people=20)")
    assert "the number of people can be at most 12. How many people?" in reply.text
    assert reply.ignored == ["inform(people=20)"]
    assert "can't be before Monday 1 March" in guest.acts("inform(day=2027-02-01)").text


def test_a_question_or_another_item_keeps_the_fields(guest):
    guest.acts(
        ALL_SAID.replace('name="Baan Mali"', "food=thai, area=dontcare, pricerange=dontcare")
    )
    first = guest.acts("request(phone)")
    assert first.item["phone"] in first.text
    assert first.text.endswith("Shall I book a table?")
    second = guest.acts("reqalts").item
    call = guest.acts("affirm").call
    assert (call["item"], call["fields"]) == (second, FIELDS)
    assert second != first.item


def test_no_item_is_read_back_while_nothing_matches(guest):
    guest.acts(ALL_SAID, "inform(food=klingon, name=dontcare)")
    assert "task" not in guest.said
    assert guest.acts("start(task=book)").call is None
    assert "expl-conf(name=Baan Mali)" not in guest.said


def test_a_refusal_carries_on_under_a_new_id(guest):
    first = guest.acts(ALL_SAID, "affirm").call
    reply = guest.result(
        False, message="19:00 is full", field="time", alternatives=["18:30", "3:00", "20:00"]
    )
    assert reply.text.endswith("19:00 is full. Would you like 18:30 or 20:00?")
    assert (reply.call, reply.options) == (None, ["18:30", "20:00"])
    assert guest.acts("pick(position=2)").call is None
    second = guest.acts("affirm").call
    assert second["fields"] == FIELDS | {"time": "20:00"}
    assert guest.result(False).text.endswith("What would you like to change?")
    assert len({first["id"], second["id"], guest.acts("affirm", "affirm").call["id"]}) == 3


def test_a_result_that_no_call_awaits_changes_nothing(guest):
    call = guest.acts(ALL_SAID, "affirm").call
    for settle in (lambda: None, lambda: guest.result(False)):
        settle()
        state, reply = copy.deepcopy(guest.conversation.state), guest.conversation.reply
        stale = "other" if reply.call else call["id"]
        assert guest.result(id=stale) == reply
        assert guest.conversation.state == state


@pytest.mark.parametrize(
    "turn", ["restart", "bye", "cancel", "affirm", "inform(people=2)", "reqalts"]
)
def test_nothing_loses_or_doubles_a_pending_call(guest, turn):
    call = guest.acts(ALL_SAID, "affirm").call
    assert guest.acts(turn).call == guest.acts(ALL_SAID, "affirm").call == call
    assert "Confirmed: Baan Mali" in guest.result().text


def test_a_second_booking_is_a_new_call_and_a_repeated_field_is_none(guest):
    first = guest.acts(ALL_SAID, "affirm").call
    guest.result(facts={"reference": "B17"})
    assert "B17" in guest.acts("inform(people=4)").text
    assert "can't take back" in guest.acts("cancel").text
    assert "a further one" in guest.acts(f"start(task=book) {ALL_SAID}").text
    assert guest.acts("affirm").call["id"] != first["id"]


@pytest.mark.parametrize("ending", ["cancel", "bye", "restart"])
def test_a_form_that_is_dropped_says_so(guest, ending):
    assert "I won't book a table" in guest.acts(ALL_SAID, ending).text
    assert guest.acts("affirm").call is None


def test_a_field_that_is_a_slot_is_not_asked_twice():
    guest = Guest(Assistant(FERRIES))
    assert guest.acts("inform(day=2027-03-12)").item["name"] == "F1"
    assert "task" not in guest.said
    guest.acts("start(task=book)")
    assert guest.said == "task(task=book) request(phone)"
    assert "0800 1111" in guest.acts("request(phone)").text
    call = guest.acts("inform(phone=01632 960001)", "affirm").call
    assert call["fields"] == {"day": "2027-03-12", "deck": "lower", "phone": "01632 960001"}


def test_a_field_starts_the_task_that_has_it():
    call = Guest(Assistant(FERRIES)).acts("inform(name=F0, email=Ana@example.org)", "affirm").call
    assert (call["task"], call["fields"]) == ("remind", {"email": "Ana@example.org"})


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ({"nbest": [{"acts": "start(task=order)"}]}, "unknown task 'order'"),
        ({"nbest": [{"acts": "switch(domain=hotels)"}]}, "only the domain restaurants"),
        ({"result": {"id": "x", "ok": True}, "text": "hi"}, "a result goes alone"),
        ({"result": {"id": "x", "ok": "yes"}}, "result.ok"),
    ],
)
def test_bad_input(guest, said, cause):
    with pytest.raises(InputError, match=cause):
        guest.conversation.turn(**said)


def test_a_function_that_fails_is_called_again_under_the_same_id(caplog):
    ids = []

    def book(call):
        ids.append(call["id"])
        return {"ok": True, "facts": {"table": 1 // (len(ids) - 1)}}

    guest = Guest(Assistant(tasks={"restaurants.book": book}))
    assert "don't know the outcome" in guest.acts(ALL_SAID, "affirm").text
    assert "ZeroDivisionError" in caplog.text
    reply = guest.acts("request(phone)")
    assert "The table is 1" in reply.text
    assert reply.item["phone"] in reply.text
    assert ids == ids[:1] * 2


TURNS = [
    ALL_SAID, "affirm", "affirm", "negate", "cancel", "restart", "bye", "reqalts",
    "start(task=book)",
    "inform(people=2)", "inform(food=thai)", "request(phone)", "list", "deny(time=19:00)", "human",
    "inform(this=dontcare)", "pick(position=1)", "switch(domain=hotels)", "reuse(day)", "repeat",
    "switch(domain=restaurants)", "inform(nights=2, day=friday, people=2)", "", "help", True, False,
]  # fmt: skip
BOTH = Assistant("restaurants,hotels")


@settings(max_examples=150)
@given(st.lists(st.sampled_from(TURNS), max_size=14))
def test_every_call_is_the_read_back_that_a_yes_answered(turns):
    guest, ids = Guest(BOTH), set()
    for turn in [ALL_SAID, *turns]:
        before = guest.conversation.reply
        if isinstance(turn, bool):
            reply = guest.result(turn, id=(before.call or {"id": "none"})["id"])
        else:
            reply = guest.acts(turn)
            assert reply.call == before.call or not before.call
        assert reply.text
        if reply.call and not before.call:
            call = reply.call
            stated = dict(act["slots"][0] for act in before.acts if act["act"] == "expl-conf")
            fields = {name: str(value) for name, value in call["fields"].items()}
            assert (turn, stated) == ("affirm", {"name": call["item"]["name"]} | fields)
            assert call["id"] not in ids
            ids.add(call["id"])


def test_a_finished_task_is_not_changed_or_cancelled_by_a_new_form(guest):
    guest.acts(ALL_SAID, "affirm")
    guest.result()
    assert "can't change the request that went through" in guest.acts("inform(time=20:00)").text
    assert "can't take back" in guest.acts("cancel").text


def test_starting_another_task_says_that_the_first_is_dropped():
    guest = Guest(Assistant(FERRIES))
    guest.acts("inform(name=F0) start(task=book)", "start(task=remind)")
    assert guest.said == "cancelled(task=book) task(task=remind) request(email)"
