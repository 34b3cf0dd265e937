"""Cut text into words, and reduce each to the form that is looked up."""

import re
from functools import lru_cache

from dialogue_core.spelling import fold, loose
from dialogue_text.english import CUES, WORDS

PAUSE = ","
"""What all punctuation between clauses is reduced to."""

_WORD = re.compile(r"[^\W\d_]+(?:[+#]+|\d+(?:\.\d+)?)?|\d+(?:\.\d+)?|[$£€]+|&|[,.;!?]")
_APOSTROPHE = re.compile("['\u2019`]")
_SPELLINGS = {
    **WORDS.spellings,
    **{word: str(number) for number, word in enumerate(WORDS.numbers)},
    **dict.fromkeys(".;!?", PAUSE),
}


def split(text: str) -> list[str]:
    return _WORD.findall(_APOSTROPHE.sub("", fold(text)))


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """Drop accents and a plural ending, and write numbers in digits."""
    word = word if word.isascii() else loose(word)
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        if word.endswith("ies"):
            word = word[:-3] + "y"
        else:
            word = word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]
    return _SPELLINGS.get(word, word)


def stems(text: str) -> list[str]:
    return list(map(stem, split(text)))


def key_of(text: str) -> str:
    return "".join(stems(text))


def is_number(word: str) -> bool:
    return word[:1].isdecimal()


def is_empty(word: str) -> bool:
    """Whether a stem could turn up in any sentence without meaning a value."""
    return word in EMPTY or is_number(word) or (len(word) == 1 and word.isascii())


EMPTY = frozenset(map(stem, WORDS.empty)) | {PAUSE}
ORDINARY = EMPTY.union(
    map(stem, WORDS.ordinary),
    *(stems(" ".join(phrases)) for phrases in (*CUES.anywhere.values(), *CUES.alone.values())),
)
