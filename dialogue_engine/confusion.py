"""Mistakes one utterance for another: for a request's `noise`, and for simulated users."""

from random import Random

from msgspec.structs import replace

from dialogue_core.acts import (
    BARE_USER_KINDS,
    BOUNDS,
    DONTCARE,
    ORDERS,
    THIS,
    WORD_KINDS,
    Act,
    Acts,
)
from dialogue_core.domain import Domain
from dialogue_engine.number_slips import slip_of
from dialogue_engine.utterance import KIND_OF_THING, SlotValue, Utterance

_INTENTS_WITH_A_VALUE = ("inform", "confirm", "affirm", "negate", "reqalts")
# Nothing is misheard as a goodbye.
_INTENTS = (
    *_INTENTS_WITH_A_VALUE,
    "hello", "thankyou", "ack", "request", "reqmore", "deny", "repeat", "null",
)  # fmt: skip
_PYDIAL_KINDS = frozenset({*_INTENTS, *BARE_USER_KINDS})
_PAIRS = (
    ("inform", "deny"), ("at-most", "at-least"), ("below", "above"),
    ("lowest", "highest"), ("low", "high"), ("lower", "higher"), ("contains", "lacks"),
)  # fmt: skip
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_INTENT_SHARE, _SLOT_SHARE = 0.2, 0.3
_REVERSED_SHARE, _LOST_SHARE = 0.15, 0.2
_AN_INTENT, A_SLOT = "an intent", "a slot"  # Vocabularies, beside each slot's values.


class Confuser:
    """Confuses anything with anything else, uniformly."""

    def __init__(self, domain: Domain) -> None:
        self._scales = domain.catalogue.scales
        self._slots = tuple(domain.slots)
        self._values = {slot: (*domain.values(slot), DONTCARE) for slot in domain.informable}
        self._words = self._values | {_AN_INTENT: _INTENTS, A_SLOT: self._slots}

    def corrupt(self, said: Utterance, random: Random) -> Utterance:
        """Another utterance: of another intent, about other slots, or with another value."""
        if said.others:
            position = random.randrange(len(said.others))
            slip = self.corrupt_act(said.others[position], random)
            return replace(said, others=said.others[:position] + slip + said.others[position + 1 :])
        has_slots = said.items and said.items[0][0] != THIS
        while True:
            draw = random.random() if has_slots else 0.0
            if draw < _INTENT_SHARE:
                heard = self._change_intent(said, random)
            elif draw < _INTENT_SHARE + _SLOT_SHARE:
                heard = Utterance(said.intent, self._move_slots(said.items, random))
            else:
                heard = Utterance(said.intent, self._change_value(said.items, random))
            if heard != said:
                return heard

    def mishear(self, acts: Acts, rate: float, random: Random) -> Acts:
        """Each act is corrupted with probability `rate`."""
        heard: Acts = ()
        for act in acts:
            heard += self.corrupt_act(act, random) if random.random() < rate else (act,)
        return heard

    def corrupt_act(self, act: Act, random: Random) -> Acts:
        """With another value or number, the other way round, about another slot, or lost."""
        kind, slot, value = act.kind, act.slot, act.value
        if kind in _PYDIAL_KINDS and (kind not in _OPPOSITES or random.random() > _REVERSED_SHARE):
            return self.corrupt(Utterance(kind, ((slot, value),) if slot else ()), random).acts()
        wish, draw = kind.rpartition(".")[2], random.random()
        if kind in _OPPOSITES and (kind in _PYDIAL_KINDS or draw < _REVERSED_SHARE):
            return (Act(_OPPOSITES[kind], slot, value),) if value != DONTCARE else ()
        if draw > 1 - _LOST_SHARE or wish in WORD_KINDS:
            return ()
        if slot in self._scales and wish in BOUNDS:
            return (Act(kind, slot, slip_of(self._scales[slot], value, random)),)
        if slot in self._values and value:
            return (Act(kind, slot, self.other_value(slot, value, random)),)
        if kind in ORDERS and self._scales:
            return (Act(kind, random.choice(list(self._scales))),)
        return (Act(kind, "", str(random.randint(1, 3))),) if kind == "pick" else ()

    def other_value(self, slot: str, value: str, random: Random) -> str:
        return self._mistake(value, slot, random)

    def _mistake(self, word: str, vocabulary: str, random: Random) -> str:
        words = self._words[vocabulary]
        while (other := random.choice(words)) == word and len(words) > 1:
            pass
        return other

    def _any_value(self, slot: str, random: Random) -> str:
        return random.choice(self._values[slot]) if slot in self._values else ""

    def _change_intent(self, said: Utterance, random: Random) -> Utterance:
        intent, slot = self._mistake(said.intent, _AN_INTENT, random), random.choice(self._slots)
        if intent in _INTENTS_WITH_A_VALUE:
            return Utterance(intent, ((slot, self._any_value(slot, random)),))
        return Utterance(intent, ((slot, ""),) if intent == "request" else ())

    def _move_slots(self, items: tuple[SlotValue, ...], random: Random) -> tuple[SlotValue, ...]:
        moved = []
        for item in items:
            slot = self._mistake(item[0], A_SLOT, random)
            valued = item[1] or item == KIND_OF_THING
            moved.append((slot, self._any_value(slot, random) if valued else ""))
        return tuple(moved)

    def _change_value(self, items: tuple[SlotValue, ...], random: Random) -> tuple[SlotValue, ...]:
        changed, position = list(items), random.randrange(len(items))
        slot, value = items[position]
        if slot in self._values:
            changed[position] = (slot, self.other_value(slot, value, random))
        return tuple(changed)
