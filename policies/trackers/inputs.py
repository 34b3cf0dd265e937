"""Describes a batch of turns to the learned tracker."""

import math
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import astuple

from dialogue_core.acts import DONTCARE, GRADES, NAME, ORDERS, PARTS, THIS, WORD_KINDS, Act, Acts
from dialogue_core.domain import Domain
from dialogue_core.facets import ORDER, candidate_of, condition_of, facet_of, is_slot, is_value
from dialogue_core.query import Condition
from dialogue_core.state import SearchState
from dialogue_torch.arrays import Floats, table
from policies.common.evidence import CERTAIN, Evidence, gather_words
from policies.common.layout import select
from policies.trackers.columns import (
    HEARD_KINDS,
    HEARD_METHODS,
    LAYOUT,
    MENTIONS,
    SAID_KINDS,
    WORDED_KINDS,
    RequestColumns,
    SlotColumns,
    TrackerLayout,
    TurnColumns,
    ValueColumns,
)

Goals = dict[str, dict[str, float]]

_WAYS = {"offer": MENTIONS.index("inform")} | {kind: way for way, kind in enumerate(MENTIONS)}
_UNMENTIONED = (0.0,) * len(MENTIONS)
_NOTHING: dict[str, float] = {}


class Inputs(Struct):
    tables: tuple[Floats, Floats, Floats]
    """A row for each turn, for each value in `goals`, and for each slot in `requested`."""
    goals: list[Goals]
    """For each turn the old belief, followed by the new candidates at probability 0."""
    requested: list[dict[str, float]]


