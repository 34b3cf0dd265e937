"""Tells "Indian or French" from "not Indian, French" whose "not" the recogniser has lost."""

from dialogue_core.acts import Act, Acts, Hypothesis
from dialogue_core.facets import ORDER, is_value
from dialogue_core.state import SearchState
from policies.common.evidence import CERTAIN

_VALUE_STATEMENTS = ("inform", "impl-conf", "expl-conf", "canthelp")


def without_contrasts(state: SearchState, guess: Hypothesis, typed: bool) -> Acts:
    """A value that the system has just said, heard beside another, is the one being corrected.

    Under an order the whole query is echoed, and a user does repeat a set that was half heard.
    """
    if typed or guess.score >= CERTAIN or ORDER in state.constraints:
        return guess.acts
    said = {Act("inform", a.slot, a.value) for a in state.system if a.kind in _VALUE_STATEMENTS}
    corrected = {
        act.slot
        for act in guess.acts
        if act.kind == "inform"
        and act not in said
        and is_value(state.constraints.get(act.slot, ""))
    }
    return tuple(act for act in guess.acts if not (act in said and act.slot in corrected))
