"""Cut text into words, and reduce each to the stem that is looked up."""

import re
from functools import lru_cache

import emoji
from msgspec import Struct

from dialogue_core.quantities import FULL_WIDTH
from dialogue_core.spelling import APOSTROPHES, unaccented
from dialogue_text.english import WORDS

_WORD = re.compile(
    r"\d{1,3}(?:,\d\d\d?)*,\d{3}(?!\d)(?:\.\d+)?|\d+(?:\.\d+|,\d\d?(?!\d))?"
    r"|(?:[^\W\d_][\u0300-\u036f]*)+(?:'[^\W\d_]+)*|\$+|£+|€+|[★⭐]+|[^\s\ufe0f]"
)
_GRADE_MINUS = re.compile(r"(?<=\b[A-Za-z])-(?!\w)")
_ONE_FOR_ONE = FULL_WIDTH | APOSTROPHES | {ord("`"): "'", 0x2013: "-", 0x2014: "-", 0x2212: "-"}
_MINUS = "\u2212"
_NOT_PICTURES = "®©™⭐#*"
_MARKS = "$£€★⭐"
_SPELLINGS = {
    **WORDS.spellings,
    **{word: str(number) for number, word in enumerate(WORDS.numbers)},
    _MINUS: "minus",
}


class Word(Struct, frozen=True, gc=False):
    """A word, a number or a mark of punctuation, and where it stands in its text."""

    text: str
    """In lower case, without accents."""
    start: int
    end: int


def split(text: str) -> list[Word]:
    """An emoji becomes the words of its name."""
    text, words, position = _plain(text), list[Word](), 0
    for picture in () if text.isascii() else emoji.emoji_list(text):
        start, end = picture["match_start"], picture["match_end"]
        if text[start] not in _NOT_PICTURES:
            name = re.sub(r"_[a-z-]+_skin_tone", "", emoji.demojize(picture["emoji"]))
            words += _words_between(text, position, start)
            words += [Word(_lower(w), start, end) for w in re.findall(r"[^\W_]+", name)]
            position = end
    return words + _words_between(text, position, len(text))


def stems(text: str) -> list[str]:
    """Of a cell or a heading, without its punctuation."""
    written = _WORD.findall(_plain(text)) if text.isascii() else (w.text for w in split(text))
    return [found for word in written if (found := stem(word))]


@lru_cache(maxsize=32768)
def stem(word: str) -> str:
    """Without a plural ending, and with a number in digits. Punctuation has none."""
    word = _lower(word).replace("'", "")
    if word[:1].isdecimal():
        return re.sub(r",(?=\d\d\d|\d\d,)|[.,]0+$", "", word).replace(",", ".")
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-2] if word.endswith(("sses", "ches", "shes", "xes", "oes")) else word[:-1]
    word = _SPELLINGS.get(word, word)
    if len(word) > 3 and word.endswith("ie"):  # So that "berries" and "cookies" both find theirs.
        word = word[:-2] + "y"
    return word if word[:1].isalnum() or word[:1] in _MARKS else ""


def _plain(text: str) -> str:
    """Each character stays in its place."""
    text = text.translate(_ONE_FOR_ONE)
    return _GRADE_MINUS.sub(_MINUS, text) if "-" in text else text


def _words_between(text: str, start: int, end: int) -> list[Word]:
    return [Word(_lower(m[0]), m.start(), m.end()) for m in _WORD.finditer(text, start, end)]


def _lower(word: str) -> str:
    return (unaccented(word) if word[:1].isalpha() else word).lower()


FUNCTION_WORDS = frozenset(map(stem, WORDS.function_words)) | {""}
"""Their stems, and that of punctuation."""
