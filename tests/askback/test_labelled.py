import pytest

from askback import Assistant
from askback.evaluation.replay import as_request
from askback.training.labelled import label_calls
from dialogue_core.notation import parse_short, to_json
from simulator_client.dstc.calls import Call, CallTurn
from tests.talking import CAFES

TURN = CallTurn(
    system=parse_short("request(area)"),
    slu=[(parse_short("inform(area=south)"), 0.6), (parse_short("inform(area=west)"), 0.3)],
    asr=[(text, 0.1) for text in ("north", "the north", "south", "i don't mind", "um")],
    transcript="north",
    semantics=[],
    goals={"area": "North"},
    method="byconstraints",
    requested=[],
)
POSTED = as_request(TURN, with_asr=True)


@pytest.mark.parametrize(
    ("channel", "posted"),
    [
        ("slu", {"nbest": POSTED["nbest"]}),
        ("slu+asr", POSTED),
        ("asr", {"asr": POSTED["asr"]}),
        ("best slu", {"nbest": [{"acts": "inform(area=south)"}]}),
        ("transcript", {"text": "north"}),
    ],
)
def test_training_hears_a_call_as_serving_does(channel, posted):
    assistant = Assistant(CAFES, "rules")
    (served,) = assistant.explain_turns(
        [assistant.start()], [posted | {"system_acts": TURN.system}]
    )
    ((turn,),) = label_calls(CAFES, [Call("1", [TURN])], channel)
    assert [{"acts": to_json(g.acts), "score": g.score} for g in turn.heard.nbest] == served.heard
    assert turn.heard.typed == (channel == "transcript")
    assert turn.goals == {"area": "north"}
