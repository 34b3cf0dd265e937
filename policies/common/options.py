"""A few values that would answer a question and still match something."""

from collections import Counter

from dialogue_core.catalogue import Catalogue, Rows

_MOST_OPTIONS = 5
_SAMPLED_VALUES = 24


def popular_values(catalogue: Catalogue, slot: str, rows: Rows) -> list[str]:
    """The commonest values of `slot` in `rows`, among the first that turn up."""
    counts: Counter[str] = Counter()
    left = rows & catalogue.stating(slot)
    while left and len(counts) < _SAMPLED_VALUES:
        for value in catalogue.columns[slot][catalogue.first(left)]:
            having = catalogue.having(slot, value)
            counts[value] = (rows & having).bit_count()
            left ^= left & having
    return [value for value, _ in counts.most_common(_MOST_OPTIONS)]
