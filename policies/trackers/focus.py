"""The focus tracker: new evidence takes its share, and the old belief keeps the rest.

DSTC2 and PyDial agree on goals. They differ on the method and on a user's `confirm`.
"""

from collections.abc import Sequence

from dialogue_core.state import SearchState
from policies.common.evidence import QUESTION, Evidence
from policies.trackers import Tracker

_KEPT_VALUES = 8
_NEGLIGIBLE = 1e-4


def track_as_dstc(states: Sequence[SearchState], batch: Sequence[Evidence]) -> None:
    for state, evidence in zip(states, batch, strict=True):
        _update_goals(state, evidence)
        _update_requested(state, evidence)
        heard = {method: p for method, p in evidence.methods.items() if method != QUESTION}
        state.method = focus(state.method or {"none": 1.0}, heard)


def track_as_pydial(states: Sequence[SearchState], batch: Sequence[Evidence]) -> None:
    for state, evidence in zip(states, batch, strict=True):
        _update_goals(state, evidence)
        _update_requested(state, evidence)
        for (slot, _), p in evidence.confirmed.items():
            state.requested[slot] = min(1.0, state.requested.get(slot, 0.0) + p)

        heard = dict(evidence.methods)
        # PyDial means to wait for an offer, but its flag for that survives from earlier dialogues.
        if asking := heard.pop(QUESTION, 0.0):
            heard["byname"] = heard.get("byname", 0.0) + asking
        # PyDial never decays "none"; it only shrinks as the others are added.
        method = focus(state.method, heard) | {"none": state.method.get("none", 1.0)}
        total = sum(method.values())
        state.method = {name: p / total for name, p in method.items()}


FOCUS_TRACKERS: dict[str, Tracker] = {"focus": track_as_dstc, "focus-pydial": track_as_pydial}


def focus(belief: dict[str, float], heard: dict[str, float]) -> dict[str, float]:
    kept = 1.0 - sum(heard.values())
    updated = {value: p * kept for value, p in belief.items() if p * kept > _NEGLIGIBLE}
    for value, p in heard.items():
        updated[value] = updated.get(value, 0.0) + p
    while len(updated) > _KEPT_VALUES:
        del updated[min(updated, key=updated.__getitem__)]
    return updated


def _update_goals(state: SearchState, evidence: Evidence) -> None:
    for slot, heard in evidence.informed.items():
        state.goals[slot] = focus(state.goals.get(slot, {}), heard)


def _update_requested(state: SearchState, evidence: Evidence) -> None:
    requested = state.requested
    for slot in evidence.context.stated:
        requested.pop(slot, None)
    for slot, p in evidence.requested.items():
        requested[slot] = min(1.0, requested.get(slot, 0.0) + p)
