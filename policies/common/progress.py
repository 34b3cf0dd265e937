"""Keeps the parts of a state that say how the conversation is going."""

from dialogue_core.acts import MISSING, NAME, Acts
from dialogue_core.state import SearchState
from policies.common.action_set import Response
from policies.common.evidence import Evidence
from policies.common.situation import Situation

STUCK_AFTER = 3
_COURTESIES = ("thankyou", "ack", "repeat")
_REMEMBERED_DENIALS = 6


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
    state.corrections += min(objection, 1.0)
    state.garbled += 1.0 - evidence.understood

    if state.venue:
        state.early_questions.clear()
    elif evidence.heard.typed and evidence.requested:
        early = [slot for slot, p in evidence.requested.items() if p > 0.5]
        state.early_questions = list(dict.fromkeys(state.early_questions + early))

    if state.denied or evidence.denied:
        denied = [pair for pair, p in evidence.denied.items() if p > 0.5]
        standing = [
            (slot, value)
            for slot, value in dict.fromkeys(state.denied + denied)
            if informed.get(slot, {}).get(value, 0.0) < 0.5
        ]
        state.denied = standing[-_REMEMBERED_DENIALS:]


def note_reply(situation: Situation, action: str, response: Response) -> None:
    state, evidence, acts = situation.state, situation.evidence, response.acts
    moved = situation.constraints != state.constraints or _tells_news(state, acts)
    if acts[0].kind == "bye" or (moved and evidence.understood > 0.5):
        state.stalled = 0
    elif not (state.venue and sum(evidence.kinds.get(kind, 0.0) for kind in _COURTESIES) > 0.5):
        state.stalled += 1
    state.repeats = state.repeats + 1 if action == state.action else 0
    state.system, state.action = acts, action
    state.row = response.row if response.row >= 0 else situation.row
    state.constraints = situation.constraints


def _tells_news(state: SearchState, acts: Acts) -> bool:
    for act in acts:
        if act.slot == NAME and act.kind == "offer":
            if act.value != state.venue:
                return True
        elif (act.kind == "inform" or act.kind == MISSING) and act.slot not in state.answered:
            return True
    return False
