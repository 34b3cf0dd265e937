"""Tells "Indian or French" from "not Indian, French" whose "not" the recogniser has lost."""

from dialogue_core.acts import Act, Acts, Hypothesis
from dialogue_core.facets import ORDER, is_value
from dialogue_core.state import SearchState
from policies.common.evidence import CERTAIN

_VALUE_STATEMENTS = ("inform", "impl-conf", "expl-conf", "canthelp")


def open_to_correction(state: SearchState, typed: bool) -> set[Act]:
    """The values that the system has just said, as a user would inform them.

    Under an order the whole query is echoed, and a user does repeat a set that was half heard.
    """
    if typed or ORDER in state.constraints:
        return set()
    return {
        Act("inform", act.slot, act.value)
        for act in state.system
        if act.kind in _VALUE_STATEMENTS and is_value(state.constraints.get(act.slot, ""))
    }


def without_contrasts(guess: Hypothesis, said: set[Act]) -> Acts:
    """One of those values, heard beside another of its slot, is the one being corrected."""
    if guess.score >= CERTAIN or said.isdisjoint(guess.acts):
        return guess.acts
    corrected = {act.slot for act in guess.acts if act.kind == "inform" and act not in said}
    return tuple(act for act in guess.acts if not (act in said and act.slot in corrected))
