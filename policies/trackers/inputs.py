"""What the learned tracker sees of a turn. No input says which slot or value it is about."""

import math
from collections.abc import Sequence

from msgspec import Struct

from dialogue.acts import DONTCARE, EXCEPTION, NAME, THIS, USER_KINDS, Act
from dialogue.domain import Domain
from dialogue.state import METHODS, State
from policies.evidence import CERTAIN, QUESTION, Evidence, gather_words

_USER_KINDS = (*USER_KINDS, THIS)
_WORD_KINDS = ("affirm", "negate", "bye", "reqalts", "inform", "request", "restart", THIS)
_METHODS = (*METHODS[1:], QUESTION)
_SYSTEM_KINDS = (
    "welcomemsg", "request", "expl-conf", "impl-conf", "select",
    "offer", "canthelp", EXCEPTION, "reqmore", "repeat",
)  # fmt: skip
_MENTIONS = {"inform": 0, "offer": 0, "expl-conf": 1, "impl-conf": 2, "select": 3, "canthelp": 4}
_UNMENTIONED = (0.0,) * 5
_NOTHING: dict[str, float] = {}

TURN_INPUTS = len(_USER_KINDS) + len(_WORD_KINDS) + len(_METHODS) + len(_SYSTEM_KINDS) + 14
VALUE_INPUTS = 36
REQUEST_INPUTS = 12


class Inputs(Struct):
    """Three tables, each a flat list of its rows."""

    turns: list[float] = []
    values: list[float] = []
    """A row for each value in `State.goals`, in order. It ends with its old belief, its slot's
    first row and its turn's row."""
    requests: list[float] = []
    """A row for each slot in `State.requested`. It ends with its old belief and its turn's row."""


