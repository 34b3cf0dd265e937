"""Find items' names in a text, whole or in part, at a cost that ignores the catalogue's size."""

from collections.abc import Container, Sequence

from dialogue_core.acts import NAME
from dialogue_core.domain import Domain
from dialogue_text.english import CUES, WORDS
from dialogue_text.parsing.terms import Candidate, Cue
from dialogue_text.parsing.words import EMPTY, ORDINARY, PAUSE, is_empty, stem, stems

MAX_SHARING = 32
"""A word that is in more names than this cannot start a partial name."""
MAX_CANDIDATES = 3
MAX_PART_WORDS = 8
_LONGEST_NUMBER = 4

_CALLED = frozenset(stems(text)[-1] for text in CUES.anywhere[Cue.CALLED]) - EMPTY
_BEFORE_NAMES = _CALLED.union(map(stem, WORDS.before_names))

Found = tuple[int, tuple[Candidate, ...]]
"""Where a name ends, and the items that it may be."""


class NameIndex:
    def __init__(self, domain: Domain, phrases: Container[str]) -> None:
        """`phrases` are the keys of those that mean something else in this domain."""
        self._phrases = phrases
        self._noun = frozenset(stems(domain.description.noun))
        self._names: dict[str, str] = {}
        """By key: the stems without spaces, punctuation or a leading "the"."""
        self._reach: dict[str, int] = {}
        self.by_word: dict[str, tuple[str, ...]] = {}
        """The names that have a word, each as one string of stems: lists would cost far more."""
        for name in domain.catalogue.names:
            self._add(name, name)
        for name in domain.slots[NAME].values:
            self._add(name, name)
        for written, synonyms in domain.slots[NAME].synonyms.items():
            for synonym in synonyms:
                self._add(synonym, domain.find_value(NAME, written) or written)

    def _add(self, text: str, name: str) -> None:
        words = stems(text)
        if len(words) > 1 and words[0] == "the":
            del words[0]
        entry = f" {' '.join(words)} "
        if not (key := _key(entry)) or key in self._names:
            return
        self._names[key] = name
        if len(words) > self._reach.get(words[0], 0):
            self._reach[words[0]] = len(words)
        for word in words:
            if len(word) > _LONGEST_NUMBER and word.isdecimal():
                continue  # Nobody starts a part of a name with a serial number.
            sharing = self.by_word.get(word, ())
            if len(sharing) <= MAX_SHARING and entry not in sharing[-1:]:
                self.by_word[word] = (*sharing, entry)

    def whole(self, words: Sequence[str], start: int) -> Found | None:
        """The longest whole name at `start`."""
        if words[start] == PAUSE:
            return None
        key, found = "", None
        for end in range(start, min(start + self._reach.get(words[start], 1) + 1, len(words))):
            if words[end] != PAUSE:
                key += words[end]
                if key in self._names and self._stands_out(words, start, end + 1, key):
                    found = end + 1, (Candidate(NAME, self._names[key], 1.0),)
        return found

    def part(self, words: Sequence[str], start: int) -> Found | None:
        """The longest run of words at `start` that only a few names have."""
        entries: Sequence[str] = self.by_word.get(words[start], ())
        if not 0 < len(entries) <= MAX_SHARING or words[start] in EMPTY:
            return None
        said = [words[start]]
        for word in words[start + 1 : start + MAX_PART_WORDS]:
            if not (narrower := [entry for entry in entries if f" {word} " in entry]):
                break
            entries = narrower
            said.append(word)
        while said[-1] in EMPTY:
            said.pop()
        if len(entries) > MAX_CANDIDATES or (len(said) == 1 and not self._is_rare(said[0])):
            return None
        return start + len(said), tuple(
            Candidate(NAME, self._names[_key(entry)], self._part_score(said, entry.split()))
            for entry in entries
        )

    def is_attested(self, words: Sequence[str], index: int) -> bool:
        """Whether a word is a whole name, or stands beside another that names have."""
        beside = (*words[max(index - 1, 0) : index], *words[index + 1 : index + 2])
        return words[index] in self._names or any(
            word in self.by_word and word not in EMPTY for word in beside
        )

    def is_introduced(self, words: Sequence[str], start: int, end: int) -> bool:
        """Whether these words are "the" and a name, and all that was said or after "called"."""
        alone = start == 0 and end == len(words)
        return (alone or (start > 0 and words[start - 1] in _CALLED)) and (
            words[start] == "the" and "".join(words[start + 1 : end]) in self._names
        )

    def _part_score(self, said: list[str], name: list[str]) -> float:
        telling = [word for word in name if word not in EMPTY and word not in self._noun]
        unsaid = [word for word in telling if word not in said]
        if not unsaid:
            return 0.95
        if len(said) > 1 or ORDINARY.issuperset(unsaid):
            return 0.8
        return 0.7 if said[0] in (telling[0], telling[-1]) else 0.3

    def _is_rare(self, word: str) -> bool:
        return len(word) > 2 and not (word in ORDINARY or is_empty(word) or word in self._phrases)

    def _stands_out(self, words: Sequence[str], start: int, end: int, key: str) -> bool:
        """A name that is also an everyday word counts only where a name is to be expected."""
        telling = [word for word in words[start:end] if not is_empty(word)]
        if len(telling) > 1 or not all(w in ORDINARY or is_empty(w) for w in words[start:end]):
            return True
        if start and words[start - 1] == "the":
            start -= 1
            if telling and key not in self._phrases and self._names[key][:4].lower() == "the ":
                return True
        if start == 0:
            return all(word in (PAUSE, "please") for word in words[end : end + 2])
        return words[start - 1] in (_BEFORE_NAMES if telling else _CALLED)


def _key(entry: str) -> str:
    return entry.replace(" ", "").replace(PAUSE, "")
