"""A sentence with its numbers in digits, for patterns to search."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from text_to_num import find_numbers

from dialogue_text.parsing.words import Word

_SCALES = ("hundred", "thousand", "million", "billion")


class Numerals:
    def __init__(self, words: Sequence[Word]) -> None:
        spelled = {
            found.start: found
            for found in find_numbers([_Token(word.text) for word in words], "en", 0)
        }
        self.text = ""
        self._offsets: list[int] = []
        self._ends: list[int] = []
        self._words: list[tuple[int, int]] = []
        index = 0
        while index < len(words):
            word, found = words[index], spelled.get(index)
            if index and (word.start != words[index - 1].end or found):
                self.text += " " * (self.text[-1] != "-")
            # In "2 million", and in "a second hand one", the word has to stay.
            is_multiple = word.text in _SCALES and self.text[-2:-1].isdigit()
            is_kept = not found or is_multiple or word.text in ("second", "seconds")
            text, end = (word.text, index + 1) if not found or is_kept else (found.text, found.end)
            self._offsets.append(len(self.text))
            self.text += text
            self._ends.append(len(self.text))
            self._words.append((index, end))
            index = end

    def find(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, int, re.Match[str]]]:
        """Each match, with the words that it covers."""
        for match in pattern.finditer(self.text):
            first = bisect_right(self._ends, match.start())
            last = bisect_left(self._offsets, match.end()) - 1
            yield self._words[first][0], self._words[last][1], match


class _Token:
    """A word as text2num takes it."""

    def __init__(self, text: str) -> None:
        self._text = text

    def text(self) -> str:
        return self._text

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False
