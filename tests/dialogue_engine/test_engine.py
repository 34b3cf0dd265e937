import msgspec

from dialogue_core.conversation import ConversationState
from dialogue_core.domain_folder import load_domain
from dialogue_core.state import TaskState
from dialogue_engine.engine import Engine
from dialogue_engine.language import in_english
from dialogue_engine.listener import Listener
from dialogue_engine.presenter import Presenter
from dialogue_text.parsing import TextParser
from tests.talking import CAFES, shipped


def speaker_in(domain):
    listener, presenter = in_english(domain)
    engine = Engine(shipped("default").manager(domain), presenter)

    def say(conversation, text):
        return engine.take_turns([conversation], [listener.read({"text": text})]).displays[0]

    return say


def test_a_conversation_keeps_a_goal_for_each_domain_and_its_task():
    cafes, restaurants = speaker_in(CAFES), speaker_in(load_domain())
    conversation = ConversationState(task=TaskState("cafes", "book", {"people": "4"}))
    cafes(conversation, "tell me about Cedar")
    restaurants(conversation, "thai food")
    stored = msgspec.msgpack.encode(conversation)
    conversation = msgspec.msgpack.decode(stored, type=ConversationState)
    assert "03" in cafes(conversation, "what is the phone number?").text
    assert (conversation.turn, conversation.domain) == (3, "cafes")
    assert "thai" in conversation.searches["restaurants"].goals["food"]
    assert conversation.task.fields == {"people": "4"}


def test_text_is_parsed_once_and_heard_against_whatever_was_said_last():
    class Counting(TextParser):
        calls = 0

        def analyse(self, *given):
            self.calls += 1
            return super().analyse(*given)

    parser = Counting(CAFES)
    listener, engine = Listener(CAFES, parser), Engine(shipped("default").manager(CAFES))
    given = listener.read({"text": "I don't mind"})
    for slot in ("area", "food"):
        conversation = ConversationState()
        conversation.enter(CAFES).overrule(listener.read(after(slot)).system_acts)
        engine.take_turns([conversation], [given])
        assert list(conversation.search.goals) == [slot]
    assert parser.calls == 1


def after(slot):
    return {"nbest": [], "system_acts": f"request({slot})"}


def test_any_speaker_can_word_the_reply():
    class Terse:
        def say(self, acts):
            return "/".join(act.kind for act in acts)

    listener, _ = in_english(CAFES)
    engine = Engine(shipped("default").manager(CAFES), Presenter(CAFES, Terse()))
    given = listener.read({"nbest": [{"acts": "bye()"}]})
    assert engine.take_turns([ConversationState()], [given]).displays[0].text == "bye"
