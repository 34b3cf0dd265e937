"""Finds the texts that hold a run of words, or consist of it."""

from array import array
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int32]
_BETWEEN_TEXTS = -1


class WordIndex:
    """A positional index in flat arrays, so that a million names need no object each."""

    def __init__(self, texts: Iterable[Sequence[str]]) -> None:
        """Each text is given as its stems, and is known from then on by its place among them."""
        self.ids: dict[str, int] = {}
        tokens, lengths, keys = array("i"), array("i"), array("q")
        for text in texts:
            tokens.extend([self.ids.setdefault(stem, len(self.ids)) for stem in text])
            tokens.append(_BETWEEN_TEXTS)
            lengths.append(len(text))
            keys.append(hash("".join(text)))
        self.lengths: Indices = np.array(lengths, np.int32)
        self._tokens = np.array(tokens, np.int32)
        self._owners = np.repeat(np.arange(len(lengths), dtype=np.int32), self.lengths + 1)
        self._positions = np.argsort(self._tokens, kind="stable").astype(np.int32)
        self._starts = np.searchsorted(self._tokens[self._positions], np.arange(len(self.ids) + 1))
        self._by_key = np.argsort(keys, kind="stable").astype(np.int32)
        self._keys = np.array(keys, np.int64)[self._by_key]

    def spelled(self, keys: Sequence[str]) -> Iterator[tuple[int, Indices]]:
        """For each key that has any, the texts whose stems run together to it."""
        hashes = np.array([hash(key) for key in keys], np.int64)
        firsts, lasts = (self._keys.searchsorted(hashes, side) for side in ("left", "right"))
        for index in np.flatnonzero(lasts > firsts).tolist():
            yield index, self._by_key[firsts[index] : lasts[index]]

    def holding(self, stems: Sequence[str]) -> Iterator[Indices]:
        """The texts that hold the first stem, the first two, and so on while any does.

        They are in order, and one that holds the run twice comes twice.
        """
        if (first := self.ids.get(stems[0])) is None:
            return
        positions = self._positions[self._starts[first] : self._starts[first + 1]]
        yield self._owners[positions]
        for offset, stem in enumerate(stems[1:], 1):
            if (token := self.ids.get(stem)) is None:
                return
            positions = positions[self._tokens[positions + offset] == token]
            if not len(positions):
                return
            yield self._owners[positions]
