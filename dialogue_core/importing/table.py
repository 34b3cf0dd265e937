"""A table of text, whichever kind of file it came from."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time, timedelta
from itertools import chain
from typing import TypeVar

from msgspec import Struct

from dialogue_core.catalogue import Cell
from dialogue_core.errors import InputError, unknown
from dialogue_core.importing.headings import slot_name
from dialogue_core.importing.limits import LONGEST_CELL, LONGEST_NAME
from dialogue_core.spelling import fold

_Part = TypeVar("_Part")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
# Half an emoji, which JSON can hold and UTF-8 cannot.
_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), "\N{REPLACEMENT CHARACTER}")
_REPAIRS = _INVISIBLE | _SURROGATES
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Table(Struct):
    columns: dict[str, list[Cell]]
    """By heading."""
    row_numbers: Sequence[int]
    """Where the user finds each row in the file."""
    notes: list[str] = []
    """What the user should know about how the file was read."""

    def check_lengths(self) -> None:
        for heading, cells in self.columns.items():
            if max(map(len, chain.from_iterable(cells)), default=0) > LONGEST_CELL:
                lengths = (max(map(len, cell), default=0) for cell in cells)
                row = next(i for i, length in enumerate(lengths) if length > LONGEST_CELL)
                raise InputError(
                    f"row {self.row_numbers[row]} has a cell of over {LONGEST_CELL:,} characters "
                    f"in the column {heading!r}"
                )

    def find(self, written: Iterable[str]) -> list[str]:
        """The headings that the user means."""
        headings = {slot_name(heading): heading for heading in self.columns}
        found = []
        for text in written:
            for part in [text] if slot_name(text) in headings else text.split(","):
                if slot_name(part) not in headings:
                    raise InputError(unknown("column", part.strip(), headings))
                found.append(headings[slot_name(part)])
        return found


def to_text(value: object) -> str:
    """A stored value as a person would type it. Line breaks stay, as they may divide a list."""
    match value:
        case str() if len(value) > LONGEST_CELL:
            return value  # To be refused, where its row and column are known.
        case str():
            if not value.isascii():
                value = unicodedata.normalize("NFC", value.translate(_REPAIRS))
            if value.isprintable():
                return " ".join(value.split())
            return "\n".join(filter(None, (" ".join(line.split()) for line in value.splitlines())))
        case None | bytes():
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime() | time() if not value.second:
            return value.isoformat(timespec="minutes").replace("T", " ")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def lines_of(text: str) -> Iterator[str]:
    """With their endings. Unlike `io.StringIO`, this makes no copy of a large text."""
    return (line[0] for line in _LINE.finditer(text))


def to_cells(texts: Iterable[str]) -> list[Cell]:
    texts = list(texts)
    # Equal cells share one tuple, which saves both memory and the collector's time.
    cells = {text: (text,) if text else () for text in set(texts)}
    return list(map(cells.__getitem__, texts))


def check_headings(headings: Collection[str]) -> None:
    seen: dict[str, str] = {}
    for heading in headings:
        if len(heading) > LONGEST_NAME:
            raise InputError(f"the heading {heading[:40]!r}… has over {LONGEST_NAME:,} characters")
        slot = slot_name(heading)
        if slot in seen:
            raise InputError(
                f"the columns {seen[slot]!r} and {heading!r} would both be the slot {slot}; "
                "rename one"
            )
        seen[slot] = heading


def choose_table(tables: Mapping[str, _Part], wanted: str, what: str) -> _Part:
    """The one sheet, table or list that a file holds, or the one that the user named."""
    if wanted:
        by_fold = {fold(name): table for name, table in tables.items()}
        if fold(wanted) not in by_fold:
            raise InputError(unknown(what, wanted, tables))
        return by_fold[fold(wanted)]
    if not tables:
        raise InputError(f"it holds no {what} of items")
    if len(tables) > 1:
        raise InputError(f"choose a {what} with --table: {', '.join(tables)}")
    return next(iter(tables.values()))
