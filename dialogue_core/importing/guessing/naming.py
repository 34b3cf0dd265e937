"""Guess which column names an item, and what an item is called."""

from collections.abc import Mapping

from dialogue_core.catalogue import Cell
from dialogue_core.errors import InputError
from dialogue_core.importing.guessing.cells import count_values
from dialogue_core.importing.guessing.roles import is_category, is_detail, is_identifier, is_numeric
from dialogue_core.importing.headings import last_word, singular, words

NAME_WORDS = ("name", "title", "nom", "nombre", "nome", "naam")
_DISTINCT_SHARE = 0.7
_NOT_NOUNS = ("detail", "result", "record", "row", "value")


def guess_noun(domain_name: str, name_heading: str = "") -> str:
    """`hotel`, from a domain called `hotels` or a column headed `Hotel name`."""
    word, heading = last_word(domain_name), words(name_heading)
    if singular(word) not in (word, "", *_NOT_NOUNS):
        return singular(word)
    if len(heading) == 2 and heading[1] == "name" and heading[0] not in ("full", "display"):
        return heading[0]
    return ""


def guess_name_column(columns: Mapping[str, list[Cell]], noun: str) -> str:
    for wanted in (["name"], [noun, "name"], [noun, "title"], [noun], ["title"]):
        for heading, cells in columns.items():
            if words(heading) == wanted and ("name" in wanted or _tells_apart(cells)):
                return heading

    distinct = [heading for heading, cells in columns.items() if _tells_apart(cells)]
    textual = [
        heading
        for heading in distinct
        if not (is_detail(heading) or is_category(heading))
        and not is_numeric(count_values(columns[heading]))
    ]
    leading = [heading for heading in columns if not is_identifier(heading)][:1]
    candidates = (
        [heading for heading in distinct if last_word(heading) in NAME_WORDS]
        or [heading for heading in leading if heading in textual]
        or textual
        or [heading for heading in distinct if is_identifier(heading)]
    )
    if len(candidates) != 1:
        raise InputError(
            "cannot tell which column names an item; choose one with --name-column: "
            + ", ".join(candidates or columns)
        )
    return candidates[0]


def _tells_apart(cells: list[Cell]) -> bool:
    return len(set(cells) - {()}) >= _DISTINCT_SHARE * len(cells)
