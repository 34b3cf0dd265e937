"""A sentence and what it may mention, as the network's arrays. Training uses the same."""

import math
from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from dialogue_core.acts import NAME
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.links import LINK_CLUES, SOURCES, Link, Span
from dialogue_text.parsing.words import FUNCTION_WORDS, Word, stem
from dialogue_torch.arrays import Floats, Indices, table

MARKS = (
    "value", "name", "sound", "part", "part of name", "prose", "amount", "date or time",
    "starts a value", "heading", "noun", "capital", "spoken",
)  # fmt: skip
"""What the encoder is told of each word."""
SPAN_CLUES = 21
COLUMN_CLUES = 2
OVERLAPS = 2
_MARK = {name: index for index, name in enumerate(MARKS)}
_SOURCE = {source: index for index, source in enumerate(SOURCES)}
_WHOLE = ("value", "synonym")


class WordInputs(Struct, gc=False):
    pieces: list[int]
    owners: list[int]
    """The word that each piece is of, or -1."""
    marks: Floats


class LinkInputs(Struct, gc=False):
    edges: Indices
    """Each span's first and last word."""
    span_clues: Floats
    column_vectors: Floats
    column_traits: Floats
    column_clues: Floats
    overlaps: Floats
    """For each column and word: whether the word is in the heading, and how near in meaning."""
    links: Indices
    """Each link's span, column, source, and place in `meaning_vectors`."""
    link_clues: Floats
    meaning_vectors: Floats


class Sentence:
    """Words, set against one table."""

    def __init__(
        self, lexicon: Lexicon, text: str, words: Sequence[Word], typed: bool, today: date
    ) -> None:
        self.lexicon, self.text, self.words, self.typed = lexicon, text, words, typed
        self.mentions = lexicon.mentions(words, typed, today)
        self._stems = [lexicon.correct(word.text) for word in words]
        vectors = np.stack([
            lexicon.vocabulary.vector(word.text if found == stem(word.text) else found)
            * (found not in FUNCTION_WORDS)
            for word, found in zip(words, self._stems, strict=True)
        ])  # fmt: skip
        self._overlaps, self._coverage = self._compare_with_headings(vectors)
        # How near each word comes to some value or heading, which may be what it is really about.
        self._near_a_value: list[float] = (lexicon.meaning_vectors @ vectors.T).max(0).tolist()
        self._near_a_heading: list[float] = self._overlaps[1:, :, 1].max(0).tolist()
        self._marks = self._mark_words()

    def quote(self, start: int, end: int) -> str:
        return self.text[self.words[start].start : self.words[end - 1].end]

    def word_inputs(self) -> WordInputs:
        vocabulary = self.lexicon.vocabulary
        pieces, owners = [vocabulary.opening], [-1]
        for index, word in enumerate(self.words):
            pieces += (cut := vocabulary.pieces_of(word.text))
            owners += [index] * len(cut)
        return WordInputs([*pieces, vocabulary.closing], [*owners, -1], self._marks)

    def link_inputs(self, spans: Sequence[Span]) -> LinkInputs:
        lexicon, links, link_clues = self.lexicon, list[int](), list[float]()
        places, meanings = lexicon.places, lexicon.meaning_places
        for index, span in enumerate(spans):
            for link in span.links:
                meaning = meanings[link.slot, link.value] if link.source == "meaning" else 0
                links += (index, places[link.slot], _SOURCE[link.source], meaning)
                link_clues += link.clues
        return LinkInputs(
            np.array([(span.start, span.end - 1) for span in spans], np.int64).reshape(-1, 2),
            table([clue for span in spans for clue in self._span_clues(span)], SPAN_CLUES),
            lexicon.column_vectors,
            lexicon.column_traits,
            self._coverage,
            self._overlaps,
            np.array(links, np.int64).reshape(-1, 4),
            table(link_clues, LINK_CLUES),
            lexicon.meaning_vectors,
        )

    def _compare_with_headings(self, vectors: Floats) -> tuple[Floats, Floats]:
        lexicon, said = self.lexicon, set(self._stems)
        cosines, starts = lexicon.heading_vectors @ vectors.T, lexicon.heading_starts
        overlaps = np.zeros((len(starts), len(self.words), OVERLAPS), np.float32)
        overlaps[:, :, 1] = np.maximum.reduceat(cosines, starts)
        for index, found in enumerate(self._stems):
            if places := lexicon.heading_places.get(found):
                overlaps[places, index, 0] = 1.0
        coverage = np.zeros((len(starts), COLUMN_CLUES), np.float32)
        coverage[:, 1] = np.add.reduceat(cosines.max(axis=1), starts) / lexicon.heading_lengths
        for place in {place for found in said for place in lexicon.heading_places.get(found, ())}:
            names = lexicon.columns[place - 1].names if place else [lexicon.noun]
            coverage[place, 0] = max(
                sum(stem(w) in said for w in name) / len(name) for name in names
            )
        return overlaps, coverage

    def _mark_words(self) -> Floats:
        marks = np.zeros((len(self.words), len(MARKS)), np.float32)
        for span in self.mentions:
            for mark in {self._mark_of(link) for link in span.links[1:]}:
                marks[span.start : span.end, _MARK[mark]] = 1.0
                if mark in ("value", "name"):
                    marks[span.start, _MARK["starts a value"]] = 1.0
        marks[:, _MARK["heading"]] = self._overlaps[1:, :, 0].max(axis=0)
        marks[:, _MARK["noun"]] = self._overlaps[0, :, 0]
        marks[:, _MARK["spoken"]] = not self.typed
        if not self.text.isupper():
            marks[1:, _MARK["capital"]] = [self.text[w.start].isupper() for w in self.words[1:]]
        return marks

    def _mark_of(self, link: Link) -> str:
        if link.source in _WHOLE:
            return "name" if link.slot == NAME else "value"
        if link.source in ("part", "words", "variant"):
            kind = self.lexicon.column[link.slot].kind
            return {"name": "part of name", "detail": "prose"}.get(kind, "part")
        return "date or time" if link.source in ("date", "time") else link.source

    def _span_clues(self, span: Span) -> tuple[float, ...]:
        vocabulary, length = self.lexicon.vocabulary, span.end - span.start
        words = [word.text for word in self.words[span.start : span.end]]
        found = self._stems[span.start : span.end]
        rarities = [vocabulary.rarity(word) for word in words]
        content = sum(word not in FUNCTION_WORDS for word in found)
        sources = {link.source for link in span.links}
        others = [other for other in self.mentions if other is not span and other.overlaps(span)]
        around = [o for o in others if o.start <= span.start and span.end <= o.end]
        return (
            span.is_phrase,
            max(self._near_a_value[span.start : span.end]),
            max(self._near_a_heading[span.start : span.end]),
            any(link.source in (*_WHOLE, "part") and link.slot != NAME for link in span.links),
            math.log(length),
            math.log(sum(map(len, words))) / 2,
            sum(rarities) / length,
            max(rarities),
            all(word in vocabulary for word in words),
            content / length,
            content / max(1, sum(word not in FUNCTION_WORDS for word in self._stems)),
            found == self.lexicon.noun,
            not self.typed,
            not sources.isdisjoint(_WHOLE),
            "amount" in sources,
            any(link.slot == NAME and link.source != "column" for link in span.links),
            _has_source(around, _WHOLE),
            _has_source(around, ("part", "words")),
            _has_source(around, ("amount", "date", "time")),
            _has_source(around, ("sound", "variant")),
            _has_source([other for other in others if other not in around], _WHOLE),
        )


