"""Turns a corpus's acts into wishes, and finds their words."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from askback.training.parser.labelled import Labelled, Part, Wish

_CUES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

TASK = "task"
_MOST_COPIES = 4

Placed = tuple[int, int, Wish]


def by_slot(text: str, wish: Wish) -> Placed | None:
    return _search(_slot_pattern(wish.slot), text, wish)


def by_value(text: str, wish: Wish) -> Placed | None:
    pattern = _CUES["values"].get(wish.value)
    return _search(re.escape(wish.value) + "s?", text, wish) or _search(pattern, text, wish)


def as_request(text: str) -> Placed | None:
    return _search(_CUES["request"], text, Wish("", "do", TASK))


def assemble(text: str, placed: Iterable[Placed], labelled: Labelled) -> Labelled | None:
    """`labelled` with the text for its parts, unless two wishes share words."""
    parts: list[Part] = []
    position = 0
    for start, end, wish in sorted(placed, key=lambda each: each[:2]):
        if start < position:
            return None
        parts += (text[position:start], replace(wish, words=text[start:end]))
        position = end
    return replace(labelled, parts=[*parts, text[position:]], is_exact=False)


def distinct(sentences: Iterable[Labelled | None]) -> Sequence[Labelled]:
    """With at most a few copies of each."""
    copies: dict[tuple[str, str], list[Labelled]] = defaultdict(list)
    for sentence in filter(None, sentences):
        copies[sentence.text.lower(), sentence.prompt].append(sentence)
    return [sentence for each in copies.values() for sentence in each[:_MOST_COPIES]]


@cache
def _slot_pattern(slot: str) -> str | None:
    return next((words for key, words in _CUES["slots"].items() if re.search(key, slot)), None)


def _search(pattern: str | None, text: str, wish: Wish) -> Placed | None:
    found = re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE) if pattern else None
    return (found.start(), found.end(), wish) if found else None
