"""Changes a drawn table as real ones differ, and its sentences' labels with it."""

from collections.abc import Callable, Sequence
from random import Random

from msgspec.structs import replace

from askback.training.parser.decoys import (
    add_decoys,
    add_twins,
    ask_for_kinds,
    name_after_noun,
    repeat_values,
)
from askback.training.parser.drafts import TEXT_TYPES, Draft, DraftColumn
from askback.training.parser.labelled import Labelled, Wish
from askback.training.parser.relabelling import Relabel, relabelled, unserving, value_in
from dialogue_core.acts import NAME
from dialogue_text.parsing.words import FUNCTION_WORDS, stems

_ENDINGS = (
    "{} {column}",
    "{} and others",
    "The {} Collection",
    "{} (main)",
    "{} District",
    "{} Ltd",
)


def vary(
    draft: Draft, sentences: list[Labelled], others: Sequence[Draft], random: Random
) -> list[Labelled]:
    """Changes the draft in place."""
    sentences = [_swap_values(draft, each, others, random) for each in sentences]
    changes: list[tuple[Callable[[Draft, Random], Relabel], float]] = [
        (_fold_into_cells, 0.3), (_join_values, 0.25), (_lengthen_values, 0.3),
        (_lose_values, 0.4), (_lose_column, 0.5), (_lose_column, 0.3),
    ]  # fmt: skip
    for change, chance in changes:
        if random.random() < chance:
            sentences = relabelled(sentences, change(draft, random))
    add_twins(draft, random)
    repeat_values(draft, random)
    if random.random() < 0.5:
        sentences = list(ask_for_kinds(draft, sentences, others, random))
    elif random.random() < 0.4:
        name_after_noun(draft, random)
    add_decoys(draft, sentences, random)
    if random.random() < 0.45:
        draft.noun = random.choice(("item", "option"))
    return sentences


def _swap_values(
    draft: Draft, sentence: Labelled, others: Sequence[Draft], random: Random
) -> Labelled:
    def swap(wish: Wish) -> Wish:
        column, found = draft.columns.get(wish.slot), value_in(wish)
        if not (column and found and wish.value in column.values) or random.random() < 0.6:
            return wish
        if wish.is_partial or column.type == "grade":
            return wish
        other = random.choice(others)
        if random.random() < 0.25 and (keys := other.of_type("text", "list")):
            value = random.choice(other.columns[random.choice(keys)].values)
            column.values += [value] * (value not in column.values)
        else:
            value = random.choice(column.values)
        if value.lower() in sentence.text.lower():
            return wish
        said = value.lower() if found[0].islower() else value
        words = wish.words[: found.start()] + said + wish.words[found.end() :]
        return replace(wish, words=words, value=value)

    return relabelled([sentence], swap)[0]


def _unchanged(wish: Wish) -> Wish:
    return wish


def _fold_into_cells(draft: Draft, random: Random) -> Relabel:
    """Many tables tell an item's kind or make only in its name or its description."""
    if not (keys := draft.of_type("text", "list")):
        return _unchanged
    folded = draft.columns.pop(key := random.choice(keys))
    host_key = random.choice([NAME, NAME, *draft.of_type("prose")])
    host, pattern = draft.columns[host_key], random.choice(("{0} {1}", "{1} {0}", "{1}, {0}"))
    cells = (host.values * len(folded.values))[: 3 * len(folded.values)]
    host.values = host.values + [
        pattern.format(random.choice(cell.split()), value)
        for cell, value in zip(cells, folded.values * 3, strict=True)
    ]

    def relabel(wish: Wish) -> Wish | None:
        if wish.slot != key:
            return wish
        is_known = any(wish.value.lower() in value.lower() for value in folded.values)
        return (
            replace(wish, slot=host_key, is_partial=True) if value_in(wish) and is_known else None
        )

    return relabel


def _join_values(draft: Draft, random: Random) -> Relabel:
    """Under "Soups & Salads", only an item's name tells which of the two it is."""
    keys = [key for key in draft.of_type("text") if len(draft.columns[key].values) > 3]
    if not keys:
        return _unchanged
    host_key = random.choice([NAME, *draft.of_type("prose")])
    column, names = draft.columns[key := random.choice(keys)], draft.columns[host_key]
    values, is_in_names = random.sample(column.values, len(column.values)), random.random() < 0.5
    joined = {
        v: f"{a} & {b}" for a, b in zip(values[::2], values[1::2], strict=False) for v in (a, b)
    }
    column.values = list(dict.fromkeys(joined.get(value, value) for value in values))
    if is_in_names:
        firsts = [name.split()[0] for name in names.values]
        names.values = names.values + [f"{random.choice(firsts)} {v}" for v in [*joined] * 2]

    def relabel(wish: Wish) -> Wish | None:
        if wish.slot != key or wish.value not in joined:
            return wish
        if is_in_names and value_in(wish):
            return replace(wish, slot=host_key, is_partial=True)
        return replace(wish, value=joined[wish.value], is_partial=False)

    return relabel


def _lengthen_values(draft: Draft, random: Random) -> Relabel:
    """People say "Yosemite" for "Yosemite National Park"."""
    if not (keys := draft.of_type("text", "list")):
        return _unchanged
    column, ending = draft.columns[key := random.choice(keys)], random.choice(_ENDINGS)
    share = random.choice((0.4, 1.0))
    longer = {
        value: ending.format(value, column=column.words) if random.random() < share else value
        for value in column.values
    }
    column.values = list(longer.values())
    return lambda wish: (
        replace(wish, value=longer.get(wish.value, wish.value))
        if wish.slot == key and not wish.is_partial
        else wish
    )


def _lose_values(draft: Draft, random: Random) -> Relabel:
    column = draft.columns[key := random.choice([NAME, *draft.of_type("text", "list")])]
    lost = random.sample(column.values, len(column.values) // 3)
    column.values = [value for value in column.values if value not in lost]
    return lambda wish: (
        None
        if wish.slot == key and (wish.is_partial or (wish.value in lost and not value_in(wish)))
        else wish
    )


def _lose_column(draft: Draft, random: Random) -> Relabel:
    keys = [key for key in draft.columns if key != NAME]
    lost = draft.columns.pop(key := random.choice(keys))
    return unserving(key, any(_are_alike(lost, other) for other in draft.columns.values()))


def _are_alike(lost: DraftColumn, other: DraftColumn) -> bool:
    """Whether the other column could fairly be taken for the lost one."""
    if lost.type in TEXT_TYPES and not set(lost.values).isdisjoint(other.values):
        return True
    is_same_kind = lost.type == other.type and (lost.type in ("date", "time") or bool(lost.unit))
    shared = set(stems(lost.words)) & set(stems(other.words)) - FUNCTION_WORDS - {"ha", "has"}
    return bool(shared) or (is_same_kind and lost.unit == other.unit)
