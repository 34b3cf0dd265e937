import json
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from askback import Assistant
from dialogue_core.notation import to_short
from dialogue_engine.language import in_english
from dialogue_engine.request import MAX_HYPOTHESES
from dialogue_engine.scores import LONG_LIST, asr_probabilities, slu_probabilities
from tests.conftest import ROOT
from tests.talking import CAFES


@pytest.mark.parametrize(
    ("scores", "probabilities"),
    [
        ([], []),
        ([0.2, 0.7], [0.2, 0.7]),
        ([0.0, 0.7], [0.0, 0.7]),
        ([0.51, 0.51], [0.5, 0.5]),
        ([0.04, 0.02, 0.02, 0.01, 0.01], [0.4, 0.2, 0.2, 0.1, 0.1]),
        # Not set
        ([None], [1]),
        ([0.0], [1]),
        ([None, None], [0.8, 0.2]),
        ([0.0, 0.0], [0.8, 0.2]),
        ([0.92, None], [0.92, 0.02]),
        ([0.92, 0.0], [0.92, 0.02]),
        ([0.2, 0.0, 0.0, 0.0, 0.0], [0.2, 0.05, 0.013, 0.003, 0.001]),
        ([None, 0.4], [0.909, 0.091]),
        # Ranked confidences
        ([0.97, 0.9, 0.9], [0.752, 0.174, 0.044]),
        ([0.6, 0.6], [0.48, 0.12]),
        # Logarithms
        ([-2.5], [0.082]),
        ([-50.0], [0]),
        ([math.log(0.6), math.log(0.3)], [0.6, 0.3]),
        ([0.0, -9.0], [1, 0]),
        ([-0.1, None], [0.905, 0.024]),
        # Unnormalised
        ([228.4], [1]),
        ([228.4, 226.4], [0.967, 0.033]),
        ([-1200.0, -1202.0], [0.967, 0.033]),
    ],
)
def test_a_recognisers_scores(scores, probabilities):
    assert asr_probabilities(scores) == pytest.approx(probabilities, abs=0.001)


@pytest.mark.parametrize(
    ("scores", "probabilities"),
    [
        ([], []),
        ([0.0], [0]),
        ([0.1] * 5, [0.1] * 5),
        ([None], [1]),
        ([None, None], [0.8, 0.2]),
        ([0.92, None], [0.92, 0.02]),
        ([0.6, 0.9], [0.4, 0.6]),
        ([0.97, 0.9, 0.9], [0.519, 0.241, 0.241]),
    ],
)
def test_an_slus_scores(scores, probabilities):
    assert slu_probabilities(scores) == pytest.approx(probabilities, abs=0.001)


def lists(*scores, **size):
    return st.lists(st.one_of(scores), **{"max_size": MAX_HYPOTHESES} | size)


def assert_probabilities(read, scores):
    probabilities = read(scores)
    assert len(probabilities) == len(scores)
    assert all(p >= 0 for p in probabilities)
    assert sum(probabilities) <= 1 + 1e-9


@given(lists(st.none(), st.floats(0, 1.001), st.floats(-20, 0), st.floats(-1e9, 1e9)))
def test_any_recognisers_scores_give_probabilities(scores):
    assert_probabilities(asr_probabilities, scores)


@given(lists(st.none(), st.floats(0, 1.001)))
def test_any_scores_from_0_to_1_give_probabilities(scores):
    assert_probabilities(asr_probabilities, scores)
    assert_probabilities(slu_probabilities, scores)


@given(lists(st.floats(0.001, 1 / LONG_LIST), max_size=LONG_LIST - 1))
def test_probabilities_in_any_order_stay_as_they_are(scores):
    assert asr_probabilities(scores) == slu_probabilities(scores) == scores


@given(lists(st.floats(0.6, 1), min_size=2), st.integers(0, 5))
def test_rivals_never_outvote_the_best_confidence(confidences, unscored):
    scores = [*sorted(confidences, reverse=True), *[None] * unscored]
    for read in (asr_probabilities, slu_probabilities):
        best, *rivals = read(scores)
        assert best >= sum(rivals) - 1e-9


@pytest.fixture(scope="module")
def assistant():
    return Assistant("restaurants")


@pytest.mark.parametrize(
    "scores", [(0.92, None), (0.97, 0.9, 0.9), (0.0,), (None,), (301.2, 301.1, 301.1)]
)
def test_the_first_alternative_is_the_one_acted_on(assistant, scores):
    areas = ("north", "south", "south")
    asr = [
        {"text": f"any food at any price in the {area}", "score": score}
        for area, score in zip(areas, scores, strict=False)
    ]
    (reply,) = assistant.explain_turns([assistant.start()], [{"asr": asr}])
    belief = reply.belief.goals["area"]
    assert belief["north"] > max(0.5, belief.get("south", 0))
    assert "south" not in reply.text


def test_one_hypothesis_is_speech_and_not_typing():
    listener, _ = in_english(CAFES)

    def hear(**given):
        return [to_short(guess.acts) for guess in listener.read(given).hear(()).nbest]

    assert hear(text="zambian food") == ["inform(food=zambian)"]
    assert "inform(food=zambian)" not in hear(asr=[{"text": "zambian food"}])


def test_each_vendor_is_heard_as_the_manual_says(assistant):
    manual = (ROOT / "docs" / "http-api.md").read_text(encoding="utf-8")
    rows = re.findall(r'`(\[\{"(?:text|asr-hyp)".*\])` \| ([\d., ]+) \|$', manual, re.MULTILINE)
    assert len(rows) == 5
    for asr, stated in rows:
        (reply,) = assistant.explain_turns([assistant.start()], [{"asr": json.loads(asr)}])
        assert ", ".join(f"{guess['score']:.2f}" for guess in reply.heard) == stated
