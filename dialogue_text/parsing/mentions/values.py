"""Mentions of a table's values and names: whole, in part, misspelled or misheard."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from dialogue_core.acts import NAME
from dialogue_core.domain import Domain
from dialogue_core.spelling import loose
from dialogue_text.parsing.columns import Column
from dialogue_text.parsing.links import Link, Source
from dialogue_text.parsing.mentions.entries import synonyms_of, values_of
from dialogue_text.parsing.mentions.sound_index import SoundIndex
from dialogue_text.parsing.mentions.word_index import Indices, WordIndex
from dialogue_text.parsing.words import FUNCTION_WORDS, Word, stem, stems

LONGEST_RUN = 12
_LONGEST_MISHEARD = 6
_MOST_ALIKE = 6
_FORMS_SAMPLED = 6
_MOST_NAMESAKES = 4
_SMALL_COLUMN = 150
_LEAST_LIKENESS = 0.6
_LEAST_TYPED_LIKENESS = 0.74
_DIGITS = re.compile(r"\d+")
_COORDINATION = re.compile(r"\w ?(?:&|/| and |,) ?\w")
_WORD_FORM = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)*")

Found = tuple[int, int, Link]


class Run:
    """Words that follow each other, but for punctuation."""

    __slots__ = ("end", "key", "start", "stems")

    def __init__(self, start: int, end: int, stems: Sequence[str]) -> None:
        self.start, self.end, self.stems, self.key = start, end, stems, "".join(stems)


class ValueFinder:
    def __init__(self, domain: Domain, columns: Sequence[Column]) -> None:
        listed = {column.slot: values_of(domain, column) for column in columns}
        synonyms = [
            (text, column.slot, value)
            for column in columns
            for text, value in synonyms_of(domain, column, listed[column.slot])
        ]
        self._synonyms = [(slot, value) for _, slot, value in synonyms]
        # An entry is a synonym or a value. Small columns come first, and prose last.
        is_prose = {column.slot: column.kind == "detail" for column in columns}
        self._slots = sorted(listed, key=lambda slot: (is_prose[slot], len(listed[slot])))
        self._values = [listed[slot] for slot in self._slots]
        self._edges = list(accumulate(map(len, self._values), initial=len(synonyms)))
        self._is_prose, self._catalogue = is_prose, domain.catalogue

        spoken = self._edges[len(columns) - sum(is_prose.values())]
        few = self._edges[
            sum(len(v) <= _SMALL_COLUMN and not is_prose[s] for s, v in listed.items())
        ]
        keys: list[str] = []

        def entries() -> Iterator[list[str]]:
            for texts in ([text for text, _, _ in synonyms], *self._values):
                for text in texts:
                    found = stems(text)
                    if len(keys) < spoken:
                        keys.append("".join(found[found[:1] == ["the"] :]))
                    yield found

        self.words = WordIndex(entries())
        self._sounds = SoundIndex(keys, few)

    def find(self, words: Sequence[Word], corrected: Sequence[str], typed: bool) -> list[Found]:
        """`corrected` has each word's stem, respelled if the table has one very like it."""
        runs = list(_runs([stem(word.text) for word in words]))
        whole = list(self._whole(words, runs))
        parts = list(self._parts(words, corrected, {(s, e, link.slot) for s, e, link in whole}))
        alike = self._alike(runs, typed, {(link.slot, link.value) for _, _, link in whole})
        return [*whole, *parts, *alike, *_variants(words, [*whole, *parts])]

    def _entry(self, entry: int) -> tuple[str, str]:
        if entry < len(self._synonyms):
            return self._synonyms[entry]
        place = bisect_right(self._edges, entry) - 1
        return self._slots[place], self._values[place][entry - self._edges[place]]

    def _clues(self, slot: str, value: str, *match: float) -> tuple[float, ...]:
        share = len(self._catalogue.postings(slot).get(value, ())) / self._catalogue.size
        return (*match, math.sqrt(share), float(bool(_COORDINATION.search(value))))

    def _whole(self, words: Sequence[Word], runs: Sequence[Run]) -> Iterator[Found]:
        for index, entries in self.words.spelled([run.key for run in runs]):
            run = runs[index]
            said = "".join(word.text for word in words[run.start : run.end])
            for entry in entries[: 2 * _MOST_NAMESAKES].tolist():
                slot, value = self._entry(entry)
                if not self._is_prose[slot]:
                    clues = self._clues(slot, value, 1.0, 1.0, float(loose(value) == said), 0.0)
                    source: Source = "synonym" if entry < len(self._synonyms) else "value"
                    yield run.start, run.end, Link(source, slot, value, clues)

    def _parts(
        self, words: Sequence[Word], corrected: Sequence[str], whole: set[tuple[int, int, str]]
    ) -> Iterator[Found]:
        places = [index for index, found in enumerate(corrected) if found]
        for first, start in enumerate(places):
            if corrected[start] in FUNCTION_WORDS:
                continue
            following = places[first : first + LONGEST_RUN]
            run = [corrected[index] for index in following]
            for length, entries in enumerate(self.words.holding(run), 1):
                if run[length - 1] in FUNCTION_WORDS:
                    continue
                end = following[length - 1] + 1
                is_exact = all(stem(words[i].text) == corrected[i] for i in following[:length])
                cuts = entries.searchsorted(self._edges).tolist()
                for place, slot in enumerate(self._slots):
                    holders = entries[cuts[place] : cuts[place + 1]]
                    is_whole = (start, end, slot) in whole
                    # A name may also be a word of other names. Any other whole value is just that.
                    if len(holders) > is_whole and (slot == NAME or not is_whole):
                        yield start, end, self._part(slot, run[:length], holders, is_exact)

    def _part(self, slot: str, run: Sequence[str], holders: Indices, is_exact: bool) -> Link:
        cover = len(run) / int(self.words.lengths[holders].min())
        _, value = self._entry(int(holders[0]))
        # `contains` takes words as the cells spell them: "berry" has to find "Berries".
        sample = holders[:: -(-len(holders) // _FORMS_SAMPLED)].tolist()
        forms = {form for entry in sample if (form := _form(self._entry(entry)[1], tuple(run)))}
        words = "|".join(sorted(forms)) or " ".join(run)
        if holders[0] == holders[-1] and not self._is_prose[slot]:
            clues = self._clues(slot, value, is_exact, cover, 0.0, 0.0)
            return Link("part", slot, value, clues, words=words)
        share = len(holders) / len(self._values[self._slots.index(slot)])
        clues = (
            float(is_exact),
            cover,
            0.0,
            min(math.log(len(holders)), 3) / 3,
            min(share, 1.0),
            0.0,
        )
        return Link("words", slot, "", clues, words=words)

    def _alike(
        self, runs: Sequence[Run], typed: bool, whole: set[tuple[str, str]]
    ) -> Iterator[Found]:
        short = [run for run in runs if len(run.stems) <= _LONGEST_MISHEARD and len(run.key) > 2]
        sentence = "".join(run.key for run in runs if len(run.stems) == 1)
        least = _LEAST_TYPED_LIKENESS if typed else _LEAST_LIKENESS
        likenesses = self._sounds.alike([run.key for run in short], sentence, least)
        count = 0
        for like in sorted(likenesses, key=lambda like: (-like.overall, like.text)):
            run, (slot, value) = short[like.run], self._entry(like.text)
            is_weak_synonym = like.text < len(self._synonyms) and like.letters < 0.85
            if (slot, value) in whole or is_weak_synonym or _differ_in_number(run.key, value):
                continue
            clues = self._clues(slot, value, like.letters, like.sounds, 0.0, count / _MOST_ALIKE)
            yield run.start, run.end, Link("sound", slot, value, clues)
            if (count := count + 1) == _MOST_ALIKE:
                return


def _runs(found: Sequence[str]) -> Iterator[Run]:
    places = [index for index, word in enumerate(found) if word]
    kept = [found[index] for index in places]
    for first, start in enumerate(places):
        for last in range(first, min(first + LONGEST_RUN, len(places))):
            yield Run(start, places[last] + 1, kept[first : last + 1])


@lru_cache(maxsize=4096)
def _form(value: str, run: tuple[str, ...]) -> str:
    """A run of stems as a value spells it."""
    written = _WORD_FORM.findall(value)
    found, wanted = (
        ["".join(stems(word)) for word in written],
        "".join(s for s in run if s != "and"),
    )
    for first in (index for index, word in enumerate(found) if word and wanted.startswith(word)):
        for last in range(first + 1, min(first + LONGEST_RUN, len(found)) + 1):
            if "".join(word for word in found[first:last] if word != "and") == wanted:
                return " ".join(written[first:last]).lower()
    return ""


def _differ_in_number(key: str, value: str) -> bool:
    """However alike they sound, "Nova 14" is not the Nova 12."""
    said, known = _DIGITS.findall(key), _DIGITS.findall("".join(stems(value)))
    return bool(said and known) and "".join(said) != "".join(known)


def _variants(words: Sequence[Word], found: Sequence[Found]) -> Iterator[Found]:
    """Words of a name, run on into a model that the table lacks: "Nova 14", "Nova 13 Pro"."""
    named = {(start, end): link for start, end, link in found if link.slot == NAME}
    in_names = {index for start, end in named for index in range(start, end)}
    for (start, end), link in named.items():
        if start - 1 in in_names and any(s < start and e >= end for s, e in named):
            continue
        after_number = words[end - 1].text[0].isdigit()
        for last in range(end, min(end + 3, len(words))):
            word = stem(words[last].text)
            is_code = word[:1].isdigit() or word == "plus" or (len(word) == 1 and word not in "ai")
            if (start, last + 1) in named or not (is_code or (after_number and last in in_names)):
                break
            after_number |= word[:1].isdigit()
            clues = (float(link.source == "value"), float(is_code), *link.clues[2:])
            yield start, last + 1, Link("variant", NAME, "", clues)
