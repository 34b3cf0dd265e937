"""The action mask of the default policy.

Simulated users put up with being ignored, and real ones don't. So these rules are part of the
learning problem: the policy trains and serves under the same mask. They are strictest for typed
turns, where nothing can have been misheard.
"""

from typing import NamedTuple

from dialogue_core.acts import BOUNDS, DONTCARE, LISTED
from dialogue_core.catalogue import Catalogue, Rows
from dialogue_core.facets import ORDER, condition_of
from dialogue_core.query import Condition, conditions_in
from policies.common.action_set import MOST_STATED, ActionSet
from policies.common.situation import NO_LEADERS, Situation
from policies.default.obligations import (
    AUDIBLE,
    CLEAR,
    Obligations,
    doubtful_condition,
    just_told,
    list_wish,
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
    list: bool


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
            or obligations.superlative
            or (obligations.revision and not found)
            or (obligations.revision and situation.suits and not situation.matches.is_plain)
            or named_item(situation)[1] >= CLEAR
            or list_wish(situation) >= CLEAR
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
            ready = bool(situation.constraints) or discussing or state.stalled > 2
            offer = found and ready and not suits
            alternative = suits and _is_restless(situation)
            if not found:
                strict = obligations.question or obligations.unknown_value or evidence.heard.typed
                strict |= evidence.beyond_dstc and evidence.score_at(0) >= CLEAR
                closest = not strict and bool(firm_rows(self._actions.catalogue, situation))
                refuse = not (
                    state.action == "canthelp" and state.repeats and _still_refused(situation)
                )

        restate = staying and not (
            evidence.heard.typed and (evidence.informed or questions(situation))
        )
        wish = list_wish(situation)
        is_due = found and name_p < CLEAR and (wish > 0.5 or state.list_is_due)
        if is_due:
            offer = alternative = restate = False
            staying &= obligations.question and wish <= 0.5
        browsing = state.list_size > 0 and (offer or alternative)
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
            list=is_due or browsing or (found and wish > AUDIBLE),
        )

    def _prompts(self, situation: Situation, obligations: Obligations) -> list[bool]:
        """Flags for `reqmore`, `repeat`, the checks of a condition, and each slot's questions."""
        state, evidence, found = situation.state, situation.evidence, situation.matches.count > 0
        doubtful = doubtful_condition(self._actions.domain, situation)
        served = situation.suits or (situation.row >= 0 and not obligations.revision)
        news = any(DONTCARE not in new for new in evidence.informed.values())
        if news and (evidence.heard.typed or evidence.beyond_dstc):
            served = False  # A new wish deserves a word about it.
        prompts = [
            served and state.action != "reqmore" and not state.list_is_due,
            evidence.score_at(0) < CLEAR,
            bool(doubtful),
            bool(doubtful) and has_rival_bound(situation, doubtful),
        ]
        # A question about a slot with a bound or an exclusion would seem not to have heard it.
        narrowed = () if situation.matches.is_plain else situation.matches.wished
        for slot in self._actions.domain.search:
            lead = situation.leaders.get(slot)
            if lead is None:
                fitting = slot in self._openers or bool(situation.constraints)
                prompts += (found and fitting and slot not in narrowed, False, False)
            else:
                unsure = (lead.p < _SETTLED or not found) and not just_told(situation, slot)
                open_question = slot in situation.constraints or slot not in narrowed
                prompts += (
                    unsure and open_question,
                    unsure and lead.p > AUDIBLE,
                    unsure and lead.second_p > AUDIBLE,
                )
        return prompts

    def _only(self, action: str) -> list[bool]:
        return [name == action for name in self._actions.names]


def _is_restless(situation: Situation) -> bool:
    """Whether the user may want another item, or wanted one and has only had a question since."""
    heard, said = situation.evidence.kinds, situation.evidence.context.kinds
    if "reqalts" in heard or "reqmore" in heard or 0 < heard.get("deny", 0.0) < CLEAR:
        return True
    if "offer" in said or "canthelp" in said or LISTED in said:
        return "negate" in heard
    return "reqmore" not in said and situation.state.method.get("byalternatives", 0.0) > 0.5


def has_rival_bound(situation: Situation, facet: str) -> bool:
    lead = situation.leaders[facet]
    return (
        lead.second_p > AUDIBLE
        and condition_of(facet, lead.value).kind in BOUNDS
        and condition_of(facet, lead.second).kind in BOUNDS
    )


def firm_rows(catalogue: Catalogue, situation: Situation) -> Rows:
    """The rows that meet the conditions which no offer may break."""
    state, refused = situation.state, _still_refused(situation)

    def yields(facet: str, condition: Condition) -> bool:
        """It is doubtful, or was just refused in vain."""
        if condition in refused and (condition.is_plain or facet not in state.firm):
            return bool(state.repeats) or not just_told(situation, facet)
        is_firm = facet in state.firm or just_told(situation, facet)
        return not is_firm and situation.leaders.get(facet, NO_LEADERS).p < _DOUBTFUL

    conditions = situation.matches.conditions.items()
    return catalogue.matching(
        c for facet, c in conditions if facet != ORDER and not yields(facet, c)
    )


def _still_refused(situation: Situation) -> list[Condition]:
    """The conditions of the `canthelp` just said, if the user has changed none of them."""
    refused = conditions_in(situation.state.system, "canthelp")
    return refused if set(refused) <= set(situation.matches.query.conditions) else []
