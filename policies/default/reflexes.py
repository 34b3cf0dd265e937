"""The replies that need no policy, because the user has said just what they want."""

from itertools import islice

from dialogue_core.acts import (
    ANYTHING_ELSE,
    BROWSING_KINDS,
    CLOSEST,
    COMPARATIVES,
    GOODBYE,
    GREETING,
    LISTED,
    NAME,
    UNSERVED_KINDS,
    Act,
    Acts,
)
from dialogue_core.truth import is_true
from policies.common.action_set import ActionSet, Response
from policies.common.admissions import ignoring, unserved_in
from policies.common.evidence import Evidence
from policies.common.options import popular_values
from policies.common.situation import Situation
from policies.default import browsing
from policies.default.doubts import CHECK, check
from policies.default.obligations import AUDIBLE, CLEAR
from policies.default.offer_facts import introduce
from policies.default.references import REFERENCES, referred_row, referred_rows, row_of
from policies.default.refusals import refuse

Reflex = tuple[str, Response] | None

_WANTING_MORE = ("inform", "deny", "request", "confirm", "reqalts", "reqmore", *BROWSING_KINDS)
_BEFORE_A_CHECK = ("bye", "count", "options", "compare")
"""The replies to the last three say back what was understood."""
_NOTHING_TO_ACT_ON = frozenset({*UNSERVED_KINDS, "ack", "affirm", "bye", "hello", "thankyou"})


def reflex(actions: ActionSet, situation: Situation) -> Reflex:
    evidence, state = situation.evidence, situation.state
    if evidence.doubts and all(evidence.kinds.get(kind, 0.0) <= 0.5 for kind in _BEFORE_A_CHECK):
        return CHECK, Response(check(evidence.doubts[0]))
    if (evidence.beyond_dstc or CLOSEST in evidence.context.kinds) and (
        found := _about_items(actions, situation)
    ):
        return found
    mass = evidence.kinds.get
    if mass("inform", 0.0) + mass("request", 0.0) > 0.5:
        return None
    if mass("restart", 0.0) > 0.5:
        return "restart", Response(GREETING)
    if (mass("bye", 0.0) > 0.5 or _declines_more(evidence)) and not _wants_more(evidence):
        return "bye", Response(GOODBYE)
    if mass("repeat", 0.0) > 0.5 and (acts := _repeatable(actions, state.system)):
        return state.action or "repeat_reply", Response(acts)  # It counts as that action again.
    if situation.row >= 0 and evidence.kinds.keys() <= _NOTHING_TO_ACT_ON and unserved_in(evidence):
        return "reqmore", Response(ANYTHING_ELSE)
    if mass("help", 0.0) > 0.5:
        return "help", _help(actions, situation)
    return None


def _repeatable(actions: ActionSet, system: Acts) -> Acts:
    """What was ignored is said only once, and the catalogue may have changed since."""
    acts = tuple(act for act in system if not act.kind.startswith("ignore"))
    return acts if is_true(actions.catalogue, acts) else ()


def _declines_more(evidence: Evidence) -> bool:
    """A "no" to "anything else?". A lone spoken one is too easily misheard to hang up on."""
    if "reqmore" not in evidence.context.kinds or evidence.kinds.get("negate", 0.0) < CLEAR:
        return False
    return evidence.heard.typed or evidence.kinds.get("thankyou", 0.0) >= CLEAR


def _wants_more(evidence: Evidence) -> bool:
    least = AUDIBLE if evidence.heard.typed else 0.5
    return any(evidence.kinds.get(kind, 0.0) > least for kind in _WANTING_MORE)


def _about_items(actions: ActionSet, situation: Situation) -> Reflex:
    acts, said = situation.evidence.best_acts(), situation.evidence.context.kinds
    kinds = {act.kind for act in acts}
    references = tuple(act for act in acts if act.kind in REFERENCES or _is_a_name(act))
    if "compare" in kinds or len(references) > 1:
        return "compare", _compare(actions, situation, references)
    if (
        "list" in kinds
        and references
        and len(rows := _namesakes(actions, situation, *references)) > 1
    ):
        return "compare", browsing.compare(actions, situation, rows)
    if not kinds.isdisjoint(REFERENCES) and "select" not in said:
        # "Like the second, but cheaper" only sets a bound.
        return _refer(actions, situation, references[0]) if kinds.isdisjoint(COMPARATIVES) else None
    if "options" in kinds:
        slot = next(act.slot for act in acts if act.kind == "options")
        return "options", _options(actions, situation, slot or _open_slot(actions, situation))
    if "count" in kinds and "list" not in kinds:
        found = situation.matches.count > 0
        return "count", Response(browsing.count(situation)) if found else refuse(actions, situation)
    takes_closest = not kinds.isdisjoint(("affirm", "request")) and not situation.evidence.informed
    if CLOSEST in said and takes_closest and situation.state.listed:
        row = row_of(actions.catalogue, situation.state.listed[0])
        return ("pick", introduce(actions, situation, row)) if row >= 0 else None
    declines = (
        kinds <= {"negate", "thankyou"} and situation.evidence.kinds.get("negate", 0) >= CLEAR
    )
    if CLOSEST in said and declines:
        return "reqmore", Response(ANYTHING_ELSE)
    return None


