"""Find items' names in a text, whole or in part, at a cost that ignores the catalogue's size."""

from collections import defaultdict
from collections.abc import Container, Sequence

from dialogue.acts import NAME
from dialogue.domain import Domain
from dialogue.english import WORDS
from dialogue.parsing.terms import Candidate
from dialogue.parsing.words import EMPTY, ORDINARY, PAUSE, is_empty, stem, stems

MAX_SHARING = 64
"""A word that is in more names than this cannot start a partial name."""
MAX_CANDIDATES = 3

_BEFORE_NAMES = frozenset(map(stem, WORDS.before_names))

Found = tuple[int, tuple[Candidate, ...]]
"""Where a name ends, and the items that it may be."""


class NameIndex:
    def __init__(self, domain: Domain, phrases: Container[str]) -> None:
        """`phrases` are those that mean something else in this domain."""
        self._phrases = phrases
        self._noun = frozenset(stems(domain.description.noun))
        self._whole: dict[str, str] = {}
        self._reach: dict[str, int] = {}
        self.by_word: dict[str, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
        for name in domain.values(NAME):
            self._add(name, name)
        for written, synonyms in domain.slots[NAME].synonyms.items():
            for synonym in synonyms:
                self._add(synonym, domain.find_value(NAME, written) or written)

    def _add(self, text: str, name: str) -> None:
        words = stems(text)
        if len(words) > 1 and words[0] == "the":
            del words[0]
        if not words:
            return
        self._whole.setdefault("".join(words).replace(PAUSE, ""), name)
        if len(words) > self._reach.get(words[0], 0):
            self._reach[words[0]] = len(words)
        entry = (name, tuple(words))
        for word in words:
            if len(sharing := self.by_word[word]) <= MAX_SHARING:
                sharing.append(entry)

    def whole(self, words: Sequence[str], start: int) -> Found | None:
        """The longest whole name at `start`."""
        key, found = "", None
        for end in range(start, min(start + self._reach.get(words[start], 0) + 1, len(words))):
            if words[end] != PAUSE:
                key += words[end]
                if key in self._whole and self._stands_out(words, start, end + 1, key):
                    found = end + 1, (Candidate(NAME, self._whole[key], 1.0),)
            elif not key:
                break
        return found

    def part(self, words: Sequence[str], start: int) -> Found | None:
        """The longest run of words at `start` that only a few names have."""
        entries = self.by_word.get(words[start], ())
        if not 0 < len(entries) <= MAX_SHARING or words[start] in EMPTY:
            return None
        end = start + 1
        while end < len(words) and end - start < len(entries[0][1]):
            if not (narrower := [entry for entry in entries if words[end] in entry[1]]):
                break
            entries, end = narrower, end + 1
        said = [word for word in words[start:end] if word not in EMPTY]
        if len(entries) > MAX_CANDIDATES or (len(said) < 2 and not self._is_rare(said[0])):
            return None
        return end, tuple(
            Candidate(NAME, name, self._part_score(said, name_words))
            for name, name_words in entries
        )

    def is_attested(self, words: Sequence[str], index: int) -> bool:
        """Whether a word is a whole name, or stands beside another that names have."""
        beside = (*words[max(index - 1, 0) : index], *words[index + 1 : index + 2])
        return words[index] in self._whole or any(
            word in self.by_word and word not in EMPTY for word in beside
        )

    def _part_score(self, said: list[str], name: tuple[str, ...]) -> float:
        telling = [word for word in name if word not in EMPTY and word not in self._noun]
        if set(telling) <= set(said):
            return 0.95
        if len(said) > 1 or all(word in said or word in ORDINARY for word in telling):
            return 0.8
        return 0.7 if said[0] in (telling[0], telling[-1]) else 0.3

    def _is_rare(self, word: str) -> bool:
        return len(word) > 2 and not (word in ORDINARY or is_empty(word) or word in self._phrases)

    def _stands_out(self, words: Sequence[str], start: int, end: int, key: str) -> bool:
        """A name that is also an everyday word counts only where a name is to be expected."""
        telling = [word for word in words[start:end] if not is_empty(word)]
        if len(telling) > 1 or not ORDINARY.issuperset(words[start:end]):
            return True
        if start and words[start - 1] == "the":
            start -= 1
            if (
                key not in self._phrases
                and key not in EMPTY
                and self._whole[key][:4].lower() == "the "
            ):
                return True
        if start == 0:
            return all(word in (PAUSE, "please") for word in words[end : end + 2])
        before = words[start - 1]
        return before in _BEFORE_NAMES and (bool(telling) or before in ("called", "named"))
