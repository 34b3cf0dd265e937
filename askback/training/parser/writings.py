"""The invented tables and the frames in written/."""

import tomllib
import zlib
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from askback.training.parser.labelled import lines_of

FOLDER = Path(__file__).parent / "written"
_HELD_OUT_ONE_IN = 12


class WrittenColumn(Struct, forbid_unknown_fields=True):
    type: str = "text"
    headings: str = ""
    values: str = ""
    range: tuple[int | float, int | float] = (0, 1)
    unit: str = ""


class WrittenTable(Struct, forbid_unknown_fields=True):
    nouns: str
    sentences: str
    columns: dict[str, WrittenColumn]


def listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(";") if item.strip()]


@cache
def tables(held_out: bool, kind: Literal["tables", "errands"] = "tables") -> list[WrittenTable]:
    """Whole tables are held out, so that validation meets new headings and values."""
    return [
        msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), WrittenTable)
        for index, path in enumerate(sorted(FOLDER.glob(f"{kind}/*.toml")))
        if (index % _HELD_OUT_ONE_IN == _HELD_OUT_ONE_IN // 2) == held_out
    ]


@cache
def drills() -> list[str]:
    return lines_of((FOLDER / "drills.txt").read_text(encoding="utf-8"))


@cache
def frames(held_out: bool) -> dict[str, list[str]]:
    """By their files. The shortest, such as "yes", are too common to hold out."""
    return {
        path.stem: [
            line
            for line in lines_of(path.read_text(encoding="utf-8"))
            if (len(line) > 50 and zlib.crc32(line.encode()) % _HELD_OUT_ONE_IN == 0) == held_out
        ]
        for path in sorted(FOLDER.glob("frames/*.txt"))
    }
