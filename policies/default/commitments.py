"""Which of the belief's candidates are taken as the user's wishes.

The tracker weighs what is in doubt. What was said clearly is firm: it holds, whatever the tracker
goes on to think, until the user says something about it.
"""

from dialogue_core.acts import DONTCARE, NAME, THIS
from dialogue_core.domain import Domain
from dialogue_core.facets import candidate_of, condition_of, facet_of, is_slot, is_value
from dialogue_core.query import Condition
from dialogue_core.state import SearchState
from policies.common.evidence import Evidence
from policies.common.situation import Leaders, Situation
from policies.default.obligations import AUDIBLE, CLEAR
from policies.default.revisions import MAX_CONDITIONS


def accept(
    domain: Domain, state: SearchState, leaders: dict[str, Leaders], evidence: Evidence
) -> dict[str, str]:
    accepted = {
        facet: candidate
        for facet, heard in evidence.informed.items()
        for candidate, p in heard.items()
        if facet != NAME
        and (p >= CLEAR or (p > 0.5 and _needs_no_doubt(domain, evidence, facet, candidate)))
    }
    for facet in state.firm:
        if not _is_disputed(evidence, facet, state.constraints[facet]):
            accepted.setdefault(facet, state.constraints[facet])
    queried = _only_queried(state, evidence)
    for facet, lead in leaders.items():
        if facet in queried:
            if facet in state.constraints:
                accepted.setdefault(facet, state.constraints[facet])
        elif lead.p > lead.unstated and facet != NAME:
            accepted.setdefault(facet, lead.value)
    return accepted if all(map(is_slot, accepted)) else _without_excluded(accepted)


def note_commitments(situation: Situation) -> None:
    state, evidence, constraints = situation.state, situation.evidence, situation.constraints
    state.queried = _only_queried(state, evidence)
    state.firm = [
        facet
        for facet, candidate in constraints.items()
        if _is_clear(evidence, facet, candidate)
        or (facet in state.firm and not _is_disputed(evidence, facet, candidate))
    ]
    # Forget the conditions that were lifted, and those in doubt that there is no room for.
    spare = [facet for facet in situation.leaders if not (is_slot(facet) or facet in constraints)]
    for rank, facet in enumerate(spare):
        lead = situation.leaders[facet]
        lifted = _is_clear(evidence, facet, DONTCARE) or (
            lead.value == DONTCARE and not lead.second
        )
        if lifted or rank >= MAX_CONDITIONS // 2:
            del state.goals[facet]
            state.memory.pop(facet, None)


def _only_queried(state: SearchState, evidence: Evidence) -> list[str]:
    """The tracker has learned that callers who ask "is it cheap?" often want that. Not all do."""
    if not (state.queried or evidence.confirmed):
        return state.queried
    asked = (slot for (slot, _), p in evidence.confirmed.items() if p >= CLEAR and state.item)
    slots = dict.fromkeys([*state.queried, *asked])
    return [slot for slot in slots if slot not in evidence.informed]


def _is_clear(evidence: Evidence, facet: str, candidate: str) -> bool:
    return facet in evidence.informed and evidence.informed[facet].get(candidate, 0.0) >= CLEAR


def _needs_no_doubt(domain: Domain, evidence: Evidence, facet: str, candidate: str) -> bool:
    """It was typed, or is a value that the tracker would doubt only because no item has it."""
    if is_slot(facet) and is_value(candidate):
        return not domain.knows(facet, candidate)
    return evidence.heard.typed


def _is_disputed(evidence: Evidence, facet: str, candidate: str) -> bool:
    context, doubt = evidence.context, 0.0
    if heard := evidence.informed.get(facet):
        doubt = sum(heard.values()) - heard.get(candidate, 0.0)
    if facet == context.topic:
        doubt += evidence.kinds.get("negate", 0.0) + evidence.kinds.get(THIS, 0.0)
    if evidence.confirmed and not evidence.heard.typed and candidate == DONTCARE:
        doubt += sum(p for (slot, _), p in evidence.confirmed.items() if slot == facet)
    return doubt > AUDIBLE


def _without_excluded(accepted: dict[str, str]) -> dict[str, str]:
    """Without lifted conditions, and with no value both wanted and excluded."""
    standing = {f: c for f, c in accepted.items() if is_slot(f) or c != DONTCARE}
    for slot, candidate in list(standing.items()):
        if is_slot(slot) and candidate != DONTCARE:
            values = tuple(
                value
                for value in condition_of(slot, candidate).values
                if facet_of(Condition("deny", slot, (value,))) not in standing
            )
            standing[slot] = candidate_of(Condition("inform", slot, values)) if values else DONTCARE
    return standing
