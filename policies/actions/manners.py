"""Which rich actions are polite now.

Simulated users put up with being ignored, and real ones don't. So these rules are part of the
learning problem: the policy trains and serves under the same mask.
"""

from dialogue.acts import DONTCARE, NAME
from policies.actions.base import ActionSet
from policies.situation import NO_LEADERS, Situation

CLEAR = 0.9
"""Evidence this strong is taken at its word."""
_SETTLED = 0.8
_DOUBTFUL = 0.7
_AUDIBLE = 0.1
_WORTH_ANSWERING = 0.05


def questions(situation: Situation, sure: bool = False) -> list[str]:
    """The slots that the user has asked about, and not yet been told."""
    evidence, requested = situation.evidence, situation.state.requested
    if not (requested or evidence.requested or evidence.confirmed):
        return []
    believed, heard = (0.5, 0.5) if sure else (_WORTH_ANSWERING, _AUDIBLE)
    slots = [slot for slot, p in evidence.requested.items() if p > heard]
    slots += [slot for slot, p in requested.items() if p > believed]
    slots += [slot for (slot, _), p in evidence.confirmed.items() if p > heard]
    return list(dict.fromkeys(slots))


def named_item(situation: Situation) -> tuple[str, float]:
    """The name likeliest to have been said in this turn, and how likely that is."""
    heard = situation.evidence.informed.get(NAME)
    if not heard:
        return "", 0.0
    name = max(heard, key=heard.__getitem__)
    return ("", 0.0) if name == DONTCARE else (name, heard[name])


def just_told(situation: Situation, slot: str) -> bool:
    heard = situation.evidence.informed.get(slot)
    return heard is not None and max(heard.values()) >= CLEAR


def yielding(situation: Situation) -> list[str]:
    """The constraints that an offer may break: doubtful ones, and ones already refused."""
    refused = {(a.slot, a.value) for a in situation.state.system if a.kind == "canthelp"}
    unrevised = refused <= situation.constraints.items()
    return [
        slot
        for slot, value in situation.constraints.items()
        if (unrevised and (slot, value) in refused and situation.state.repeats)
        or (
            not just_told(situation, slot)
            and (
                situation.leaders.get(slot, NO_LEADERS).p < _DOUBTFUL
                or (unrevised and (slot, value) in refused)
            )
        )
    ]


def fits(actions: ActionSet, situation: Situation) -> bool:
    """Whether the item under discussion meets the constraints."""
    return situation.row >= 0 and bool(
        situation.matches.rows & actions.catalogue.only(situation.row)
    )


def allowed_actions(actions: ActionSet, situation: Situation) -> list[bool]:
    state, evidence, constraints = situation.state, situation.evidence, situation.constraints
    kinds, found, discussing = evidence.kinds, situation.matches.count > 0, situation.row >= 0
    suits = fits(actions, situation)
    name, name_p = named_item(situation)
    elsewhere = name_p > _AUDIBLE and (name != state.venue or not discussing)
    asked = bool(questions(situation))

    asking = kinds.get("request", 0.0) + kinds.get("confirm", 0.0) >= CLEAR
    revising = evidence.methods.get("byconstraints", 0.0) + kinds.get("deny", 0.0) >= CLEAR
    rejecting = discussing and (
        kinds.get("reqalts", 0.0) >= CLEAR or evidence.denied.get((NAME, state.venue), 0.0) >= CLEAR
    )
    unwanted = discussing and any(
        p >= CLEAR and value in actions.catalogue.columns[slot][situation.row]
        for (slot, value), p in evidence.denied.items()
    )
    staying = discussing and not (rejecting or unwanted or (revising and not suits))
    # Before the user has wished for anything, an offer would come out of the blue.
    ready = bool(constraints or state.denied or discussing) or state.turn > 3
    restless = (
        rejecting or state.method.get("byalternatives", 0.0) + kinds.get("negate", 0.0) > 0.05
    )
    # The same thing is never asked, or refused, three times running.
    worn = state.action if state.repeats and constraints == state.constraints else ""

    closest = False
    if not found and (loose := yielding(situation)):
        firm = (pair for pair in constraints.items() if pair[0] not in loose)
        closest = bool(actions.catalogue.matching(firm))
    allowed = [
        found and ready and not (suits and rejecting and not evidence.informed),
        found and discussing and (restless or "reqalts" in kinds or "reqmore" in kinds),
        closest,
        staying and asked,
        staying and (asked or not suits),
        elsewhere,
        not found and worn != "canthelp",
    ]
    # What is said clearly gets its reply at once.
    if elsewhere and name_p >= CLEAR:
        return _only(actions, {5})
    if asking and staying:
        return _only(actions, {3, 4})
    pressed = (asking or rejecting or (revising and not found)) and any(allowed)
    pressed |= allowed[6] and any(not actions.domain.knows(*pair) for pair in constraints.items())

    state_worn = state.action if state.repeats else ""
    allowed.append(staying and not (pressed or revising) and state.action != "reqmore")
    unclear = evidence.understood < CLEAR or evidence.heard.nbest[0].score < CLEAR
    allowed.append(not pressed and unclear and state_worn != "repeat")
    for slot in actions.domain.search:
        lead = situation.leaders.get(slot, NO_LEADERS)
        unsure = not (pressed or just_told(situation, slot)) and (lead.p < _SETTLED or not found)
        allowed += (unsure, unsure and lead.p > _AUDIBLE, unsure and lead.second_p > _AUDIBLE)
    if (index := actions.index.get(state_worn, 0)) > 8:
        allowed[index] = False
    if not any(allowed):
        allowed[0 if found else 6] = True
    return allowed


def _only(actions: ActionSet, indices: set[int]) -> list[bool]:
    return [index in indices for index in range(len(actions.names))]
