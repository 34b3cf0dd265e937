"""What a column's heading says: its slot's name, its label, and hints at its role."""

import re
import unicodedata

from dialogue_core.description import RESERVED_SLOTS

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z]{2})|(?<=[A-Za-z])(?=[A-Z][a-z]{2}|Id)")
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")
_LONGEST_ACRONYM = 3
_NOT_PLURAL = ("ss", "us", "is", "series", "news")
_PLURAL_ENDINGS = (
    ("movies", "movie"), ("cookies", "cookie"), ("ies", "y"), ("sses", "ss"),
    ("ches", "ch"), ("shes", "sh"), ("xes", "x"), ("s", ""),
)  # fmt: skip


def slot_name(heading: str) -> str:
    letters = unicodedata.normalize("NFKC", heading.replace("#", " number ")).lower()
    name = "_".join("".join(c if f"a{c}".isidentifier() else " " for c in letters).split())
    return name if name.isidentifier() and name not in RESERVED_SLOTS else f"item_{name}"


def label(heading: str) -> str:
    """The heading as it would stand in a sentence: `TV` and `WiFi` keep their capitals."""
    text = " ".join(_WORD_BREAK.sub(" ", heading).replace("_", " ").rstrip("?:* ").split())
    if text.isupper() and len(text) > _LONGEST_ACRONYM:
        return text.lower()
    return " ".join(w.lower() if w.istitle() or w[1:].islower() else w for w in text.split())


def words(heading: str) -> list[str]:
    """The heading's words, without units in brackets or a trailing number as in `Address 2`."""
    return re.findall(r"[^\W\d_]+", _WORD_BREAK.sub(" ", _ASIDE.sub(" ", heading)).lower())


def last_word(heading: str) -> str:
    """The word that says what the column holds: a `Phone type` is a type, not a phone."""
    return "".join(words(heading)[-1:])


def singular(word: str) -> str:
    if not word.endswith(_NOT_PLURAL):
        for plural, ending in _PLURAL_ENDINGS:
            if word.endswith(plural):
                return word.removesuffix(plural) + ending
    return word
