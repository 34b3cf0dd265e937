"""Keeps the parts of a state that say how the conversation is going."""

from dialogue_core.acts import GOODBYE, LISTED, MISSING, NAME, Acts
from dialogue_core.catalogue import Catalogue
from dialogue_core.catalogue.identity import identify
from dialogue_core.state import SearchState
from policies.common.action_set import Response
from policies.common.evidence import Evidence
from policies.common.situation import Situation

STUCK_AFTER = 3
_BY_REFERENCE = ("describe_named", "pick")
_COURTESIES = ("thankyou", "ack", "repeat")
_AFTERTHOUGHTS = frozenset({*_COURTESIES, "affirm", "bye", "help", "null", "silence"})
_NEWS = (LISTED, "matches", "available", "available.at-most")


def starts_afresh(state: SearchState, evidence: Evidence) -> bool:
    """After a goodbye, a wish opens a new search. A question goes on with the old one."""
    mass = evidence.kinds.get
    if mass("request", 0.0) + mass("confirm", 0.0) > 0.5 and evidence.informed.keys() <= {NAME}:
        return False
    return max(mass("inform", 0.0), mass("hello", 0.0)) > 0.5


def note_reaction(state: SearchState, evidence: Evidence) -> None:
    """Record how the user took the last reply."""
    stated, informed, kinds = evidence.context.stated, evidence.informed, evidence.kinds
    objection = kinds.get("deny", 0.0) + kinds.get("negate", 0.0)
    for slot, heard in informed.items():
        if slot in stated:
            objection += sum(heard.values()) - heard.get(stated[slot], 0.0)
    if objection > 0.5:
        # People object to one thing at a time, so the rest of that offer is unchecked.
        for slot in stated:
            state.told.pop(slot, None)
    if not kinds.keys() <= _AFTERTHOUGHTS:
        state.ended = False
    state.corrections += min(objection, 1.0)
    state.garbled += 1.0 - evidence.understood

    if state.venue:
        state.early_questions.clear()
    elif evidence.heard.typed and evidence.requested:
        early = [slot for slot, p in evidence.requested.items() if p > 0.5]
        state.early_questions = list(dict.fromkeys(state.early_questions + early))


def note_reply(catalogue: Catalogue, situation: Situation, action: str, response: Response) -> None:
    state, evidence, acts = situation.state, situation.evidence, response.acts
    changed = situation.constraints != state.constraints
    row = response.row if response.row >= 0 else situation.row
    moved = changed or row != state.row or _tells_news(state, acts)
    if action == "handover":
        state.stalled = max(state.stalled, STUCK_AFTER)
    elif acts[0].kind == "bye" or (moved and evidence.understood > 0.5):
        state.stalled = 0
    elif not evidence.doubts and not (
        state.venue and sum(evidence.kinds.get(kind, 0.0) for kind in _COURTESIES) > 0.5
    ):
        state.stalled += 1
    state.repeats = state.repeats + 1 if action == state.action else 0
    state.system, state.action = acts, action
    state.item_is_current = situation.suits or row != state.row or action in _BY_REFERENCE
    if row != state.row:
        state.item = identify(catalogue, row) if row >= 0 else None
    if response.listed:
        state.listed = [identify(catalogue, listed) for listed in response.listed]
    state.ended |= acts == GOODBYE
    state.constraints = situation.constraints


def _tells_news(state: SearchState, acts: Acts) -> bool:
    for act in acts:
        if act.slot == NAME and act.kind == "offer":
            if act.value != state.venue:
                return True
        elif ((act.kind == "inform" or act.kind == MISSING) and act.slot not in state.answered) or (
            act.kind in _NEWS and acts != state.system
        ):
            return True
    return False
