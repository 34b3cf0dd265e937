"""Fills a frame from a table."""

import re
from random import Random

from askback.training.parser.drafts import Draft, DraftColumn
from dialogue_core.acts import NAME
from dialogue_core.units import meanings
from dialogue_text.parsing.words import stems

_BRACES = re.compile(r"\{(\w+)\}")
_CHOICE = re.compile(r"\(([^()]*/[^()]*)\)")
_LABEL = re.compile(r"(\|[^\]]*\]|^@\w+ \S+:)")
_TYPES = {
    "v": ("text",), "w": ("text", "grade"), "l": ("list",), "n": ("number",), "m": ("number",),
    "f": ("yes/no",), "g": ("yes/no",),
    "d": ("text", "list", "number", "date", "time", "detail", "prose"),
}  # fmt: skip
_PADDING = re.compile(r"^(?:is|has|have|num|n) | (?:included|available|allowed)$")


def choose(drill: str, random: Random) -> str:
    """One of the frames that a drill's (either/or) parts allow."""
    chosen = _CHOICE.sub(lambda found: random.choice(found[1].split("/")), drill)
    return re.sub(r"(?<=[ \[]) ", "", chosen)


def fill(frame: str, draft: Draft, stranger: Draft, random: Random) -> str | None:
    """None if the table lacks a column that the frame needs. It has nothing of `stranger`'s."""
    if "|do -]" in frame and draft.of_type("task"):  # It may ask for that very task.
        return None
    words, labels, taken = {"noun": draft.noun}, dict[str, str](), set[str]()
    for letter in sorted(
        {name[0] for name in _BRACES.findall(frame) if name[:2] not in ("no", "na", "x", "xc")}
    ):
        keys = [key for key in draft.of_type(*_TYPES[letter]) if key not in taken]
        if not keys:
            return None
        taken.add(key := random.choice(keys))
        column = draft.columns[key]
        words[f"{letter}c"], labels[f"{letter}c"] = _PADDING.sub("", column.words), key
        values = random.sample(column.values, min(3, len(column.values)))
        if column.type == "number":
            numbers = sorted(
                float(f"{float(v):.{4 if 1400 < float(v) < 2100 else 2}g}") for v in values[:2]
            )
            values = [_amount(number, column, random) for number in numbers]
        for suffix, value in zip(("", "2", "3"), values, strict=False):
            words[letter + suffix] = value
            labels[letter + suffix] = key if column.type == "number" else f"{key}={value}"
    for name, value in zip(
        (NAME, "name2"), random.sample(draft.columns[NAME].values, 2), strict=True
    ):
        words[name], labels[name] = value, f"{NAME}={value}"
    if "{x" in frame:
        words |= (strange := _strange(draft, stranger, random))
        labels |= strange
    try:
        return "".join(
            piece.format_map(labels if index % 2 else words)
            for index, piece in enumerate(_LABEL.split(frame))
        )
    except KeyError:
        return None


def _strange(draft: Draft, stranger: Draft, random: Random) -> dict[str, str]:
    """A heading and a value that share no word with the table, if the stranger has such."""
    texts = (text for column in draft.columns.values() for text in (column.words, *column.values))
    own = {found for text in texts for found in stems(text)}
    features = [stranger.columns[key] for key in stranger.of_type("yes/no", "number")]
    pools = {
        "xc": [_PADDING.sub("", column.words) for column in features],
        "x": [value for key in stranger.of_type("text") for value in stranger.columns[key].values],
    }
    pools = {name: [t for t in pool if own.isdisjoint(stems(t))] for name, pool in pools.items()}
    return {name: random.choice(pool) for name, pool in pools.items() if pool}


def _amount(number: float, column: DraftColumn, random: Random) -> str:
    digits = f"{number:,.10g}" if number > 9999 and random.random() < 0.5 else f"{number:.10g}"
    if not column.unit or random.random() < 0.25:
        return digits
    if meanings(column.unit)[0].is_currency:
        return column.unit + digits
    return digits + random.choice(("", " ", " ")) + column.unit
