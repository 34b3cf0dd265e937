"""Sentences with their labels, and the notation that written/README.md gives them."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from dialogue_core.domain import Domain
from dialogue_text.parsing.columns import Column

_START = re.compile(r"@(\w+)(?: (\S+))?: ")
_PHRASE = re.compile(r"\[([^\[\]|]+)\|(check )?(\w+)(?: ([^=~ \]]+)(?:([=~])([^\]]+))?)?\]")


class Wish(Struct, frozen=True):
    """A wish, a question or a request."""

    words: str
    role: str
    slot: str = ""
    """Empty if no column serves it."""
    value: str = ""
    is_partial: bool = False
    """Whether the value is only some words of the cells."""
    is_question: bool = False


Part = str | Wish


class Labelled(Struct, frozen=True):
    parts: Sequence[Part]
    acts: Sequence[str] | None = ()
    """None if they are not known."""
    prompt: str = ""
    """As the notation starts a line, or empty if the sentence fits anywhere."""
    slots: Sequence[str] = ()
    """Those that the prompt is about."""
    typed: bool = True
    unplaced: Sequence[Wish] = ()
    """Wishes whose words a corpus does not point out."""
    is_exact: bool = True
    """Whether a wish's words are its whole phrase, and not just its value or a cue."""
    is_complete: bool = True
    """Whether all that is unlabelled means nothing."""

    @property
    def text(self) -> str:
        return "".join(map(words_of, self.parts))

    @property
    def wishes(self) -> Iterator[Wish]:
        return (part for part in (*self.parts, *self.unplaced) if isinstance(part, Wish))


class Lesson(Struct):
    """Sentences about one table."""

    domain: Domain
    sentences: list[Labelled]
    tasks: Sequence[Column] = ()


def words_of(part: Part) -> str:
    return part if isinstance(part, str) else part.words


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip() and line[:2] != "# "]


def read_line(line: str) -> Labelled:
    start = _START.match(line)
    text, _, acts = line[start.end() if start else 0 :].partition(" => ")
    parts: list[Part] = []
    position = 0
    for found in _PHRASE.finditer(text):
        words, check, role, slot, how, value = found.groups("")
        wish = Wish(words, role, slot.strip("-"), value, how == "~", bool(check))
        parts += (text[position : found.start()], wish)
        position = found.end()
    prompt, slot = start.groups("") if start else ("", "")
    named = acts.replace(",", " ").split()
    return Labelled([*parts, text[position:]], named, prompt, [slot] * bool(slot))
