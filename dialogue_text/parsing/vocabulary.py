"""The encoder's word pieces, and a vector for the meaning of any word."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from dialogue_torch.arrays import Floats

_LONGEST_WORD = 30
_CONTINUED = "##"
_FIRST_WORD = 1996
"""Signs and single letters come first, and then words from the commonest down."""


class Vocabulary:
    def __init__(self, pieces: Sequence[str], vectors: NDArray[np.int8]) -> None:
        """Only the directions of the `vectors` matter."""
        self._ids = {piece: index for index, piece in enumerate(pieces)}
        self._pieces = pieces
        self._vectors = vectors
        self.width: int = vectors.shape[1]
        self.opening, self.closing = self._ids["[CLS]"], self._ids["[SEP]"]
        self.pieces_of = lru_cache(maxsize=16384)(self._cut)
        self.vector = lru_cache(maxsize=4096)(self._word_vector)

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    def rarity(self, word: str) -> float:
        """From 0 for "the" to 1 for a word that it lacks."""
        rank = self._ids.get(word, len(self._ids)) - _FIRST_WORD
        return math.log(max(rank, 1)) / math.log(len(self._ids) - _FIRST_WORD)

    def phrase_vector(self, words: Sequence[str]) -> Floats:
        """Rare words count for more."""
        total = np.zeros(self.width, np.float32)
        for word in words:
            total += (0.1 + self.rarity(word)) * self.vector(word)
        return unit_length(total)

    def _cut(self, word: str) -> tuple[int, ...]:
        """WordPiece: the longest known piece, again and again."""
        if "'" in word[1:]:
            head, _, tail = word.partition("'")
            return (*self._cut(head), self._ids["'"], *self._cut(tail))
        ids, rest, prefix = [], word[:_LONGEST_WORD], ""
        while rest:
            end = next((n for n in range(len(rest), 0, -1) if prefix + rest[:n] in self._ids), 0)
            if not end:
                return (self._ids["[UNK]"],)
            ids.append(self._ids[prefix + rest[:end]])
            rest, prefix = rest[end:], _CONTINUED
        return tuple(ids)

    def _word_vector(self, word: str) -> Floats:
        total = np.zeros(self.width, np.float32)
        for index in self.pieces_of(word):
            piece = self._pieces[index]
            # An ending says less than a root of the same length.
            weight = (len(piece) - 2) / 2 if piece.startswith(_CONTINUED) else len(piece)
            total += weight * unit_length(self._vectors[index].astype(np.float32))
        return unit_length(total)


def unit_length(vector: Floats) -> Floats:
    return vector / np.float32(max(math.sqrt(vector @ vector), 1e-6))
