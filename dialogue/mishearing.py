"""How one utterance gets mistaken for another, after PyDial's confusion models."""

from functools import lru_cache
from random import Random

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dialogue.acts import DONTCARE, NAME, THIS, Acts
from dialogue.domain import Domain
from dialogue.utterance import KIND_OF_THING, Item, Utterance

_INTENTS_WITH_A_VALUE = ("inform", "confirm", "affirm", "negate", "reqalts")
# Nothing is misheard as a goodbye.
_INTENTS = (
    *_INTENTS_WITH_A_VALUE,
    "hello", "thankyou", "ack", "request", "reqmore", "deny", "repeat", "null",
)  # fmt: skip
_INTENT_SHARE, _SLOT_SHARE = 0.2, 0.3
_AN_INTENT, _A_SLOT = "an intent", "a slot"  # Vocabularies, beside each slot's values.
_NEIGHBOURS = 6
_NEIGHBOUR_FLOOR = 0.15


class Confuser:
    """Confuses anything with anything else, uniformly."""

    def __init__(self, domain: Domain) -> None:
        self._slots = tuple(domain.slots)
        self._values = {slot: (*domain.values(slot), DONTCARE) for slot in domain.informable}
        self._words = self._values | {_AN_INTENT: _INTENTS, _A_SLOT: self._slots}

    def corrupt(self, said: Utterance, random: Random) -> Utterance:
        """Another utterance: of another intent, about other slots, or with another value."""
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
        """DSTC2 acts, each corrupted with probability `rate`."""
        heard: Acts = ()
        for act in acts:
            said = Utterance(act.kind, ((act.slot, act.value),) if act.slot else ())
            heard += self.corrupt(said, random).acts() if random.random() < rate else (act,)
        return heard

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

    def _move_slots(self, items: tuple[Item, ...], random: Random) -> tuple[Item, ...]:
        moved = []
        for item in items:
            slot = self._mistake(item[0], _A_SLOT, random)
            valued = item[1] or item == KIND_OF_THING
            moved.append((slot, self._any_value(slot, random) if valued else ""))
        return tuple(moved)

    def _change_value(self, items: tuple[Item, ...], random: Random) -> tuple[Item, ...]:
        changed, position = list(items), random.randrange(len(items))
        slot, value = items[position]
        if slot in self._values:
            changed[position] = (slot, self.other_value(slot, value, random))
        return tuple(changed)


class LevenshteinConfuser(Confuser):
    """Confuses intents, slots and values with those that are spelled most like them."""

    def __init__(self, domain: Domain) -> None:
        super().__init__(domain)
        self._words[_A_SLOT] = tuple(slot for slot in domain.slots if slot != NAME)
        self._neighbours = lru_cache(maxsize=16384)(self._find_neighbours)

    def _mistake(self, word: str, vocabulary: str, random: Random) -> str:
        return random.choices(*self._neighbours(word, vocabulary))[0]

    def _move_slots(self, items: tuple[Item, ...], random: Random) -> tuple[Item, ...]:
        stop = items.index(KIND_OF_THING) if KIND_OF_THING in items else len(items)
        return super()._move_slots(items[:stop], random) + items[stop:]

    def _find_neighbours(self, word: str, vocabulary: str) -> tuple[list[str], list[float]]:
        words = self._words[vocabulary]
        nearest = process.extract(word, words, scorer=Levenshtein.distance, limit=_NEIGHBOURS + 1)
        closeness = {other: 1 / distance for other, distance, _ in nearest if distance}
        others = list(closeness)[:_NEIGHBOURS]
        total = sum(closeness[other] for other in others)
        weights = [closeness[other] / total + _NEIGHBOUR_FLOOR for other in others]
        return (others, weights) if others else ([word], [1.0])
