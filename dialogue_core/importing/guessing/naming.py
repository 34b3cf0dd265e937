"""Guess what names an item, and what an item is called."""

import re
from collections.abc import Iterable, Mapping, Sequence

from dialogue_core.catalogue import Cell
from dialogue_core.errors import InputError
from dialogue_core.importing.column import Column
from dialogue_core.importing.english import ENGLISH
from dialogue_core.importing.guessing.cells import count_values
from dialogue_core.importing.guessing.roles import is_category, is_long_text, is_looked_up
from dialogue_core.importing.guessing.types import infer_type, sample
from dialogue_core.importing.headings import is_identifier, last_word, mentions, singular, words
from dialogue_core.spelling import is_yes_no

_DISTINCT_SHARE = 0.7
_VARIANTS_SHARE = 0.5
"""A `Product` may come in several sizes, with a row for each."""
_NAMESAKE_SHARE = 0.2
"""Under a heading that says `name`, as with second-hand cars, names may repeat this much."""
_SHORT = 20
_LONGEST_NAME = 14
_MOST_PARTS = 4
_LONGEST_PART = 3
_SHORTEST_NOUN = 3
_WORDY = re.compile(r"[^\W\d_]{2}|^[^\W\d_]")


def guess_noun(titles: Iterable[str], name_heading: str = "", headings: Iterable[str] = ()) -> str:
    """`hotel`, from a folder or file called `hotels`, or `Hotel name`, `Hotel` or `hotel_id`."""
    nouns = [noun for title in titles if (noun := _noun_of_title(title))]
    said = words(name_heading)
    if len(said) == 1 + (last_word(name_heading) in ENGLISH.names | ENGLISH.identifiers):
        nouns.append(singular(said[0]))
    nouns += [words(h)[0] for h in list(headings)[:1] if len(words(h)) == 2 and is_identifier(h)]
    excluded = ENGLISH.not_nouns | ENGLISH.names | ENGLISH.identifiers
    return next((n for n in nouns if n not in excluded and len(n) >= _SHORTEST_NOUN), "")


def _noun_of_title(title: str) -> str:
    *before, last = words(title) or [""]
    if before and last in ENGLISH.collections:  # As in `hotel_list`.
        return singular(before[-1])
    return singular(last) if singular(last) != last else ""


def guess_name_columns(columns: Mapping[str, list[Cell]], noun: str) -> list[str]:
    """The column that names the items, a person's two names, or none."""
    for wanted in (["name"], [noun, "name"], [noun, "title"], [noun], ["title"]):
        least = _VARIANTS_SHARE if wanted == [noun] else _DISTINCT_SHARE
        for heading, cells in columns.items():
            if words(heading) == wanted and ("name" in wanted or _share(cells) >= least):
                return [heading]

    named = [heading for heading in columns if last_word(heading) in ENGLISH.names]
    given = [heading for heading in named if mentions(heading, ENGLISH.given_names)]
    family = [heading for heading in named if mentions(heading, ENGLISH.family_names)]
    if given and family:
        return [given[0], family[0]]

    # In a short table, even a colour may differ in every row.
    shares = {h: _share(c) for h, c in columns.items() if not is_category(h) or len(c) > _SHORT}
    shares = {h: share for h, share in shares.items() if share == 1 or not is_category(h)}
    shares = {h: s for h, s in shares.items() if s >= _NAMESAKE_SHARE and _is_wordy(h, columns[h])}
    distinct = [heading for heading, share in shares.items() if share >= _DISTINCT_SHARE]
    complete = [heading for heading in distinct if all(columns[heading])]
    leading = [heading for heading in columns if not is_identifier(heading)][:1]
    candidates = (
        [heading for heading in (*complete, *distinct) if heading in named]
        or [heading for heading in leading if heading in distinct and not _is_end(heading)]
        or [heading for heading in shares if heading in named]
        or [heading for heading in complete if not (is_identifier(heading) or _is_end(heading))]
        or [heading for heading in complete if is_identifier(heading)]
    )
    return candidates[:1]


def telling_columns(columns: Sequence[Column]) -> list[Column]:
    """A few columns that, read out together, would serve as a name: `Dell Notebook 15.6 8GB`."""
    ends = [next((c for c in columns if c.slot.direction == end), None) for end in ("from", "to")]
    fit = [column for column in columns if _could_be_part(column)]
    fit.sort(key=lambda column: (column.slot.type != "text", column.slot.type == "number"))
    chosen = [column for column in ends if column]
    if chosen:  # A journey is known by its time.
        fit.sort(key=lambda column: column.slot.type != "time")
    for column in fit:
        if len(chosen) == _MOST_PARTS or (len(chosen) > 1 and _share_of(chosen) >= _DISTINCT_SHARE):
            break
        if column not in chosen and (
            not chosen or _share_of([*chosen, column]) > _share_of(chosen)
        ):
            chosen.append(column)
    chosen = (
        chosen or [column for column in columns if all(column.cells) and not column.is_list][:1]
    )
    if not chosen:
        raise InputError(
            "cannot tell which column names an item; choose one with --name-column: "
            + ", ".join(column.heading for column in columns)
        )
    return chosen


def _could_be_part(column: Column) -> bool:
    if column.is_list or is_yes_no(column.counts) or len(column.counts) < 2:
        return False
    if column.slot.type == "number" and mentions(column.heading, ENGLISH.amounts):
        return False  # A name must outlast a change of price.
    is_stated = column.cells.count(()) * 10 <= len(column.cells)
    is_short = not is_long_text(column.counts, _LONGEST_PART)
    return is_stated and is_short and column.slot.role != "detail"


def _is_end(heading: str) -> bool:
    return mentions(heading, ENGLISH.origins | ENGLISH.destinations)


def _is_wordy(heading: str, cells: list[Cell]) -> bool:
    counts = sample(count_values(cells))
    if is_looked_up(heading, counts) or is_long_text(counts, _LONGEST_NAME) or is_yes_no(counts):
        return False
    has_letters = sum(bool(_WORDY.search(value)) for value in counts) * 2 > len(counts)
    return has_letters and not infer_type(heading, counts)


def _share(cells: list[Cell]) -> float:
    return len(set(cells) - {()}) / len(cells)


def _share_of(columns: Sequence[Column]) -> float:
    return len(set(zip(*(column.cells for column in columns), strict=True))) / len(columns[0].cells)
