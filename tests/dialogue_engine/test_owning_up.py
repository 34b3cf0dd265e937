"""What no column serves is named back, under every policy."""

import pytest

from askback import Assistant
from dialogue_core.errors import InputError
from tests.shopping import HOTELS, Shopping, kinds

POLICIES = ("default", "eager", "handcrafted", "rules")


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("kind", ["want", "ask", "do"])
def test_the_words_are_in_the_text_and_in_ignored_once(policy, kind):
    shopping = Shopping(policy=policy)
    reply = shopping.say(f"inform(area=beach) {kind}(words=A <b>sea</b> view)")
    assert reply.ignored == ["A <b>sea</b> view"]
    assert '"A <b>sea</b> view"' in reply.text
    assert reply.matches.constraints == {"area": "beach"}
    assert shopping.say("repeat()").ignored == []


@pytest.mark.parametrize("policy", POLICIES)
def test_a_request_beside_a_goodbye_does_not_end_as_if_it_were_done(policy):
    shopping = Shopping(policy=policy)
    shopping.say("inform(name=Lido)")
    reply = shopping.say("do(words=book it) thankyou() bye()")
    assert (reply.done, reply.ignored) == (False, ["book it"])
    assert "nothing has been done" in reply.text


def test_the_item_stays_after_a_request_that_cannot_be_carried_out():
    shopping = Shopping()
    shopping.say("inform(name=Lido)")
    reply = shopping.say("do(words=book it)")
    assert (reply.item["name"], kinds(reply)) == ("Lido", ["ignore.do", "reqmore"])


@pytest.mark.parametrize("policy", POLICIES)
def test_asking_for_a_person_is_stuck_at_once(policy):
    reply = Shopping(policy=policy).say("human()")
    assert (reply.stuck, kinds(reply)) == (True, ["handover"])
    assert "person" in reply.text


def test_a_minority_of_hypotheses_does_not_draw_a_warning():
    nbest = [
        {"acts": "inform(area=beach)", "score": 0.7},
        {"acts": "inform(area=beach) want(words=peach)", "score": 0.3},
    ]
    assert Assistant(HOTELS).start().turn(nbest=nbest).ignored == []


@pytest.mark.parametrize("acts", ["want()", "want(pool)", "do(words= )", f"ask(words={'x' * 201})"])
def test_they_need_words(acts):
    with pytest.raises(InputError, match="words"):
        Shopping().say(acts)
