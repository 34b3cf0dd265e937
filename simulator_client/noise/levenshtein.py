"""PyDial's Levenshtein confusion model."""

from functools import lru_cache
from random import Random

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dialogue_core.acts import NAME
from dialogue_core.domain import Domain
from dialogue_engine.confusion import A_SLOT, Confuser
from dialogue_engine.utterance import KIND_OF_THING, SlotValue

_NEIGHBOURS = 6
_NEIGHBOUR_FLOOR = 0.15


class LevenshteinConfuser(Confuser):
    """Confuses intents, slots and values with those that are spelled most like them."""

    def __init__(self, domain: Domain) -> None:
        super().__init__(domain)
        self._words[A_SLOT] = tuple(slot for slot in domain.slots if slot != NAME)
        self._neighbours = lru_cache(maxsize=16384)(self._find_neighbours)

    def _mistake(self, word: str, vocabulary: str, random: Random) -> str:
        return random.choices(*self._neighbours(word, vocabulary))[0]

    def _move_slots(self, items: tuple[SlotValue, ...], random: Random) -> tuple[SlotValue, ...]:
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