class Encoder:
    def __init__(self, domain: Domain, known: TrackerLayout = LAYOUT) -> None:
        self._domain = domain
        self._columns = list(map(select, astuple(known), astuple(LAYOUT)))
        self._variety = {
            slot: math.log1p(len(domain.values(slot))) / 5 for slot in domain.informable
        }
        self._served = lru_cache(maxsize=4096)(self._share_served)
        self._details = frozenset(domain.details)
        self._filled = {
            slot: domain.catalogue.stating(slot).bit_count() / domain.catalogue.size
            for slot in domain.slots
        }

    def encode(self, states: Sequence[SearchState], batch: Sequence[Evidence]) -> Inputs:
        turns: list[float] = []
        values: list[float] = []
        requests: list[float] = []
        goals = list(map(self._candidate_values, states, batch))
        requested = list(map(_candidate_requests, states, batch))
        for position, (state, evidence) in enumerate(zip(states, batch, strict=True)):
            words, row = gather_words(evidence), len(values) // len(LAYOUT.values)
            turns += self._turn_row(state, evidence, words)
            values += self._value_rows(goals[position], state, evidence, words, row, position)
            if requested[position]:
                requests += self._request_rows(
                    requested[position], state, evidence, words, position
                )
        turn_columns, value_columns, request_columns = self._columns
        tables = (
            table(turns, len(LAYOUT.turns))[:, turn_columns],
            table(values, len(LAYOUT.values))[:, value_columns],
            table(requests, len(LAYOUT.requests))[:, request_columns],
        )
        return Inputs(tables, goals, requested)

    def _candidate_values(self, state: SearchState, evidence: Evidence) -> Goals:
        goals = {slot: belief.copy() for slot, belief in state.goals.items()}
        for slot, heard in evidence.informed.items():
            belief = goals.setdefault(slot, {})
            for value in heard:
                belief.setdefault(value, 0.0)
        for slot, value in evidence.confirmed:
            if slot not in self._details:
                goals.setdefault(slot, {}).setdefault(value, 0.0)
        if THIS in evidence.kinds and evidence.context.topic:
            goals.setdefault(evidence.context.topic, {}).setdefault(DONTCARE, 0.0)
        return goals

    def _turn_row(self, state: SearchState, evidence: Evidence, words: Evidence) -> list[float]:
        top, said = evidence.score_at(0), evidence.context.kinds
        row = [evidence.kinds.get(kind, 0.0) for kind in HEARD_KINDS]
        row += [words.kinds.get(kind, 0.0) for kind in WORDED_KINDS]
        row += [evidence.methods.get(method, 0.0) for method in HEARD_METHODS]
        row += [kind in said for kind in SAID_KINDS]
        row += astuple(
            TurnColumns(
                top_score=top,
                second_score=evidence.score_at(1),
                hypotheses=min(len(evidence.guesses), 10) / 5,
                certain=top >= CERTAIN,
                understood=evidence.understood,
                has_words=evidence.heard.words is not None,
                typed=evidence.heard.typed,
                slots_informed=min(sum(map(is_slot, evidence.informed)), 4) / 2,
                turn=min(state.turn, 20) / 10,
                has_item=bool(state.venue),
                details_told=len(self._details.intersection(state.answered)) / 2,
                detail_just_told=not self._details.isdisjoint(evidence.context.stated),
                offers=min(len(state.offered), 4) / 2,
                slots_believed=min(sum(map(is_slot, state.goals)), 4) / 2,
                beyond_dstc=evidence.beyond_dstc,
            )
        )
        return row

    def _value_rows(
        self,
        goals: Goals,
        state: SearchState,
        evidence: Evidence,
        words: Evidence,
        first_row: int,
        turn_row: int,
    ) -> list[float]:
        rows: list[float] = []
        context, denied, confirmed = evidence.context, evidence.denied, evidence.confirmed
        best = evidence.guesses[0].acts if evidence.guesses else ()
        shrug, mentions = evidence.kinds.get(THIS, 0.0), _mentions(state.system, goals)
        top = evidence.score_at(0)
        for slot, belief in goals.items():
            heard = evidence.informed.get(slot, _NOTHING)
            worded = words.informed.get(slot, _NOTHING)
            total, strongest = sum(heard.values()), max(heard.values()) if heard else 1.0
            mentioned, (_, _, way) = mentions.get(slot), slot.partition(" ")
            about_slot = astuple(
                SlotColumns(
                    word_mass=sum(worded.values()),
                    rivals=len(heard) / 3,
                    asked=slot == context.asked,
                    topic=slot == context.topic,
                    requested=evidence.requested.get(slot, 0.0),
                    is_name=slot == NAME,
                    variety=self._variety.get(slot, 1.0),
                    is_bound=way in ("<", ">"),
                    is_order=slot == ORDER,
                    is_exclusion=way.startswith(("deny", "lacks")),
                    is_requirement=way.startswith(("require", "contains")),
                )
            )
            for value, old in belief.items():
                mass, word_mass = heard.get(value, 0.0), worded.get(value, 0.0)
                anything, served = value == DONTCARE, self._served(slot, value)
                is_plain = not way and is_value(value)
                rows += astuple(
                    ValueColumns(
                        mass=mass,
                        slot_mass=total,
                        mass_root=mass**0.25,
                        share_of_strongest=mass / strongest,
                        share_of_slot=mass and mass / total,
                        word_mass=word_mass,
                        word_mass_root=word_mass**0.25,
                        in_best=mass
                        and (Act("inform", slot, value) in best if is_plain else mass >= top),
                        denied=denied.get((slot, value), 0.0) if denied else 0.0,
                        confirmed=confirmed.get((slot, value), 0.0) if confirmed else 0.0,
                        dontcare=anything,
                        slotless_dontcare=shrug if anything and slot == context.topic else 0.0,
                        new=not old,
                        length=min(len(value), 20) / 10 if is_plain else 1.0,
                        strongest_in_words=word_mass and word_mass == max(worded.values()),
                        served=served > 0,
                        served_share=served**0.5,
                        on_offer=value == state.venue,
                        offered=slot == NAME and value in state.offered,
                        is_set=not (way or is_plain),
                    )
                )
                rows += mentioned.get(value, _UNMENTIONED) if mentioned else _UNMENTIONED
                rows += about_slot
                rows += mentioned[""] if mentioned else _UNMENTIONED
                rows += (old, first_row, turn_row)
            first_row += len(belief)
        return rows

    def _share_served(self, facet: str, candidate: str) -> float:
        """A budget that nothing meets is likelier to be misheard, as is a food that none serves."""
        catalogue, condition = self._domain.catalogue, condition_of(facet, candidate)
        if candidate == DONTCARE:
            return 0.0
        if condition.is_plain:
            return len(catalogue.postings(facet).get(candidate, ())) / catalogue.size
        if condition.kind in (*WORD_KINDS, *ORDERS, *GRADES):  # Too slow to count, or all.
            return 1.0
        return catalogue.meeting(condition).bit_count() / catalogue.size

    def _request_rows(
        self,
        requested: dict[str, float],
        state: SearchState,
        evidence: Evidence,
        words: Evidence,
        turn_row: int,
    ) -> list[float]:
        rows: list[float] = []
        stated, strongest = evidence.context.stated, max(evidence.requested.values(), default=1.0)
        for slot, old in requested.items():
            mass, word_mass = evidence.requested.get(slot, 0.0), words.requested.get(slot, 0.0)
            rows += astuple(
                RequestColumns(
                    mass=mass,
                    mass_root=mass**0.25,
                    share_of_strongest=mass / strongest,
                    word_mass=word_mass,
                    word_mass_root=word_mass**0.25,
                    just_told=slot in stated,
                    told=slot in state.answered,
                    is_detail=slot in self._details,
                    filled=self._filled[slot],
                    other_requests=sum(evidence.requested.values()) - mass,
                    is_name=slot == NAME,
                    informed=slot in evidence.informed,
                )
            )
            rows += (old, turn_row)
        return rows


def _candidate_requests(state: SearchState, evidence: Evidence) -> dict[str, float]:
    stated = evidence.context.stated
    requested = {slot: p for slot, p in state.requested.items() if slot not in stated}
    for slot in evidence.requested:
        requested.setdefault(slot, 0.0)
    return requested


def _mentions(system: Acts, goals: Goals) -> dict[str, dict[str, list[float]]]:
    """For each facet, how the system just named each candidate, and under "" any of them."""
    mentions: dict[str, dict[str, list[float]]] = {}
    for act in system:
        kind, facet, candidate = act.kind, act.slot, act.value
        if kind not in _WAYS:
            kind, wish = PARTS.get(kind, ("", ""))
            if kind not in _WAYS:
                continue
            condition = Condition(wish, act.slot, (act.value,) if act.value else ())
            facet, candidate = facet_of(condition), candidate_of(condition)
        if facet in goals:
            of_facet = mentions.setdefault(facet, {})
            for key in ("", candidate):
                of_facet.setdefault(key, list(_UNMENTIONED))[_WAYS[kind]] = 1.0
    return mentions
