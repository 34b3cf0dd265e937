import copy
from dataclasses import asdict, replace

import pytest

import askback

QUESTION = "tell me the phone number of Baan Mali"


@pytest.fixture(scope="module")
def assistant(tmp_path_factory):
    return askback.Assistant(models=tmp_path_factory.mktemp("models"))


def test_it_answers_as_the_service_does(assistant, service_url):
    with askback.Client(service_url) as client:
        greeting = client.start()
        conversation = assistant.start(greeting.session)
        assert conversation.reply == greeting
        for said in (
            {"text": "help"},
            {"nbest": [{"acts": "inform(food=thai)", "score": 0.6}]},
            {"asr": [{"text": "yes"}], "system_acts": "expl-conf(area=east)"},
            {"text": QUESTION},
            {"text": "bye"},
        ):
            assert conversation.turn(**said) == client.turn(greeting.session, **said)
    assert conversation.reply.done


def test_an_explained_reply_has_the_plain_one_in_it(assistant):
    conversation = assistant.start()
    explained = conversation.explain_turn(text="thai food")
    assert explained.matches.constraints == {"food": "thai"}
    assert asdict(conversation.reply).items() <= asdict(explained).items()


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ({}, "needs one of"),
        ({"txt": "thai"}, "nearest known: text"),
        ({"text": "x" * 1001}, "at most 1000"),
        ({"text": "thai", "nbest": []}, "text goes alone"),
        ({"nbest": [{"acts": "inform(fod=thai)"}], "system_acts": "reqmore"}, "unknown slot"),
    ],
)
def test_a_refused_turn_changes_nothing(assistant, said, cause):
    conversation = assistant.start()
    conversation.turn(text="cheap")
    before = copy.deepcopy((conversation.state, conversation.reply))
    with pytest.raises(askback.InputError, match=cause):
        conversation.turn(**said)
    assert (conversation.state, conversation.reply) == before


def test_a_refused_batch_changes_no_conversation(assistant):
    first, second = assistant.start(), assistant.start()
    with pytest.raises(askback.InputError):
        assistant.explain_turns([first, second], [{"text": "no", "system_acts": "reqmore"}, {}])
    assert first.state == assistant.start().state


def test_a_batch_pairs_inputs_with_its_own_conversations(assistant):
    first, second = assistant.start(), assistant.start()
    inputs = [{"text": "thai"}, {"text": "north"}]
    stranger = askback.Assistant("tourist", "handcrafted").start()
    for conversations in ([first], [first, first], [first, stranger]):
        with pytest.raises(askback.InputError, match="one input each"):
            assistant.explain_turns(conversations, inputs)
    replies = assistant.explain_turns([first, second], inputs)
    assert [r.matches.constraints for r in replies] == [{"food": "thai"}, {"area": "north"}]
    assert assistant.explain_turns([], []) == []


def test_changing_a_reply_spoils_no_other(assistant):
    reply = assistant.start().turn(text=QUESTION)
    original = replace(reply, item=dict(reply.item))
    reply.item.clear()
    assert assistant.start().turn(text=QUESTION) == original


@pytest.mark.parametrize("wish", [{"domain": "turist"}, {"policy": "handcraft"}])
def test_unknown_names_get_the_nearest(wish):
    with pytest.raises(askback.InputError, match=r"nearest known: (tourist|handcrafted)"):
        askback.Assistant(**wish)
