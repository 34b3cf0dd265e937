"""Finds the texts that sound like a run of words, wherever its spaces fall."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from jellyfish import metaphone
from msgspec import Struct
from rapidfuzz import process
from rapidfuzz.distance import Indel

from dialogue_text.parsing.mentions.word_index import Indices

SHORTLIST = 48
_SOUNDS = str.maketrans("cqzyvj", "kksifg")
_DOUBLED = re.compile(r"([a-z])\1+")
_LETTER_BITS = 5


class Likeness(Struct, frozen=True, gc=False):
    run: int
    text: int
    letters: float
    sounds: float

    @property
    def overall(self) -> float:
        return (self.letters + self.sounds) / 2


class SoundIndex:
    """Compares a sentence with the first `always` texts, and a shortlist of the others.

    The shortlist has those with most of their trigrams in the sentence, so the work hardly grows
    with the catalogue.
    """

    def __init__(self, keys: Sequence[str], always: int) -> None:
        self._always = [_codes(key) for key in keys[:always]]
        self._keys = keys
        letters = _letter_codes(_respell("\0".join(keys[always:])) + "\0")
        ends = letters == 0
        owners = (np.cumsum(ends, dtype=np.int32) - ends)[:-2]
        whole = ~(ends[:-2] | ends[1:-1] | ends[2:])
        trigrams, owners = _trigrams(letters)[whole], owners[whole]
        order = np.argsort(trigrams, kind="stable")
        self._owners: Indices = owners[order]
        self._starts = np.searchsorted(trigrams[order], np.arange((1 << 3 * _LETTER_BITS) + 1))
        self._sizes = np.bincount(owners, minlength=len(keys) - always).astype(np.float32) + 2

    def alike(self, runs: Sequence[str], sentence: str, least: float) -> Iterator[Likeness]:
        """For each text that is like any of the runs, the run that it is most like."""
        listed = self._shortlist(sentence)
        texts = [*range(len(self._always)), *listed]
        if not (texts and runs):
            return
        known = self._always + [_codes(self._keys[text]) for text in listed]
        said = [_codes(run) for run in runs]
        letters, sounds = (
            process.cdist(
                [codes[kind] for codes in said],
                [codes[kind] for codes in known],
                scorer=Indel.normalized_similarity,
            )
            for kind in (0, 1)
        )
        overall = letters + sounds
        best = overall.argmax(axis=0)
        for place in np.flatnonzero(overall.max(axis=0) >= 2 * least).tolist():
            run = int(best[place])
            yield Likeness(run, texts[place], float(letters[run, place]), float(sounds[run, place]))

    def _shortlist(self, sentence: str) -> list[int]:
        first, count = len(self._always), len(self._sizes)
        if count <= SHORTLIST:
            return list(range(first, first + count))
        trigrams = set(_trigrams(_letter_codes(_respell(sentence))).tolist())
        if not trigrams:
            return []
        hits = [self._owners[self._starts[code] : self._starts[code + 1]] for code in trigrams]
        shares = np.bincount(np.concatenate(hits), minlength=count) / self._sizes
        listed: list[int] = (np.argpartition(-shares, SHORTLIST)[:SHORTLIST] + first).tolist()
        return sorted(listed)


@lru_cache(maxsize=8192)
def _codes(key: str) -> tuple[str, str]:
    return _respell(key), metaphone(key) or key


def _respell(key: str) -> str:
    """Without the differences in spelling that are none in sound."""
    return _DOUBLED.sub(r"\1", key.replace("ph", "f").translate(_SOUNDS))


def _letter_codes(text: str) -> Indices:
    """A few bits for each character, and 0 only between texts."""
    points = np.frombuffer(text.encode("utf-32-le", "replace"), np.int32)
    return np.where(points == 0, 0, points % ((1 << _LETTER_BITS) - 1) + 1).astype(np.int32)


def _trigrams(letters: Indices) -> Indices:
    return letters[:-2] << 2 * _LETTER_BITS | letters[1:-1] << _LETTER_BITS | letters[2:]