def _has_source(spans: Sequence[Span], sources: Sequence[str]) -> bool:
    return any(link.source in sources for span in spans for link in span.links)


def stack_words(batch: Sequence[WordInputs]) -> tuple[NDArray[Any], ...]:
    """The arguments of the network's `encode`."""
    return (
        padded([np.array(each.pieces, np.int64) for each in batch]),
        padded([np.array(each.owners, np.int64) for each in batch], -1),
        padded([each.marks for each in batch]),
    )


def stack_links(batch: Sequence[LinkInputs]) -> tuple[NDArray[Any], ...]:
    """The arguments of the network's `link`, after the states. Links and columns go end to end."""
    edges = padded([each.edges for each in batch])
    firsts = np.cumsum([0, *(len(each.column_vectors) for each in batch)]).tolist()
    overlaps = np.zeros((firsts[-1], max(e.overlaps.shape[1] for e in batch), OVERLAPS), np.float32)
    for first, each in zip(firsts, batch, strict=False):
        overlaps[first : first + len(each.overlaps), : each.overlaps.shape[1]] = each.overlaps
    return (
        edges,
        padded([each.span_clues for each in batch]),
        np.concatenate([each.column_vectors for each in batch]),
        np.concatenate([np.hstack([each.column_traits, each.column_clues]) for each in batch]),
        overlaps,
        np.concatenate([
            each.links[:, :3] + (row * edges.shape[1], firsts[row], 0)
            for row, each in enumerate(batch)
        ]),
        np.concatenate([each.link_clues for each in batch]),
        np.concatenate([each.meaning_vectors[each.links[:, 3]] for each in batch]),
    )  # fmt: skip


def padded(arrays: Sequence[NDArray[Any]], fill: int = 0) -> NDArray[Any]:
    shape = (len(arrays), max(map(len, arrays)), *arrays[0].shape[1:])
    stacked = np.full(shape, fill, arrays[0].dtype)
    for row, array in enumerate(arrays):
        stacked[row, : len(array)] = array
    return stacked
