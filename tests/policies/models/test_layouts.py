"""An older model selects what it knows from today's features and actions."""

import subprocess
import sys

import pytest
import torch

from dialogue_core.errors import InputError
from policies.common.layout import Layout, select
from policies.learning.networks import SharedSlots, widen
from tests.conftest import ROOT

WITH_ONE_MORE_OF_EACH = """
from dialogue_core import acts
acts.USER_KINDS = ("shrug", *acts.USER_KINDS)
from policies.default import features
features._USER_KINDS = ("shrug", *features._USER_KINDS)
layout = features._LAYOUT
features._LAYOUT = type(layout)(("user.shrug", *layout.general), layout.per_slot)
"""
TALK = """
import askback
reply = askback.Assistant(policy="default@1").start().explain_turn(text="thai in the north")
print(reply.action, reply.belief.goals, reply.action_scores)
"""


def test_a_new_user_act_changes_nothing_for_an_older_model():
    before, after = (
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT)
        for code in (TALK, WITH_ONE_MORE_OF_EACH + TALK)
    )
    assert b"thai" in before
    assert after == before


def test_a_column_that_this_release_lacks_is_named():
    assert select(["c", "a"], ["a", "b", "c"]).tolist() == [2, 0]
    with pytest.raises(InputError, match="trained with z"):
        select(["a", "z"], ["a", "b"])


def test_a_widened_network_scores_its_old_actions_as_before():
    torch.manual_seed(0)
    inputs = Layout(("a", "b"), ("x",)), Layout(("b", "new", "a"), ("new", "x"))
    outputs = Layout(("go",), ("ask",)), Layout(("new", "go"), ("ask", "new"))
    old, new = (
        SharedSlots(i.widths, (8, 8), o.widths) for i, o in zip(inputs, outputs, strict=True)
    )
    new.load_state_dict(widen(old.state_dict(), inputs, outputs))
    scores = new(torch.tensor([[2.0, 9, 1, 9, 3]]))
    torch.testing.assert_close(scores[:, 1:3], old(torch.tensor([[1.0, 2, 3]])))
