"""Every phrase that means something in a domain, other than its items' names."""

from collections import defaultdict
from collections.abc import Iterator

from dialogue_core.acts import NAME
from dialogue_core.domain import Domain
from dialogue_core.spelling import NO, YES, fold
from dialogue_text.english import CUES, MEANINGS, WORDS
from dialogue_text.parsing.slot_phrases import SlotPhrases
from dialogue_text.parsing.terms import Candidate, Cue, Meaning
from dialogue_text.parsing.words import EMPTY, ORDINARY, PAUSE, is_empty, is_number, key_of, stems

Phrase = tuple[str, ...]
Spellings = list[tuple[Phrase, str]]

EQUIVALENT_SCORE = 0.95
PART_SCORE = 0.8
MAX_PART_WORDS = 3
MAX_CANDIDATES = 4
"""A part that is shared by more values than this tells too little."""
MAX_VALUES_WITH_PARTS = 2000

_EQUIVALENTS: dict[str, list[Phrase]] = defaultdict(list)
for _group in MEANINGS.equivalents:
    for _text in _group:
        _EQUIVALENTS[key_of(_text)] += [tuple(stems(other)) for other in _group]

_WEAKER_THAN_VALUES = (Cue.SLOT, Cue.HINT, Cue.QUESTION, Cue.NOTHING)


class Lexicon:
    """Phrases are keyed without their spaces, so that "sea food" finds "seafood"."""

    def __init__(self, domain: Domain) -> None:
        self.phrases: set[Phrase] = set()
        self._cues: dict[str, str] = {PAUSE: Cue.PAUSE}
        self._slots: dict[str, list[str]] = defaultdict(list)
        self._values: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
        self._plain: set[str] = set()
        """The keys that are values wherever they stand."""
        self._claimed: set[str] = set()
        """The keys that a surer source has given to a value."""

        slot_phrases = SlotPhrases(domain)
        for text, cue, slot in slot_phrases:
            self._add_cue(text, cue, slot)
        for cue, texts in CUES.anywhere.items():
            for text in texts:
                self._add_cue(text, cue)
        self._add_references(domain, slot_phrases.kind_slots())
        spellings = {slot: _spellings(domain, slot) for slot in domain.informable if slot != NAME}
        for add in (self._add_values, self._add_equivalents, self._add_parts):
            for slot in spellings:
                add(slot, spellings[slot])
            self._claimed = set(self._plain)

    def meanings(self) -> dict[str, Meaning]:
        return {key: self._meaning(key) for key in (*self._cues, *self._values)}

    def _meaning(self, key: str) -> Meaning:
        values = tuple(Candidate(*pair, score) for pair, score in self._values.get(key, {}).items())
        if key in self._plain:
            return Meaning(Cue.VALUE, (), values)
        cue = self._cues.get(key, Cue.NUMBER if is_number(key) else Cue.NOTHING)
        return Meaning(cue, tuple(dict.fromkeys(self._slots.get(key, ()))), values)

    def _add_cue(self, text: str, cue: str, slot: str = "") -> None:
        if phrase := tuple(stems(text)):
            self.phrases.add(phrase)
            self._cues.setdefault(key := "".join(phrase), cue)
            if slot:
                self._slots[key].append(slot)

    def _add_value(self, phrase: Phrase, candidate: Candidate, plain: bool) -> None:
        for spelling in {phrase, tuple(word for word in phrase if word != PAUSE)} - {()}:
            if (key := "".join(spelling)) not in self._claimed:
                self.phrases.add(spelling)
                self._values[key].setdefault((candidate.slot, candidate.value), candidate.score)
                if plain:
                    self._plain.add(key)

    def _add_references(self, domain: Domain, kind_slots: list[str]) -> None:
        """In "does the pub have wifi", the pub is the item on offer and not a wish."""
        nouns = (domain.description.noun, *WORDS.vague_nouns)
        kinds = [Candidate(slot, kind, 1.0) for slot in kind_slots for kind in domain.values(slot)]
        for determiner in ("the", "this", "that"):
            for noun in (*nouns, "one", *(kind.value for kind in kinds)):
                self._add_cue(f"{determiner} {noun}", Cue.IT)
            for kind in kinds:
                self._add_value((determiner, *stems(kind.value)), kind, plain=False)
        for noun in nouns:
            self._add_cue(noun, Cue.NOTHING)

    def _add_values(self, slot: str, spellings: Spellings) -> None:
        for phrase, value in spellings:
            wins = self._cues.get("".join(phrase), Cue.NOTHING) in _WEAKER_THAN_VALUES
            plain = wins and not all(map(is_empty, phrase))
            self._add_value(phrase, Candidate(slot, value, 1.0), plain)

    def _add_equivalents(self, slot: str, spellings: Spellings) -> None:
        owners = dict(spellings)
        for phrase, value in spellings:
            for other in _EQUIVALENTS.get("".join(phrase), ()):
                plain = self._cues.get("".join(other)) != Cue.SLOT
                if owners.get(other, value) == value:  # A catalogue may tell the two apart.
                    self._add_value(other, Candidate(slot, value, EQUIVALENT_SCORE), plain)

    def _add_parts(self, slot: str, spellings: Spellings) -> None:
        """Let "asian" stand for "asian fusion", and "8" for "8 GB"."""
        if len(spellings) > MAX_VALUES_WITH_PARTS:
            return
        wholes: dict[Phrase, dict[str, None]] = defaultdict(dict)
        for phrase, value in spellings:
            if len(phrase) == 2 and is_number(phrase[0]):  # An amount and its unit.
                self._add_cue(phrase[1], Cue.HINT, slot)
            for part in _parts(phrase):
                wholes[part][value] = None
        for part, values in wholes.items():
            if len(values) <= MAX_CANDIDATES and "".join(part) not in self._cues:
                telling = [word for word in part if not is_empty(word)]
                plain = len(telling) > 1 or not ORDINARY.issuperset(telling)
                for value in values:
                    self._add_value(part, Candidate(slot, value, PART_SCORE), plain)


def _spellings(domain: Domain, slot: str) -> Spellings:
    """A slot's values and their synonyms. A plain yes or no is left to the sentence."""
    yes_no = domain.is_yes_no(slot)
    texts = [(value, value) for value in domain.values(slot)]
    for written, synonyms in domain.slots[slot].synonyms.items():
        texts += [(synonym, domain.find_value(slot, written) or written) for synonym in synonyms]
    return [
        (tuple(stems(text)), value)
        for text, value in texts
        if not (yes_no and fold(text) in YES | NO)
    ]


def _parts(phrase: Phrase) -> Iterator[Phrase]:
    edges = [index for index, word in enumerate(phrase) if is_number(word) or word not in EMPTY]
    for position, first in enumerate(edges):
        for last in edges[position : position + MAX_PART_WORDS]:
            if last - first + 1 < len(phrase):
                yield phrase[first : last + 1]
