"""All that one table offers a sentence to be about."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import chain

import numpy as np
from rapidfuzz.distance import OSA

from dialogue_core.domain import Domain
from dialogue_text.english import topic_words
from dialogue_text.parsing.columns import TEXT_KINDS, TRAITS, Column, slot_column, unit_kind
from dialogue_text.parsing.fields import field_columns, own_fields, task_columns
from dialogue_text.parsing.links import NOTHING, POSITION, UNSERVED, Link, Span
from dialogue_text.parsing.mentions.entries import values_of
from dialogue_text.parsing.mentions.scalars import scalar_links
from dialogue_text.parsing.mentions.sound_index import SoundIndex
from dialogue_text.parsing.mentions.values import ValueFinder
from dialogue_text.parsing.vocabulary import Vocabulary, unit_length
from dialogue_text.parsing.words import FUNCTION_WORDS, Word, split, stem, stems

NEAREST_MEANINGS = 24
_MOST_MEANINGS = 600
"""The values of a column with more are found only by their words and sounds."""
_AKIN = 0.45
_SHORTEST_CORRECTED = 5
_ALWAYS_COMPARED = 400
_LEADING_NUMBER = re.compile(r"[\d.,]+")


def names_of(domain: Domain) -> list[str]:
    return [domain.noun, domain.name.replace("_", " "), *domain.description.aliases]


class Lexicon:
    def __init__(
        self, domain: Domain, vocabulary: Vocabulary, tasks: Sequence[Column] = ()
    ) -> None:
        """`tasks` can be linked to beside the domain's own."""
        self.domain, self.vocabulary = domain, vocabulary
        slots = [slot_column(domain, slot) for slot in domain.slots]
        self._fields = own_fields(domain)
        fields = field_columns(self._fields) if self._fields else []
        self.columns = [*slots, *fields, *task_columns(domain), *tasks]
        self.column = {column.slot: column for column in self.columns}
        self.noun = stems(domain.description.noun)
        self.has_no_money = not any(c.is_money or unit_kind(c.unit) == "currency" for c in slots)
        texts = (text for name in names_of(domain) for text in (name, *topic_words(name.lower())))
        self.item_words = {found for text in texts for found in stems(text)}
        """The stems of all that its items may be called."""
        self._values = ValueFinder(domain, slots)
        self._finders = [self._values]
        if self._fields and any(column.kind in TEXT_KINDS for column in fields):
            self._finders.append(ValueFinder(self._fields, fields))
        self._phrase_links = [
            NOTHING,
            UNSERVED,
            POSITION,
            *(Link("column", slot) for slot in self.column),
        ]

        # Place 0 is for links to no column. Its vector says what the whole table is about.
        self.places = {slot: place for place, slot in enumerate(("", *self.column))}
        vectors = [column.vector(vocabulary) for column in self.columns]
        topic = unit_length(unit_length(np.sum(vectors, 0)) + vocabulary.phrase_vector(self.noun))
        self.column_vectors = np.stack([topic, *vectors])
        self.column_traits = np.array([[0.0] * TRAITS, *(c.traits() for c in self.columns)], "f4")
        headings = [words or ["."] for words in (self.noun, *(c.words for c in self.columns))]
        self.heading_lengths = np.array(list(map(len, headings)))
        self.heading_starts = np.cumsum(self.heading_lengths) - self.heading_lengths
        self.heading_vectors = np.stack(list(map(vocabulary.vector, chain(*headings))))
        self.heading_places: dict[str, list[int]] = {}
        """The columns that have each stem in a heading."""
        for place, words in enumerate(headings):
            for found in set(map(stem, words)) - {""}:
                self.heading_places.setdefault(found, []).append(place)

        self._meanings = list(self._list_meanings())
        self.meaning_places = {pair: place for place, pair in enumerate(self._meanings, 1)}
        self.meaning_vectors = np.zeros((len(self._meanings) + 1, vocabulary.width), np.float32)
        for (_, value), place in self.meaning_places.items():
            words = [word.text for word in split(value) if stem(word.text)]
            self.meaning_vectors[place] = vocabulary.phrase_vector(words)

        known = dict.fromkeys(chain(sorted(self.heading_places), self._values.words.ids))
        self._stems = [word for word in known if len(word) > 3 and word.isalpha()]
        self._spellings = SoundIndex(self._stems, min(len(self._stems), _ALWAYS_COMPARED))
        self.correct = lru_cache(maxsize=4096)(self._correct)

    def home(self, slot: str) -> Domain:
        """The table that has the column."""
        return self._fields if self._fields and slot not in self.domain.slots else self.domain

    def mentions(self, words: Sequence[Word], typed: bool, today: date) -> list[Span]:
        corrected = [self.correct(word.text) for word in words]
        links: dict[tuple[int, int], list[Link]] = defaultdict(lambda: [NOTHING])
        values = (finder.find(words, corrected, typed) for finder in self._finders)
        for start, end, link in chain(*values, scalar_links(words, self.columns, today)):
            if link not in links[start, end]:
                links[start, end].append(link)
        return [Span(start, end, links[start, end]) for start, end in sorted(links)]

    def phrase(self, words: Sequence[Word], start: int, end: int) -> Span:
        """Words that the network takes for a wish may be about any column, or mean a value."""
        said = [word.text for word in words[start:end] if stem(word.text)]
        said = [word for word in said if stem(word) not in FUNCTION_WORDS] or said
        vectors = np.stack(
            [self.vocabulary.phrase_vector(said), *map(self.vocabulary.vector, said)]
        )
        cosines = self.meaning_vectors[1:] @ vectors.T
        whole, nearest = cosines[:, 0], cosines.max(axis=1)
        places = np.argsort(-nearest, kind="stable")[:NEAREST_MEANINGS]
        values = [self._meanings[place] for place in places.tolist()]
        closeness = zip(values, whole[places].tolist(), nearest[places].tolist(), strict=True)
        meanings = [
            Link("meaning", slot, value, (near, all_, 1 / rank, 0.0, 0.0, 0.0))
            for rank, ((slot, value), all_, near) in enumerate(closeness, 1)
        ]
        return Span(start, end, self._phrase_links + meanings)

    def is_akin(self, slot: str, words: Sequence[str]) -> bool:
        """Whether the words are near in meaning to one of its values, as Tesla is to Ford."""
        cosines = self.meaning_vectors[1:] @ self.vocabulary.phrase_vector(words)
        return any(self._meanings[place][0] == slot for place in np.flatnonzero(cosines > _AKIN))

    def quick_reply(self, slot: str, text: str) -> str:
        """The value on a button, however odd: "A-", "none", or a number with its slot's words."""
        values, about = self.home(slot).catalogue.postings(slot), self.home(slot).slots[slot]
        if text in values:
            return text
        number = _LEADING_NUMBER.match(text)
        if not (number and number[0] in values):
            return ""
        own = stems(" ".join([*self.column[slot].headings, about.phrase]))
        return number[0] if set(stems(text[number.end() :])) <= set(own) else ""

    def _list_meanings(self) -> Iterator[tuple[str, str]]:
        for column in self.columns:
            if column.kind in TEXT_KINDS:
                values = values_of(self.home(column.slot), column)
                is_in_every_row = len(values) == 1 and values[0].lower() == self.domain.noun
                if len(values) <= _MOST_MEANINGS and not is_in_every_row:
                    yield from ((column.slot, value) for value in values)

    def _correct(self, word: str) -> str:
        """Its stem or, if it is no word, the table's word that is a slip or two away."""
        found = stem(word)
        if (
            len(word) < _SHORTEST_CORRECTED
            or not word.isalpha()
            or found in self._values.words.ids
            or found in self.heading_places
            or word in self.vocabulary
            or found in self.vocabulary
        ):
            return found
        alike = (self._stems[like.text] for like in self._spellings.alike([found], found, 0.7))
        slips, nearest = min(
            ((OSA.distance(found, known), known) for known in alike), default=(9, "")
        )
        return nearest if slips <= 1 + (len(found) > 7) else found
