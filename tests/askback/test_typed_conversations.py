"""People's own words, on tables imported with no flags, through to the reply."""

from datetime import UTC, datetime

import pytest

from askback import Assistant
from askback.evaluation.conversations import Case, play
from dialogue_core.errors import InputError
from dialogue_core.importing.draft import import_domain

TABLES = {
    "kayaks": """Model,Maker,Colour,Seats,Weight (kg),Price,Inflatable,Phone
Otter 10,Brennick,red,1,18,£420,no,01632 960501
Otter 12,Brennick,blue,2,24,£560,no,01632 960502
Otter 12 Pro,Brennick,green,2,21,£790,no,01632 960503
The Storm,Halvard,red,1,27,£980,no,01632 960504
Puffin Air,Halvard,yellow,2,11,£260,yes,01632 960505
Puffin Family,Halvard,blue,3,15,£340,yes,01632 960506
""",
    "ferries": """Name,Origin,Destination,Date,Departs,Fare
F1,Oban,Mallaig,2027-03-05,08:30,14
F2,Mallaig,Oban,2027-03-05,09:30,14
F3,Oban,Mallaig,2027-03-05,18:15,12
F4,Oban,Mallaig,2027-03-06,08:30,16
F5,Oban,Barra,2027-03-05,13:00,31
F6,Barra,Mallaig,2027-03-06,15:00,22
""",
    "puddings": """Name,Contains gluten,Calories,Country
Lemon Sorbet,no,120,Italy
Mango Sorbet,no,140,India
Treacle Tart,yes,480,England
Almond Tart,yes,410,Portugal
Baked Custard,no,300,Spain
Honey Pastry,yes,350,Greece
""",
}


@pytest.fixture(scope="module")
def assistants(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for name, table in TABLES.items():
        (folder / f"{name}.csv").write_text(table, encoding="utf-8")
    return {name: Assistant(import_domain([folder / f"{name}.csv"], name)) for name in TABLES}


@pytest.mark.parametrize(
    ("table", "lines", "names"),
    [
        ("kayaks", "a red one, but Brennick is not for me", "The Storm"),
        ("kayaks", "the storm kept me up all night, anyway I'd like a yellow one", "Puffin Air"),
        ("kayaks", "something that weighs 30 lbs at most", "Puffin Air"),
        ("kayaks", "the lightest one that isn't inflatable", "Otter 10"),
        ("kayaks", "two seats, between five and six hundred pounds", "Otter 12"),
        ("kayaks", "a Halvard under £200/ok, I can go up to 300", "Puffin Air"),
        ("kayaks", "how much is the otter twelve pro?", "Otter 12 Pro"),
        ("kayaks", "how much is the Otter 14?", ""),
        ("ferries", "from Mallaig to Oban", "F2"),
        ("ferries", "to Mallaig from Barra", "F6"),
        ("ferries", "Oban to Mallaig on March 5th after 5pm", "F3"),
        ("puddings", "a tart, under 450 calories", "Almond Tart"),
        ("puddings", "I'm allergic to gluten, and I'd like more than 200 kcal", "Baked Custard"),
        ("puddings", "something Greek", "Honey Pastry"),
        ("puddings", "a sorbet but no lemon", "Mango Sorbet"),
    ],
)
def test_the_first_item_is_right_with_no_warning(assistants, table, lines, names):
    outcome = play(assistants[table], Case(table, "", lines.split("/"), [names] * bool(names)))
    assert (outcome.ending, outcome.needless_warning) == ("met", False), outcome.transcript


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a blue one with a rudder", "rudder"),
        ("is it good in surf?", "surf"),
        ("great, please order it for me", "order"),
    ],
)
def test_what_the_table_cannot_serve_is_owned_up_to(assistants, text, words):
    conversation = assistants["kayaks"].start()
    conversation.turn(text="tell me about the Otter 12")
    reply = conversation.turn(text=text)
    (ignored,) = reply.ignored
    assert words in ignored
    assert ignored in text
    assert ignored in reply.text
    assert reply.item["name"] == "Otter 12"


@pytest.mark.parametrize("text", ["hi there, how are you today?", "sorry, it's been a long week"])
def test_small_talk_is_no_wish(assistants, text):
    reply = assistants["kayaks"].start().explain_turn(text=text)
    assert (reply.ignored, reply.matches.query.conditions) == ([], [])


@pytest.mark.parametrize("text", ["can I speak to a real person", "get me an agent"])
def test_asking_for_a_person(assistants, text):
    assert assistants["kayaks"].start().turn(text=text).stuck


def test_tomorrow_counts_from_now_in_its_own_offset(assistants):
    def day(now):
        reply = assistants["ferries"].start().explain_turn(text="a ferry tomorrow", now=now)
        return reply.matches.constraints["date"]

    assert day(datetime(2027, 3, 4, 23, 30, tzinfo=UTC)) == "2027-03-05"
    assert day("2027-03-05T00:30:00+01:00") == "2027-03-06"
    with pytest.raises(InputError, match=r"now: .*timezone"):
        day("2027-03-05T00:30:00")


def test_a_wish_whose_every_reading_is_turned_down_is_owned_up_to(assistants):
    conversation = assistants["ferries"].start()
    reply = conversation.turn(text="a ferry on 3/5/2028", now="2027-03-01T12:00:00Z")
    for _ in range(2):
        assert reply.acts[-1]["act"] == "expl-conf"
        reply = conversation.explain_turn(text="no")
    assert "3/5/2028" in reply.ignored[0]
    assert reply.matches.query.conditions == []


def test_the_judge_tells_a_wrong_item_from_a_warning(assistants):
    def ending(text, **case):
        return play(assistants["kayaks"], Case("", "", [text], **case)).ending

    assert ending("a green one", acceptable=["Otter 10"]) == "wrong"
    assert ending("a green one", acceptable=[]) == "wrong"
    assert ending("a green one", acceptable=["Otter 12 Pro"], unsupported="a rudder") == "wrong"
    assert ending("a green one with a rudder", acceptable=["Otter 10"]) == "warned"
