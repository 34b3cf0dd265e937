"""Work out the phrases that people may use for a domain's slots and values."""

from collections import defaultdict
from collections.abc import Iterator

from dialogue.acts import NAME
from dialogue.domain import Domain
from dialogue.english import CUES, MEANINGS, SLOT_NAMES, WORDS, Topic
from dialogue.english.slot_names import feature, slot_words
from dialogue.parsing.terms import Candidate, Cue, Meaning
from dialogue.parsing.words import EMPTY, ORDINARY, PAUSE, is_empty, is_number, stem, stems
from dialogue.spelling import NO, YES, fold

Phrase = tuple[str, ...]

EQUIVALENT_SCORE = 0.95
PART_SCORE = 0.8
MAX_CANDIDATES = 4
"""A part that is shared by more values than this tells too little."""
MAX_VALUES_WITH_PARTS = 2000

_GENERIC = frozenset(map(stem, SLOT_NAMES.generic))
_EQUIVALENTS = [{tuple(stems(text)) for text in group} for group in MEANINGS.equivalents]


class Vocabulary:
    """Phrases are keyed without spaces, so that "sea food" finds "seafood"."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self.phrases: set[Phrase] = set()
        self._cues: dict[str, str] = {}
        self._slots: dict[str, list[str]] = defaultdict(list)
        self._values: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
        self._plain_values: set[str] = set()
        self._add_slots()
        for cue, texts in CUES.anywhere.items():
            for text in texts:
                self._add_cue(text, cue)
        self._add_cue(PAUSE, Cue.PAUSE)
        self._add_references()
        valued = [slot for slot in domain.informable if slot != NAME]
        for add in (self._add_values, self._add_equivalents, self._add_parts):
            # What a surer source has claimed is closed to the later ones.
            self._claimed = set(self._values)
            for slot in valued:
                add(slot)

    def meanings(self) -> dict[str, Meaning]:
        return {key: self._meaning(key) for key in (*self._cues, *self._values)}

    def _meaning(self, key: str) -> Meaning:
        values = tuple(Candidate(*pair, score) for pair, score in self._values.get(key, {}).items())
        cue = self._cues.get(key, Cue.NUMBER if is_number(key) else Cue.NOTHING)
        if key in self._plain_values:
            cue = Cue.VALUE
        return Meaning(cue, tuple(dict.fromkeys(self._slots.get(key, ()))), values)

    def _key(self, phrase: Phrase) -> str:
        self.phrases.add(phrase)
        return "".join(phrase)

    def _add_cue(self, text: str, cue: str, slot: str = "") -> None:
        if phrase := tuple(stems(text)):
            key = self._key(phrase)
            self._cues.setdefault(key, cue)
            if slot:
                self._slots[key].append(slot)

    def _add_slots(self) -> None:
        names = {slot: self._names_of(slot) for slot in self._domain.slots}
        cores = {slot: [_core(name) for name in names[slot]] for slot in names}
        for source in (names, cores):
            for slot, texts in source.items():
                for text in texts:
                    weak = all(map(is_empty, stems(text)))
                    self._add_cue(text, Cue.HINT if weak else Cue.SLOT, slot)
        self._kinds = {
            slot for slot, about in self._domain.slots.items() if about.phrase == "{value}"
        }
        for topic in MEANINGS.topics:
            for slot in _slots_about(topic, names, cores):
                self._add_topic(topic, slot)
        for slot, about in self._domain.slots.items():
            wording = about.phrase.replace("{value}", " ").replace("{noun}", " ")
            for text in (*cores[slot], wording):
                for word in text.split():
                    if not ORDINARY.issuperset(stems(word)):
                        self._add_cue(word, Cue.HINT if text == wording else Cue.SLOT, slot)

    def _names_of(self, slot: str) -> list[str]:
        about = self._domain.slots[slot]
        names = [" ".join(slot_words(slot)), about.label, *about.aliases]
        if self._domain.is_yes_no(slot):
            names[0] = _core(feature(slot).rest)
            names += [slot, _core(feature(slot, about.label).rest)]
        names += [name.partition(" per ")[0] for name in names]
        return [name for name in dict.fromkeys(names) if name]

    def _add_topic(self, topic: Topic, slot: str) -> None:
        for cue, texts in (
            (Cue.SLOT, topic.names),
            (Cue.HINT, topic.hints),
            (Cue.QUESTION, topic.questions),
            (Cue.WAIVER, topic.waivers),
        ):
            for text in texts:
                self._add_cue(text, cue, slot)
        if topic.names_kinds and slot in self._domain.informable:
            self._kinds.add(slot)

    def _add_references(self) -> None:
        """In "does the pub have wifi", the pub is the item on offer and not a wish."""
        noun = self._domain.description.noun
        for determiner in ("the", "this", "that"):
            for text in (noun, *WORDS.any_item):
                self._add_cue(f"{determiner} {text}", Cue.IT)
            for slot in self._kinds:
                for value in self._domain.values(slot):
                    self._add_cue(f"{determiner} {value}", Cue.IT)
                    key = "".join(stems(f"{determiner} {value}"))
                    self._values[key][slot, value] = 1.0
        for text in (noun, *WORDS.any_item):
            if not is_number(stem(text)):
                self._add_cue(text, Cue.NOTHING)

    def _add_value(self, phrase: Phrase, slot: str, value: str, score: float, plain: bool) -> None:
        for spelling in {phrase, tuple(word for word in phrase if word != PAUSE)} - {()}:
            key = self._key(spelling)
            if key not in self._claimed or not plain:
                self._values[key].setdefault((slot, value), score)
                if plain:
                    self._plain_values.add(key)

    def _spellings(self, slot: str) -> Iterator[tuple[Phrase, str]]:
        if not self._domain.is_yes_no(slot):
            for value in self._domain.values(slot):
                yield tuple(stems(value)), value
        for written, synonyms in self._domain.slots[slot].synonyms.items():
            value = self._domain.find_value(slot, written) or written
            for synonym in synonyms:
                if fold(synonym) not in YES | NO:
                    yield tuple(stems(synonym)), value

    def _add_values(self, slot: str) -> None:
        for phrase, value in self._spellings(slot):
            is_cue = self._cues.get("".join(phrase)) not in (None, *_YIELDING_CUES)
            self._add_value(phrase, slot, value, 1.0, not is_cue and not all(map(is_empty, phrase)))

    def _add_equivalents(self, slot: str) -> None:
        groups = {"".join(phrase): group for group in _EQUIVALENTS for phrase in group}
        for phrase, value in self._spellings(slot):
            for other in groups.get("".join(phrase), ()):
                is_slot = self._cues.get("".join(other)) == Cue.SLOT
                self._add_value(other, slot, value, EQUIVALENT_SCORE, not is_slot)

    def _add_parts(self, slot: str) -> None:
        """Let "asian" stand for "asian fusion", and "8" for "8 GB"."""
        if len(self._domain.values(slot)) > MAX_VALUES_WITH_PARTS:
            return
        wholes: dict[Phrase, dict[str, None]] = defaultdict(dict)
        for phrase, value in self._spellings(slot):
            if len(phrase) == 2 and is_number(phrase[0]):  # An amount and its unit.
                self._add_cue(phrase[1], Cue.HINT, slot)
            for part in _parts(phrase):
                wholes[part][value] = None
        for part, values in wholes.items():
            key = "".join(part)
            if len(values) <= MAX_CANDIDATES and key not in self._cues and key not in self._claimed:
                telling = [word for word in part if not is_empty(word)]
                plain = not ORDINARY.issuperset(telling) or len(telling) > 1
                for value in values:
                    self._add_value(part, slot, value, PART_SCORE, plain)


_YIELDING_CUES = (Cue.SLOT, Cue.HINT, Cue.QUESTION, Cue.NOTHING)


def _core(name: str) -> str:
    """A slot's name without the words that many names have: "price" for "price range"."""
    words = [word for word in name.split() if stem(word.lower()) not in EMPTY]
    return " ".join([word for word in words if stem(word.lower()) not in _GENERIC] or words)


def _slots_about(
    topic: Topic, names: dict[str, list[str]], cores: dict[str, list[str]]
) -> list[str]:
    """The slots that have one of a topic's names, those with the whole of it first."""
    slots = [
        slot
        for name in topic.names
        for source in (names, cores)
        for slot, texts in source.items()
        if any("".join(stems(text)) == "".join(stems(name)) for text in texts)
    ]
    return list(dict.fromkeys(slots))


def _parts(phrase: Phrase) -> Iterator[Phrase]:
    for start in range(len(phrase)):
        for end in range(start + 1, min(start + 3, len(phrase)) + 1):
            part = phrase[start:end]
            if part != phrase and all(is_number(w) or w not in EMPTY for w in (part[0], part[-1])):
                yield part
