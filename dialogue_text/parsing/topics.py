"""The words with which a text asks for a domain, or refers to one."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from dialogue_core.domain import Domain
from dialogue_text.english import topic_of, topic_words
from dialogue_text.english.slot_names import slot_words
from dialogue_text.parsing.lexicon import names_of
from dialogue_text.parsing.model import load_model
from dialogue_text.parsing.words import FUNCTION_WORDS, Word, split, stem, stems
from dialogue_text.protocols import Topic

_DEFINITE = r"(?:the|my|our|that|this) (?:\w+ )?"
_REFERRING = re.compile(
    rf"\b(?:(?:as|near|from|after|before|around|by|(?:close|next|closest|get) to|leave|leaving) "
    rf"{_DEFINITE}|(?:not|no|don't need|instead of) (?:an? |the )?)$"
)
_KNOWN = re.compile(rf"\b{_DEFINITE}$")
_JOINS = frozenset({".", "!", "?", ";", ",", "and", "also", "then", "plus"})
_KNOWN_ALREADY, _KIND, _HINT = 0.8, 0.8, 0.5
"""How clearly "the hotel" and "a hostel" ask for their domain, and at most a related word."""
_UNRELATED, _SAME = 0.3, 0.6
"""Cosines between the meanings of two words."""


_MOST_KINDS = 40


class _Naming(Struct, frozen=True):
    domain: str
    start: int
    end: int
    strength: float
    """0 for a mere reference."""


class TopicFinder:
    def __init__(self, domains: Sequence[Domain]) -> None:
        self._vocabulary = load_model().vocabulary
        self._names = [domain.name for domain in domains]
        own = [(domain.name, text) for domain in domains for text in names_of(domain)]
        general = [(name, other) for name, text in own for other in topic_words(text.lower())]
        kinds = [(domain.name, kind) for domain in domains for kind in _kinds_of(domain)]
        self._phrases: dict[tuple[str, ...], dict[str, float]] = {}
        # An owner's word for one domain is no other's.
        for pairs, strength in ((own, 1.0), (general, 1.0), (kinds, _KIND)):
            taken = set(self._phrases)
            for name, text in pairs:
                if (phrase := tuple(stems(text.replace("_", " ")))) and phrase not in taken:
                    self._phrases.setdefault(phrase, {})[name] = strength
        nouns = [[word.text for word in split(domain.noun)] for domain in domains]
        self._meanings = np.stack(list(map(self._vocabulary.phrase_vector, nouns)))

    def divide(self, text: str) -> list[Topic]:
        words = split(text)
        namings = list(self._namings(text, words))
        whole = self._topic(text, words, namings)
        asked = [naming for naming in namings if naming.strength]
        last = max(asked, key=lambda naming: (naming.strength, naming.start), default=None)
        first = next((naming for naming in asked if last and naming.domain == last.domain), None)
        joins = [at for at in range(1, first.start if first else 0) if words[at].text in _JOINS]
        if not joins or not last or last.strength < _KNOWN_ALREADY:
            return [whole]
        stops = [at for at in joins if not words[at].text.isalpha() and words[at].text != ","]
        cut = (stops or joins)[-1]
        before, after = text[: words[cut].end], text[words[cut].end :]
        halves = [
            self._topic(half, w := split(half), [*self._namings(half, w)])
            for half in (before, after)
        ]
        return [whole, halves[0], Topic(after, halves[1].calls, last.domain, whole.source)]

    def _namings(self, text: str, words: Sequence[Word]) -> Iterator[_Naming]:
        found = [stem(word.text) for word in words]
        for phrase, domains in self._phrases.items():
            for start in (at for at, word in enumerate(found) if word == phrase[0]):
                if tuple(found[start : start + len(phrase)]) == phrase:
                    before = text[max(0, words[start].start - 40) : words[start].start].lower()
                    strength = _KNOWN_ALREADY if _KNOWN.search(before) else 1.0
                    strength *= not _REFERRING.search(before)
                    for domain, own in domains.items():
                        yield _Naming(domain, start, start + len(phrase), strength * own)

    def _topic(self, text: str, words: Sequence[Word], namings: list[_Naming]) -> Topic:
        calls = dict.fromkeys(self._names, 0.0)
        for naming in namings:
            calls[naming.domain] = max(calls[naming.domain], naming.strength)
        if not any(calls.values()):
            named = {at for naming in namings for at in range(naming.start, naming.end)}
            calls = self._hints([word for at, word in enumerate(words) if at not in named])
        source = next((naming.domain for naming in namings if not naming.strength), "")
        return Topic(text, calls, "", source)

    def _hints(self, words: Sequence[Word]) -> dict[str, float]:
        """For a domain that the words come near to, as "dinner" does to restaurants."""
        said = [word.text for word in words if stem(word.text) not in FUNCTION_WORDS]
        if not said:
            return {}
        cosines = (self._meanings @ np.stack(list(map(self._vocabulary.vector, said))).T).max(1)
        shares = ((cosines - _UNRELATED) / (_SAME - _UNRELATED)).clip(0, 1) * _HINT
        return dict(zip(self._names, shares.tolist(), strict=True))


def _kinds_of(domain: Domain) -> list[str]:
    """Whoever asks for a museum asks for an attraction."""
    slots = [s for s in domain.search if topic_of(" ".join(slot_words(s))).names_kinds]
    return [
        v for slot in slots if len(values := domain.values(slot)) <= _MOST_KINDS for v in values
    ]
