from dialogue_core.conversation import ConversationState
from dialogue_engine.desk import Desk
from dialogue_engine.engine import Engine
from dialogue_engine.language import in_english
from dialogue_engine.listener import Listener
from dialogue_engine.presenter import Presenter
from dialogue_text.parsing import TextParser
from tests.talking import CAFES, shipped


def test_text_is_parsed_once_and_heard_against_whatever_was_said_last():
    class Counting(TextParser):
        calls = 0

        def analyse(self, *given):
            self.calls += 1
            return super().analyse(*given)

    parser = Counting(CAFES)
    listener, engine = Listener(CAFES, parser), Engine(Desk(shipped("default").manager(CAFES)))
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
    engine = Engine(Desk(shipped("default").manager(CAFES), Presenter(CAFES, Terse())))
    given = listener.read({"nbest": [{"acts": "bye()"}]})
    assert engine.take_turns([ConversationState()], [given])[0].display.text == "bye"
