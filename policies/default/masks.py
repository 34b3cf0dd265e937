"""The action mask of the default policy.

Simulated users put up with being ignored, and real ones don't. So these rules are part of the
learning problem: the policy trains and serves under the same mask. They are strictest for typed
turns, where nothing can have been misheard.
"""

from typing import NamedTuple

from dialogue_core.acts import DONTCARE
from dialogue_core.catalogue import Catalogue, Rows
from policies.common.action_set import MOST_STATED, ActionSet
from policies.common.situation import NO_LEADERS, Situation
from policies.default.obligations import (
    AUDIBLE,
    CLEAR,
    Obligations,
    just_told,
    named_item,
    questions,
    read_obligations,
)

_SETTLED = 0.8
_DOUBTFUL = 0.7


class Replies(NamedTuple):
    """Flags for the actions that tell the user something. They come first in the action set."""

    offer: bool
    offer_probing: bool
    offer_alternative: bool
    offer_closest: bool
    answer: bool
    restate: bool
    restate_probing: bool
    describe_named: bool
    canthelp: bool


class ActionMask:
    def __init__(self, actions: ActionSet) -> None:
        assert tuple(actions.names[: len(Replies._fields)]) == Replies._fields
        self._actions = actions
        domain = actions.domain
        self._crowded = len(domain.search) > MOST_STATED
        # A yes/no question is an odd way to open, unless there is no other.
        self._openers = {s for s in domain.search if not domain.is_yes_no(s)} or set(domain.search)

    def allowed(self, situation: Situation) -> list[bool]:
        """A flag for each action, in the order of `RichActions.list_moves`."""
        state, evidence, index = situation.state, situation.evidence, self._actions.index
        obligations, found = (
            read_obligations(self._actions.domain, situation),
            situation.matches.count > 0,
        )
        if obligations.closing and state.action != "reqmore":
            return self._only("reqmore")
        if evidence.heard.typed and situation.row >= 0 and not evidence.understood:
            return self._only("reqmore" if state.action == "repeat" else "repeat")

        replies = self._replies(situation, obligations)
        # No question of ours comes before what the user is waiting for.
        waiting = any(replies) and (
            obligations.question
            or obligations.another_item
            or (obligations.revision and not found)
            or named_item(situation)[1] >= CLEAR
        )
        if waiting:
            return [*replies, *[False] * (len(index) - len(replies))]
        allowed = [*replies, *self._prompts(situation, obligations)]
        if state.repeats and (worn := index.get(state.action, 0)) >= len(replies):
            allowed[worn] = False  # Never the same question three times running.
        return allowed if any(allowed) else self._only("offer" if found else "canthelp")

    def _replies(self, situation: Situation, obligations: Obligations) -> Replies:
        state, evidence = situation.state, situation.evidence
        found, discussing, suits = situation.matches.count > 0, situation.row >= 0, situation.suits
        name, name_p = named_item(situation)
        elsewhere = name_p > AUDIBLE and (name != state.venue or not discussing)
        strayed = elsewhere if name_p >= CLEAR else obligations.revision and not suits
        staying = discussing and not (obligations.another_item or strayed)

        offer = alternative = closest = refuse = False
        if name_p < CLEAR and not (obligations.question and staying):
            # Before the user has wished for anything, an offer would come out of the blue.
            ready = bool(situation.constraints or state.denied) or discussing or state.stalled > 2
            offer = found and ready and not suits
            alternative = suits and _is_restless(situation)
            if not found:
                strict = obligations.question or obligations.unknown_value or evidence.heard.typed
                closest = not strict and bool(firm_rows(self._actions.catalogue, situation))
                refuse = not (
                    state.action == "canthelp" and state.repeats and _still_refused(situation)
                )

        restate = staying and not (
            evidence.heard.typed and (evidence.informed or questions(situation))
        )
        probing = self._crowded and bool(state.told)
        return Replies(
            offer=offer,
            offer_probing=offer and probing,
            offer_alternative=alternative,
            offer_closest=closest,
            answer=staying,
            restate=restate,
            restate_probing=restate and probing,
            describe_named=elsewhere,
            canthelp=refuse,
        )

    def _prompts(self, situation: Situation, obligations: Obligations) -> list[bool]:
        """Flags for `reqmore`, `repeat`, and each slot's request, confirm and select."""
        evidence, found = situation.evidence, situation.matches.count > 0
        served = situation.suits or (situation.row >= 0 and not obligations.revision)
        if evidence.heard.typed and any(DONTCARE not in new for new in evidence.informed.values()):
            served = False  # A new wish deserves a word about it.
        prompts = [
            served and situation.state.action != "reqmore",
            evidence.score_at(0) < CLEAR,
        ]
        for slot in self._actions.domain.search:
            lead = situation.leaders.get(slot)
            if lead is None:
                fitting = slot in self._openers or bool(situation.constraints)
                prompts += (found and fitting, False, False)
            else:
                unsure = (lead.p < _SETTLED or not found) and not just_told(situation, slot)
                prompts += (unsure, unsure and lead.p > AUDIBLE, unsure and lead.second_p > AUDIBLE)
        return prompts

    def _only(self, action: str) -> list[bool]:
        return [name == action for name in self._actions.names]


def _is_restless(situation: Situation) -> bool:
    """Whether the user may want another item, or wanted one and has only had a question since."""
    heard, said = situation.evidence.kinds, situation.evidence.context.kinds
    if "reqalts" in heard or "reqmore" in heard or "deny" in heard:
        return True
    if "offer" in said or "canthelp" in said:
        return "negate" in heard
    return "reqmore" not in said and situation.state.method.get("byalternatives", 0.0) > 0.5


def firm_rows(catalogue: Catalogue, situation: Situation) -> Rows:
    """The rows that meet the constraints which no offer may break."""
    loose = _yielding(situation)
    return catalogue.matching(
        pair for pair in situation.constraints.items() if pair[0] not in loose
    )


def _yielding(situation: Situation) -> list[str]:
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
