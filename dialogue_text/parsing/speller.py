"""Find the known word that an unknown one was meant to be."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA, JaroWinkler, Prefix

SHORTEST_WORD = 4
MAX_COMPARED = 1000
"""Bounds the work for one word, however large the catalogue."""

_SOUNDS = str.maketrans("kqzyw", "ccsiu")
_REPEATS = re.compile(r"(.)\1+")
_VOWELS = re.compile(r"(?<=.)[aeiouh]")


class Speller:
    def __init__(self, words: Iterable[str], shared_letters: int) -> None:
        """Only words whose first `shared_letters` sound the same are compared."""
        self._shared_letters = shared_letters
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for word in words:
            if len(word) >= SHORTEST_WORD and word.isalpha():
                alike = self._by_start[self._start(word)]
                if len(alike) < MAX_COMPARED:
                    alike.append(word)
        self.correct = lru_cache(maxsize=4096)(self._nearest)

    def _start(self, word: str) -> str:
        return word[: self._shared_letters].translate(_SOUNDS)

    def _nearest(self, word: str) -> tuple[float, str]:
        """How likely the best correction is (0 if there is none), and that correction."""
        if len(word) < SHORTEST_WORD:
            return 0.0, word
        known = self._by_start.get(self._start(word), [])
        near = process.extract(
            word, known, scorer=JaroWinkler.similarity, score_cutoff=0.75, limit=3
        )
        return max(((_likelihood(word, match), match) for match, *_ in near), default=(0.0, word))


def _likelihood(written: str, known: str) -> float:
    edits, length = OSA.distance(written, known), max(len(written), len(known))
    shared = Prefix.similarity(written, known)
    if edits == 1 and length >= 7:
        return 0.9
    sounds_alike = _sound(written) == _sound(known)
    if edits == 1 and (length >= 5 or sorted(written) == sorted(known)):
        return 0.8 if sounds_alike or length == 6 else 0.7
    if edits == 2 and length >= 7:
        return 0.75 if sounds_alike or length >= 9 else 0.55
    if shared >= 5 and shared >= 0.7 * length:  # One root, as in "geology" and "geologist".
        return 0.7
    if edits == 3 and length >= 9:
        return 0.55
    return 0.35 if sounds_alike and edits <= length // 2 else 0.0


def _sound(word: str) -> str:
    return _REPEATS.sub(r"\1", _VOWELS.sub("", word.replace("ph", "f").translate(_SOUNDS)))