class Encoder:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._slot_traits = {
            slot: (slot == NAME, math.log1p(len(domain.values(slot))) / 5)
            for slot in domain.informable
        }
        self._details = frozenset(domain.details)
        self._filled = {
            slot: domain.catalogue.stating(slot).bit_count() / domain.catalogue.size
            for slot in domain.slots
        }

    def encode(self, states: Sequence[State], batch: Sequence[Evidence]) -> Inputs:
        """Describe each turn. Values and requests that are new enter its state at probability 0."""
        inputs = Inputs()
        for position, (state, evidence) in enumerate(zip(states, batch, strict=True)):
            words = gather_words(evidence)
            self._describe_turn(inputs.turns, state, evidence, words)
            self._describe_values(inputs.values, position, state, evidence, words)
            if state.requested or evidence.requested:
                self._describe_requests(inputs.requests, position, state, evidence, words)
        return inputs

    def _describe_turn(
        self, row: list[float], state: State, evidence: Evidence, words: Evidence
    ) -> None:
        top, said = evidence.score_at(0), evidence.context.kinds
        row += [evidence.kinds.get(kind, 0.0) for kind in _USER_KINDS]
        row += [words.kinds.get(kind, 0.0) for kind in _WORD_KINDS]
        row += [evidence.methods.get(method, 0.0) for method in _METHODS]
        row += [kind in said for kind in _SYSTEM_KINDS]
        row += (
            top,
            evidence.score_at(1),
            min(len(evidence.guesses), 10) / 5,
            top >= CERTAIN,
            evidence.understood,
            evidence.heard.words is not None,
            evidence.heard.typed,
            min(len(evidence.informed), 4) / 2,
            min(state.turn, 20) / 10,
            bool(state.venue),
            len(self._details.intersection(state.answered)) / 2,
            not self._details.isdisjoint(evidence.context.stated),
            min(len(state.offered), 4) / 2,
            min(len(state.goals), 4) / 2,
        )

    def _describe_values(
        self, rows: list[float], position: int, state: State, evidence: Evidence, words: Evidence
    ) -> None:
        mentions = _admit_candidates(state, evidence, self._details)
        context, denied, confirmed = evidence.context, evidence.denied, evidence.confirmed
        best = evidence.guesses[0].acts if evidence.guesses else ()
        shrug = evidence.kinds.get(THIS, 0.0)
        catalogue = self._domain.catalogue
        for slot, belief in state.goals.items():
            heard, worded = (
                evidence.informed.get(slot, _NOTHING),
                words.informed.get(slot, _NOTHING),
            )
            total, strongest = sum(heard.values()), max(heard.values()) if heard else 1.0
            mentioned, postings = mentions.get(slot), catalogue.postings(slot)
            about_slot = (
                sum(worded.values()),
                len(heard) / 3,
                slot == context.asked,
                slot == context.topic,
                evidence.requested.get(slot, 0.0),
                *self._slot_traits.get(slot, (0.0, 1.0)),
                *(mentioned[""] if mentioned else _UNMENTIONED),
            )
            first_row = len(rows) // (VALUE_INPUTS + 3)
            for value, old in belief.items():
                mass, word_mass = heard.get(value, 0.0), worded.get(value, 0.0)
                anything, served = value == DONTCARE, len(postings.get(value, ()))
                rows += (
                    mass,
                    total,
                    mass**0.25,
                    mass / strongest,
                    mass and mass / total,
                    word_mass,
                    word_mass**0.25,
                    mass and Act("inform", slot, value) in best,
                    denied.get((slot, value), 0.0) if denied else 0.0,
                    confirmed.get((slot, value), 0.0) if confirmed else 0.0,
                    anything,
                    shrug if anything and slot == context.topic else 0.0,
                    not old,
                    min(len(value), 20) / 10,  # Long words are seldom heard by accident.
                    word_mass and word_mass == max(worded.values()),
                    served > 0,
                    (served / catalogue.size) ** 0.5,
                    value == state.venue,
                    slot == NAME and value in state.offered,
                )
                rows += mentioned.get(value, _UNMENTIONED) if mentioned else _UNMENTIONED
                rows += about_slot
                rows += (old, first_row, position)

    def _describe_requests(
        self, rows: list[float], position: int, state: State, evidence: Evidence, words: Evidence
    ) -> None:
        requested, stated = state.requested, evidence.context.stated
        for slot in stated:
            requested.pop(slot, None)
        for slot in evidence.requested:
            requested.setdefault(slot, 0.0)
        strongest = max(evidence.requested.values(), default=1.0)
        for slot, old in requested.items():
            mass, word_mass = evidence.requested.get(slot, 0.0), words.requested.get(slot, 0.0)
            rows += (
                mass,
                mass**0.25,
                mass / strongest,
                word_mass,
                word_mass**0.25,
                slot in stated,
                slot in state.answered,
                slot in self._details,
                self._filled[slot],
                sum(evidence.requested.values()) - mass,
                slot == NAME,
                slot in evidence.informed,
                old,
                position,
            )


def _admit_candidates(
    state: State, evidence: Evidence, details: frozenset[str]
) -> dict[str, dict[str, list[float]]]:
    """Add the values that are in play to the belief.

    Returns, for each slot, how the system just mentioned each value, and under "" any of them.
    """
    goals = state.goals
    for slot, heard in evidence.informed.items():
        belief = goals.setdefault(slot, {})
        for value in heard:
            belief.setdefault(value, 0.0)
    for slot, value in evidence.confirmed:
        if slot not in details:
            goals.setdefault(slot, {}).setdefault(value, 0.0)
    if THIS in evidence.kinds and evidence.context.topic:
        goals.setdefault(evidence.context.topic, {}).setdefault(DONTCARE, 0.0)

    mentions: dict[str, dict[str, list[float]]] = {}
    for act in state.system:
        way = _MENTIONS.get(act.kind)
        if way is not None and act.slot in goals:
            of_slot = mentions.setdefault(act.slot, {})
            for key in ("", act.value):
                of_slot.setdefault(key, [0.0] * 5)[way] = 1.0
    return mentions
