"""The default policy's features. They fit any domain, and include what it last did."""

import math

from dialogue.acts import DONTCARE, EXCEPTION, NAME
from policies.actions.demands import named_item
from policies.evidence import CERTAIN
from policies.features.base import FeatureSet, Vocabulary
from policies.situation import NO_LEADERS, Situation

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
)
_METHODS = ("byconstraints", "byalternatives", "byname")


class RichFeatures(FeatureSet):
    shared_shape = (len(_USER_KINDS) + len(_SYSTEM_KINDS) + len(_METHODS) + 24, 17)

    def prepare(self, vocabulary: Vocabulary) -> None:
        catalogue = self.domain.catalogue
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
            slot_rows += (
                variety,
                filled,
                lead.p,
                lead.second_p,
                lead.unstated,
                lead.value == DONTCARE,
                wished,
                wanted != state.constraints.get(slot),
                sum(heard.values()) if heard else 0.0,
                heard.get(lead.value, 0.0) if heard else 0.0,
                slot == context.topic,
                slot in context.stated,
                slot in state.asked,
                passed,
                bool(cell),
                lead.value in cell,
                narrowing.get(slot, 0.0),
            )

        top, count = evidence.score_at(0), situation.matches.count
        name, name_p = named_item(situation)
        row = [evidence.kinds.get(kind, 0.0) for kind in _USER_KINDS]
        row += [kind in context.kinds for kind in _SYSTEM_KINDS]
        row += [state.method.get(method, 0.0) for method in _METHODS]
        row += (
            min(state.turn, 25) / 12,
            top,
            top >= CERTAIN,
            evidence.heard.typed,
            evidence.understood,
            state.garbled / state.turn,
            min(state.corrections, 6) / 3,
            min(state.repeats, 3) / 2,
            min(state.stalled, 6) / 3,
            count == 0,
            count == 1,
            min(math.log1p(count), 6) / 4,
            min(len(self._slots), 12) / 6,
            min(wishes, 5) / 3,
            min(unchecked, 10) / 5,
            weakest,
            constraints != state.constraints,
            situation.row >= 0,
            situation.suits,
            len(state.offered) / 6,
            not self._details.isdisjoint(state.answered),
            max(state.requested.values(), default=0.0),
            name_p,
            name_p and state.goals.get(NAME, {}).get(name, 0.0),
        )
        return row + slot_rows
