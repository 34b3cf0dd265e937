"""Split cells that hold several values, such as `English, Polish`."""

import re
from collections import Counter, defaultdict

from dialogue_core.catalogue import Cell
from dialogue_core.importing.guessing.cells import count_values, rewrite
from dialogue_core.importing.headings import last_word, singular

_SURE_SEPARATORS = ";|\n"
_DOUBTFUL_SEPARATORS = ",/"
"""These also occur within one value: `Austin, TX`, `24/7`."""
_BRACKETED = re.compile(r"\[(\s*|\s*[\"'].*[\"']\s*)\]")
_QUOTED = re.compile(r"\"([^\"]+)\"|'([^']+)'")
_NUMBER = re.compile(r"\D{0,4}\d+(,\d{3})*([.,]\d{1,2})?\D{0,4}|\d+/\d+(/\d+)?")
_SAMPLE_VALUES = 2000
_RARE = 50


def split_lists(heading: str, cells: list[Cell], known_to_be_lists: bool) -> list[Cell]:
    """The cells as lists, or as they are if nothing shows them to be lists."""
    if any(len(cell) > 1 for cell in cells):
        return cells
    values = count_values(cells)
    if all(_BRACKETED.fullmatch(value) for value in values):
        return rewrite(cells, lambda value: map("".join, _QUOTED.findall(value)))

    text = "".join(values)
    sample = [value for value, _ in values.most_common(_SAMPLE_VALUES)]
    separators = "".join(mark for mark in _SURE_SEPARATORS if mark in text)
    # A stray semicolon among a thousand titles makes no list of them.
    marked = sum(any(mark in value for mark in separators) for value in sample)
    if not known_to_be_lists and marked * _RARE < len(sample) and len(values) * 2 > values.total():
        separators = ""
    plural = singular(last_word(heading)) != last_word(heading)
    for mark in _DOUBTFUL_SEPARATORS:
        divided = [value for value in sample if mark in value and not _NUMBER.fullmatch(value)]
        expected = not separators and mark == "," and (known_to_be_lists or (plural and divided))
        if mark in text and (expected or (divided and _parts_move(sample, separators, mark))):
            separators += mark
    if known_to_be_lists and not separators:
        separators = "/"
    return rewrite(cells, lambda value: _split(value, separators)) if separators else cells


def _split(value: str, separators: str) -> list[str]:
    # A separator in brackets belongs to its part: `Oil (olive, sunflower), Salt`.
    parts = re.split(rf"[{separators}](?![^()]{{0,200}}\))", value)
    return [stripped for part in parts if (stripped := part.strip())]


def _parts_move(values: list[str], separators: str, mark: str) -> bool:
    """A list's members turn up in different places. The parts of `Austin, TX` keep to theirs."""
    places: defaultdict[str, set[int]] = defaultdict(set)
    members: Counter[str] = Counter()
    for value in values:
        for piece in _split(value.casefold(), separators + "\n"):
            parts = _split(piece, mark)
            for place, part in enumerate(parts):
                places[part].add(place if len(parts) > 1 else -1)
            if len(parts) > 1:
                members.update(parts)
    moving = sum(count for part, count in members.items() if len(places[part]) > 1)
    return moving * 2 > members.total()
