"""The default policy's features. They fit any domain, and include what it last did."""

import math

from msgspec import Struct
from msgspec.structs import astuple

from dialogue_core.acts import CLOSEST, DONTCARE, EXCEPTION, LISTED, NAME
from policies.common.evidence import CERTAIN
from policies.common.feature_set import FeatureSet, Vocabulary
from policies.common.layout import Layout, family
from policies.common.situation import NO_LEADERS, Situation
from policies.default.obligations import doubtful_condition, list_wish, named_item

_USER_KINDS = (
    "affirm", "negate", "deny", "reqalts", "thankyou", "ack",
    "hello", "inform", "confirm", "request", "reqmore", "repeat",
)  # fmt: skip
_SYSTEM_KINDS = (
    "request",
    "expl-conf",
    "select",
    "offer",
    "canthelp",
    EXCEPTION,
    "reqmore",
    "repeat",
    LISTED,
    CLOSEST,
    "unmet",
)
_METHODS = ("byconstraints", "byalternatives", "byname")


class _GeneralColumns(Struct, gc=False):
    """About the whole conversation."""

    turn: float
    top_score: float
    certain: float
    typed: float
    understood: float
    garbled: float
    corrections: float
    repeats: float
    stalled: float
    no_match: float
    one_match: float
    matches: float
    slots: float
    wishes: float
    unchecked: float
    weakest_wish: float
    goal_changed: float
    has_item: float
    item_suits: float
    offers: float
    detail_told: float
    requested: float
    name_heard: float
    name_belief: float
    list_wish: float
    list_is_due: float
    browsing: float
    item_is_current: float
    beyond_dstc: float
    conditions: float
    ordered: float
    weakest_condition: float
    condition_heard: float
    firm_share: float
    doubt: float
    doubt_rival: float
    doubt_heard: float
    doubt_in_force: float
    second_score: float


class _SlotColumns(Struct, gc=False):
    """About one search slot."""

    variety: float
    filled: float
    belief: float
    second_belief: float
    unstated: float
    indifferent: float
    wished: float
    changed: float
    heard: float
    heard_leader: float
    topic: float
    stated: float
    asked: float
    let_pass: float
    item_has_fact: float
    item_has_leader: float
    narrowing: float
    firm: float


_LAYOUT = Layout(
    general=(
        *family("user", _USER_KINDS),
        *family("system", _SYSTEM_KINDS),
        *family("method", _METHODS),
        *_GeneralColumns.__struct_fields__,
    ),
    per_slot=_SlotColumns.__struct_fields__,
)


class RichFeatures(FeatureSet):
    fits_any_domain = True

    def lay_out(self, vocabulary: Vocabulary) -> Layout:
        catalogue = self.domain.catalogue
        self._search = frozenset(self.domain.search)
        self._details = frozenset(self.domain.details)
        self._slots = [
            (
                slot,
                catalogue.columns[slot],
                math.log1p(len(catalogue.postings(slot))) / 4,
                catalogue.stating(slot).bit_count() / catalogue.size,
            )
            for slot in self.domain.search
        ]
        return _LAYOUT

    def encode(self, situation: Situation) -> list[float]:
        state, evidence, constraints = situation.state, situation.evidence, situation.constraints
        context, narrowing = evidence.context, situation.matches.narrowing
        slot_rows: list[float] = []
        wishes = unchecked = 0
        weakest = 1.0
        for slot, cells, variety, filled in self._slots:
            lead, wanted = situation.leaders.get(slot, NO_LEADERS), constraints.get(slot)
            heard = evidence.informed.get(slot)
            cell = cells[situation.row] if situation.row >= 0 else ()
            passed = state.told.get(slot) in cell
            wished = wanted is not None and wanted != DONTCARE
            wishes += wished
            unchecked += not (passed or wanted)
            if wished and lead.p < weakest:
                weakest = lead.p
            slot_rows += astuple(
                _SlotColumns(
                    variety=variety,
                    filled=filled,
                    belief=lead.p,
                    second_belief=lead.second_p,
                    unstated=lead.unstated,
                    indifferent=lead.value == DONTCARE,
                    wished=wished,
                    changed=wanted != state.constraints.get(slot),
                    heard=sum(heard.values()) if heard else 0.0,
                    heard_leader=heard.get(lead.value, 0.0) if heard else 0.0,
                    topic=slot == context.topic,
                    stated=slot in context.stated,
                    asked=slot in state.asked,
                    let_pass=passed,
                    item_has_fact=bool(cell),
                    item_has_leader=lead.value in cell,
                    narrowing=narrowing.get(slot, 0.0),
                    firm=slot in state.firm,
                )
            )

        top, count = evidence.score_at(0), situation.matches.count
        name, name_p = named_item(situation)
        facets = [facet for facet in constraints if facet not in self._search]
        others = [situation.leaders.get(facet, NO_LEADERS).p for facet in facets]
        doubtful = doubtful_condition(self.domain, situation)
        doubt = situation.leaders.get(doubtful, NO_LEADERS)
        row = [evidence.kinds.get(kind, 0.0) for kind in _USER_KINDS]
        row += [kind in context.kinds for kind in _SYSTEM_KINDS]
        row += [state.method.get(method, 0.0) for method in _METHODS]
        row += astuple(
            _GeneralColumns(
                turn=min(state.turn, 25) / 12,
                top_score=top,
                certain=top >= CERTAIN,
                typed=evidence.heard.typed,
                understood=evidence.understood,
                garbled=state.garbled / state.turn,
                corrections=min(state.corrections, 6) / 3,
                repeats=min(state.repeats, 3) / 2,
                stalled=min(state.stalled, 6) / 3,
                no_match=count == 0,
                one_match=count == 1,
                matches=min(math.log1p(count), 6) / 4,
                slots=min(len(self._slots), 12) / 6,
                wishes=min(wishes, 5) / 3,
                unchecked=min(unchecked, 10) / 5,
                weakest_wish=weakest,
                goal_changed=constraints != state.constraints,
                has_item=situation.row >= 0,
                item_suits=situation.suits,
                offers=len(state.offered) / 6,
                detail_told=not self._details.isdisjoint(state.answered),
                requested=max(state.requested.values(), default=0.0),
                name_heard=name_p,
                name_belief=name_p and state.goals.get(NAME, {}).get(name, 0.0),
                list_wish=list_wish(situation),
                list_is_due=state.list_is_due,
                browsing=state.list_size > 0,
                item_is_current=state.item_is_current and constraints == state.constraints,
                beyond_dstc=evidence.beyond_dstc,
                conditions=min(len(others), 6) / 3,
                ordered=situation.matches.query.order is not None,
                weakest_condition=min(others, default=1.0),
                condition_heard=max(
                    map(_strongest, map(evidence.informed.get, facets)), default=0.0
                ),
                firm_share=len(state.firm) / max(len(constraints), len(state.firm), 1),
                doubt=doubt.p,
                doubt_rival=doubt.second_p,
                doubt_heard=_strongest(evidence.informed.get(doubtful)),
                doubt_in_force=doubtful in constraints,
                second_score=evidence.score_at(1),
            )
        )
        return row + slot_rows


def _strongest(heard: dict[str, float] | None) -> float:
    return max(heard.values()) if heard else 0.0
