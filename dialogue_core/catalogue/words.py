"""Finds the rows whose text holds some words."""

import re
from array import array
from bisect import bisect_right
from itertools import accumulate

from dialogue_core.catalogue.column import Column
from dialogue_core.catalogue.rows import Rows
from dialogue_core.spelling import unaccented


class WordSearch:
    """Scans the column's values as one string, which takes far less memory than an index."""

    def __init__(self, column: Column) -> None:
        self._column = column
        self._values = list(column.postings)
        texts = [unaccented(value).casefold() for value in self._values]
        self._text = "\0".join(texts)
        self._ends = array("Q", accumulate(len(text) + 1 for text in texts))

    def holding(self, phrases: str) -> Rows:
        """Whole words in this order, whatever their case and accents. `|` divides alternatives."""
        found = {
            bisect_right(self._ends, match.start())
            for phrase in phrases.split("|")
            if (pattern := _pattern(phrase))
            for match in pattern.finditer(self._text)
        }
        return self._column.having(self._values[index] for index in found)


def _pattern(phrase: str) -> re.Pattern[str] | None:
    words = [re.escape(word) for word in re.findall(r"[^\W_]+", unaccented(phrase).casefold())]
    if not words:
        return None
    # Starting with the word, and only then looking behind it, lets the search skip ahead.
    first = rf"{words[0]}(?<![^\W_]{words[0]})"
    return re.compile(r"(?:[^\w\0]|_)+".join([first, *words[1:]]) + r"(?![^\W_])[^\0]*")
