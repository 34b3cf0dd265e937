"""Which rich actions are polite now.

Simulated users put up with being ignored, and real ones don't. So these rules are part of the
learning problem: the policy trains and serves under the same mask.
"""

from msgspec import Struct

from dialogue.acts import DONTCARE, NAME
from policies.actions.base import MOST_STATED, ActionSet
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
    """The constraints that an offer may break: doubtful ones, and ones just refused in vain."""
    refused = _still_refused(situation)
    return [
        slot
        for slot in situation.constraints
        if (slot in refused and situation.state.repeats)
        or (
            not just_told(situation, slot)
            and (slot in refused or situation.leaders.get(slot, NO_LEADERS).p < _DOUBTFUL)
        )
    ]


def _still_refused(situation: Situation) -> list[str]:
    """The slots of the `canthelp` just said, if the user has changed none of them."""
    refused = {act.slot: act.value for act in situation.state.system if act.kind == "canthelp"}
    return list(refused) if refused.items() <= situation.constraints.items() else []


def fits(actions: ActionSet, situation: Situation) -> bool:
    """Whether the item under discussion meets the constraints."""
    return situation.row >= 0 and bool(
        situation.matches.rows & actions.catalogue.only(situation.row)
    )


class Demands(Struct, frozen=True, gc=False):
    """What the user has just said so clearly that the reply must heed it."""

    question: bool
    revision: bool
    another_item: bool
    """The item under discussion is turned down, or has a value that is."""


def read_demands(actions: ActionSet, situation: Situation) -> Demands:
    evidence, kinds = situation.evidence, situation.evidence.kinds
    turned_down = situation.row >= 0 and (
        (kinds.get("reqalts", 0.0) >= CLEAR and not evidence.informed)
        or any(
            p >= CLEAR and value in actions.catalogue.columns[slot][situation.row]
            for (slot, value), p in evidence.denied.items()
        )
    )
    return Demands(
        question=kinds.get("request", 0.0) + kinds.get("confirm", 0.0) >= CLEAR,
        revision=kinds.get("inform", 0.0) + kinds.get("deny", 0.0) >= CLEAR
        or (not situation.matches.count and _has_unknown_value(actions, situation)),
        another_item=turned_down,
    )


def allowed_actions(actions: ActionSet, situation: Situation) -> list[bool]:
    """A flag for each action, in the order of `RichActions.list_moves`."""
    state, evidence = situation.state, situation.evidence
    demands, found = read_demands(actions, situation), situation.matches.count > 0
    replies = _allowed_replies(actions, situation, demands)
    # No question of ours comes before what the user is waiting for.
    waiting = any(replies) and (
        demands.question
        or demands.another_item
        or named_item(situation)[1] >= CLEAR
        or (demands.revision and not found)
    )
    unclear = evidence.understood < CLEAR or evidence.heard.nbest[0].score < CLEAR
    prompts = [
        situation.row >= 0 and not (waiting or demands.revision) and state.action != "reqmore",
        unclear and not waiting,
    ]
    for slot in actions.domain.search:
        lead = situation.leaders.get(slot, NO_LEADERS)
        unsure = not (waiting or just_told(situation, slot)) and (lead.p < _SETTLED or not found)
        prompts += (unsure, unsure and lead.p > _AUDIBLE, unsure and lead.second_p > _AUDIBLE)

    allowed = replies + prompts
    if state.repeats and (worn := actions.index.get(state.action, 0)) >= len(replies):
        allowed[worn] = False  # Never the same question three times running.
    if not any(allowed):
        allowed[actions.index["offer" if found else "canthelp"]] = True
    return allowed


def _allowed_replies(actions: ActionSet, situation: Situation, demands: Demands) -> list[bool]:
    """Flags for the actions that tell the user something."""
    state, kinds = situation.state, situation.evidence.kinds
    found, discussing = situation.matches.count > 0, situation.row >= 0
    suits = fits(actions, situation)
    staying = discussing and not demands.another_item and (suits or not demands.revision)
    name, name_p = named_item(situation)
    elsewhere = name_p > _AUDIBLE and (name != state.venue or not discussing)

    offer = alternative = closest = refuse = False
    answer = staying and bool(questions(situation))
    if name_p >= CLEAR:
        staying = discussing and not elsewhere and not demands.another_item
        answer = staying and bool(questions(situation))
    elif not (demands.question and staying):
        # Before the user has wished for anything, an offer would come out of the blue.
        ready = bool(situation.constraints or state.denied) or discussing or state.turn > 3
        offer = found and ready and not suits
        restless = "reqalts" in kinds or "reqmore" in kinds or "negate" in kinds or "deny" in kinds
        alternative = found and suits and (restless or state.method.get("byalternatives", 0) > 0.5)
        if not found:
            loose = [] if _has_unknown_value(actions, situation) else yielding(situation)
            firm = (pair for pair in situation.constraints.items() if pair[0] not in loose)
            closest = bool(loose and actions.catalogue.matching(firm))
            refused_twice = state.action == "canthelp" and state.repeats > 0
            refuse = not (refused_twice and _still_refused(situation))
    crowded = len(actions.domain.search) > MOST_STATED and bool(state.told)
    offers = [offer, offer and crowded, alternative, closest]
    return [*offers, answer, staying, staying and crowded, elsewhere, refuse]


def _has_unknown_value(actions: ActionSet, situation: Situation) -> bool:
    informed = situation.evidence.informed
    fresh = (pair for pair in situation.constraints.items() if pair[1] in informed.get(pair[0], ()))
    return not all(actions.domain.knows(*pair) for pair in fresh)