def _is_a_name(act: Act) -> bool:
    return act.kind == "inform" and act.slot == NAME


def _namesakes(actions: ActionSet, situation: Situation, reference: Act) -> list[int]:
    """The matches that have the name, as in "which Novas do you have?"."""
    rows = situation.matches.rows & actions.catalogue.having(NAME, reference.value)
    ranked = actions.catalogue.each(rows, situation.matches.query.order)
    return list(islice(ranked, browsing.LONGEST_LIST)) if _is_a_name(reference) else []


def _refer(actions: ActionSet, situation: Situation, reference: Act) -> Reflex:
    catalogue, state = actions.catalogue, situation.state
    has_picked = state.item in state.listed and LISTED not in situation.evidence.context.kinds
    if reference.kind == "back" and has_picked:
        listed = (row_of(catalogue, item) for item in state.listed)
        rows = [row for row in listed if catalogue.contains(situation.matches.rows, row)]
        if len(rows) > 1:
            return "list", browsing.list_rows(actions, situation, rows)
    if (row := referred_row(catalogue, state, reference)) < 0:
        return "unresolved", _unresolved((reference,))
    return "pick", introduce(actions, situation, row)


def _compare(actions: ActionSet, situation: Situation, references: Acts) -> Response:
    """Those referred to; one, with the item under discussion; or else the latest to come up."""
    catalogue, state = actions.catalogue, situation.state
    for act in references:
        if referred_row(catalogue, state, act) < 0:
            return actions.no_such_item(act.value) if _is_a_name(act) else _unresolved((act,))
    rows = referred_rows(catalogue, state, references)[: browsing.LONGEST_LIST]
    if len(rows) < 2:
        from_list = not rows and state.item in state.listed and len(state.listed) > 1
        latest = state.listed if from_list else [*filter(None, [state.item]), *state.shown[::-1]]
        others = [row for item in latest if (row := row_of(catalogue, item)) >= 0]
        rows = list(dict.fromkeys([*rows, *others]))
        rows = rows if from_list else rows[:2][::-1]
    if len(rows) < 2:
        return _unresolved((Act("compare"),))
    return browsing.compare(actions, situation, rows)


def _unresolved(acts: Acts) -> Response:
    return Response(ignoring(acts) + ANYTHING_ELSE)


def _options(actions: ActionSet, situation: Situation, slot: str) -> Response:
    if not situation.matches.count and not (slot and situation.matches.wished.get(slot)):
        return refuse(actions, situation)
    if not (slot and (acts := browsing.available(actions, situation, slot))):
        return _unresolved((Act("options", slot),))
    asks = acts[0].kind == "available" and len(acts) > 1 and slot in actions.domain.informable
    return Response((*acts, Act("request", slot)) if asks else acts)


def _help(actions: ActionSet, situation: Situation) -> Response:
    catalogue, slot = actions.catalogue, _open_slot(actions, situation)
    if not slot:
        return Response(GREETING)
    rows = catalogue.stating(slot)
    for condition in situation.conditions():
        if condition.slot != slot or condition.kind != "inform":
            rows = rows & catalogue.meeting(condition) or rows
    options = popular_values(catalogue, slot, rows)
    listed = [Act("select", slot, value) for value in options] if len(options) > 1 else []
    return Response((Act("request", slot), *listed))


def _open_slot(actions: ActionSet, situation: Situation) -> str:
    """The slot just asked about, or else the one whose answer would narrow the search most."""
    search, narrowing = actions.domain.search, situation.matches.narrowing
    if situation.evidence.context.topic in search:
        return situation.evidence.context.topic
    unsettled = [slot for slot in search if slot not in situation.constraints]
    return max(unsettled or search, key=lambda slot: narrowing.get(slot, 0.0), default="")
