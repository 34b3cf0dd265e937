"""Keeps sentences' labels true when their table changes."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from askback.training.parser.labelled import Labelled, Wish

Relabel = Callable[[Wish], Wish | None]
"""Gives None for a wish whose label can no longer be told."""


def relabelled(sentences: Sequence[Labelled], relabel: Relabel) -> list[Labelled]:
    kept = []
    for sentence in sentences:
        parts = [part if isinstance(part, str) else relabel(part) for part in sentence.parts]
        unplaced = list(map(relabel, sentence.unplaced))
        if None not in (*parts, *unplaced):
            kept.append(
                replace(
                    sentence, parts=list(filter(None, parts)), unplaced=list(filter(None, unplaced))
                )
            )
    return kept


def value_in(wish: Wish) -> re.Match[str] | None:
    """Where the words spell the value out."""
    pattern = rf"(?<!\w){re.escape(wish.value)}(?=s?(?!\w))"
    return re.search(pattern, wish.words, re.IGNORECASE) if wish.value else None


def unserving(slot: str, has_stand_in: bool) -> Relabel:
    def relabel(wish: Wish) -> Wish | None:
        if wish.slot != slot:
            return wish
        is_moot = has_stand_in or wish.role in ("any", "same") or not wish.words
        return None if is_moot else replace(wish, slot="")

    return relabel
