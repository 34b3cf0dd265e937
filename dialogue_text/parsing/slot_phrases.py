"""Work out the phrases that people may use for a domain's slots."""

from collections.abc import Iterator

from dialogue_core.domain import Domain
from dialogue_text.english import MEANINGS, SLOT_NAMES, Topic
from dialogue_text.english.slot_names import feature, slot_words
from dialogue_text.parsing.terms import Cue
from dialogue_text.parsing.words import EMPTY, ORDINARY, is_empty, key_of, stem, stems

_GENERIC = frozenset(map(stem, SLOT_NAMES.generic))


class SlotPhrases:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._names = [(text, slot) for slot in domain.slots for text in self._names_of(slot)]
        self._cores = [(_core(text), slot) for text, slot in self._names]

    def __iter__(self) -> Iterator[tuple[str, str, str]]:
        """(text, cue, slot), the surest first."""
        for text, slot in (*self._names, *self._cores):
            yield text, Cue.HINT if all(map(is_empty, stems(text))) else Cue.SLOT, slot
        for topic in MEANINGS.topics:
            for slot in self._slots_about(topic):
                yield from ((text, Cue.SLOT, slot) for text in topic.names)
                yield from ((text, Cue.HINT, slot) for text in topic.hints)
                yield from ((text, Cue.QUESTION, slot) for text in topic.questions)
                yield from ((text, Cue.WAIVER, slot) for text in topic.waivers)
        for text, slot in self._cores:
            yield from ((word, Cue.SLOT, slot) for word in _rare_words(text))
        for slot, about in self._domain.slots.items():
            wording = about.phrase.replace("{value}", " ").replace("{noun}", " ")
            yield from ((word, Cue.HINT, slot) for word in _rare_words(wording))

    def kind_slots(self) -> list[str]:
        """The slots whose values are nouns for an item, such as "pub"."""
        topics = (topic for topic in MEANINGS.topics if topic.names_kinds)
        usual = {slot for topic in topics for slot in self._slots_about(topic)}
        return [
            slot
            for slot in self._domain.informable
            if slot in usual or self._domain.slots[slot].phrase == "{value}"
        ]

    def _names_of(self, slot: str) -> list[str]:
        about = self._domain.slots[slot]
        if self._domain.is_yes_no(slot):
            names = [_core(feature(slot, label).rest) for label in ("", about.label)] + [slot]
        else:
            names = [" ".join(slot_words(slot))]
        names += [about.label, *about.aliases]
        names += [name.partition(" per ")[0].partition("(")[0] for name in names]
        return [name for name in dict.fromkeys(names) if name]

    def _slots_about(self, topic: Topic) -> list[str]:
        known = [(key_of(text), slot) for text, slot in (*self._names, *self._cores)]
        slots = (slot for name in map(key_of, topic.names) for key, slot in known if key == name)
        return list(dict.fromkeys(slots))


def _core(name: str) -> str:
    """A slot's name without the words that many names have: "price" for "price range"."""
    words = [word for word in name.split() if key_of(word) not in EMPTY]
    return " ".join([word for word in words if key_of(word) not in _GENERIC] or words)


def _rare_words(text: str) -> list[str]:
    return [word for word in text.split() if not ORDINARY.issuperset(stems(word))]
