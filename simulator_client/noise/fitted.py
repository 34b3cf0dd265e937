"""Noise fitted to real calls.

A simulated utterance borrows the N-best list of a real one of the same shape, with its own slots
and values put in. So list lengths, scores, and the kinds of error are the real ones.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from random import Random

from dialogue_core.acts import DONTCARE, THIS, Act, Acts, Hypothesis, NBest, ranked
from dialogue_core.domain import Domain
from dialogue_core.notation import JsonAct
from dialogue_engine.utterance import Utterance
from simulator_client.dstc.calls import Call, read_calls
from simulator_client.noise.levenshtein import LevenshteinConfuser

_Shape = tuple[tuple[str, bool, bool], ...]
_Example = tuple[Acts, NBest]
_ENOUGH_EXAMPLES = 5
_LONGEST_LIST = 10


def _flatten(acts: Iterable[JsonAct]) -> Acts:
    return tuple(
        Act(act["act"], value) if slot == "slot" else Act(act["act"], slot, value)
        for act in acts
        for slot, value in act["slots"] or [("", "")]
    )


def _shape(acts: Acts) -> _Shape:
    return tuple((act.kind, act.slot == THIS, act.value == DONTCARE) for act in acts)


def _in_order(acts: Acts) -> Acts:
    return tuple(sorted(acts, key=lambda act: _shape((act,))))


class RealErrors:
    """Real turns by the shape of what was said, and what each value was mistaken for."""

    def __init__(self, calls: Iterable[Call]) -> None:
        self.examples: dict[_Shape, list[_Example]] = defaultdict(list)
        self.mistaken_for: dict[tuple[str, str], list[str]] = defaultdict(list)
        for turn in (turn for call in calls for turn in call.turns):
            said = _in_order(_flatten(turn.semantics))
            nbest = [Hypothesis(_flatten(acts), score) for acts, score in turn.slu]
            self.examples[_shape(said)].append((said, nbest))
            true_values = {act.slot: act.value for act in said if act.value}
            for act in dict.fromkeys(act for guess in nbest for act in guess.acts):
                if act.value and true_values.get(act.slot, act.value) != act.value:
                    self.mistaken_for[act.slot, true_values[act.slot]].append(act.value)


@lru_cache(maxsize=2)
def fit_errors(calls: Path, split: str | None) -> RealErrors:
    return RealErrors(read_calls(calls, split))


class FittedNoise:
    def __init__(self, domain: Domain, errors: RealErrors) -> None:
        self._domain = domain
        self._errors = errors
        self._confuser = LevenshteinConfuser(domain)

    def hear(self, said: Utterance, random: Random) -> NBest:
        return self._hear(_in_order(said.acts()), random)

    def _hear(self, said: Acts, random: Random) -> NBest:
        examples = self._errors.examples.get(_shape(said), [])
        if len(examples) >= _ENOUGH_EXAMPLES or (examples and len(said) < 2):
            return self._transplant(random.choice(examples), said, random)
        if len(said) < 2:
            return [Hypothesis(said, 1.0)]
        # Real callers seldom said anything of this shape, so its parts are heard apart.
        start, end = self._hear(said[:-1], random), self._hear(said[-1:], random)
        joined = [Hypothesis(a.acts + b.acts, a.score * b.score) for a in start for b in end]
        return ranked(joined)[:_LONGEST_LIST]

    def _transplant(self, example: _Example, said: Acts, random: Random) -> NBest:
        real, nbest = example
        slots = {theirs.slot: ours.slot for theirs, ours in zip(real, said, strict=True)}
        values = {
            (theirs.slot, theirs.value): ours.value for theirs, ours in zip(real, said, strict=True)
        }
        true_values = {act.slot: act.value for act in said}

        def translate(act: Act) -> Act:
            if act.slot in ("", THIS):
                return act
            slot = slots.get(act.slot)
            if slot is None or (act.value and slot not in self._domain.informable):
                slot = slots[act.slot] = self._stray_slot(act, random)
            if act.value in ("", DONTCARE):
                return Act(act.kind, slot, act.value)
            if not values.get((act.slot, act.value)):
                values[act.slot, act.value] = self._wrong_value(
                    slot, true_values.get(slot), act.value, random
                )
            return Act(act.kind, slot, values[act.slot, act.value])

        return ranked([Hypothesis(tuple(map(translate, g.acts)), g.score) for g in nbest])

    def _stray_slot(self, act: Act, random: Random) -> str:
        domain = self._domain
        if act.slot in (domain.informable if act.value else domain.slots):
            return act.slot
        return random.choice(domain.search if act.value else domain.search + domain.details)

    def _wrong_value(self, slot: str, true: str | None, real: str, random: Random) -> str:
        if not true:
            known = self._domain.find_value(slot, real)
            return known or random.choice(self._domain.values(slot) or (DONTCARE,))
        mistakes = self._errors.mistaken_for.get((slot, true.lower()))
        known = self._domain.find_value(slot, random.choice(mistakes)) if mistakes else None
        return known or self._confuser.other_value(slot, true, random)
