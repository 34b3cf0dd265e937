"""A few values that would answer a question and still match something."""

from collections import Counter

from dialogue.domain import Domain

MOST_OPTIONS = 5
_SAMPLED_VALUES = 24


def popular_values(domain: Domain, slot: str, constraints: dict[str, str]) -> list[str]:
    """The commonest values of `slot` among the matches of as many other constraints as can hold."""
    catalogue = domain.catalogue
    others = (pair for pair in constraints.items() if pair[0] != slot)
    rows = catalogue.prefer(catalogue.stating(slot), others)
    cells = catalogue.columns[slot]
    # Each value found is set aside with its rows, so the cost does not grow with the catalogue.
    counts: Counter[str] = Counter()
    while rows and len(counts) < _SAMPLED_VALUES:
        for value in cells[catalogue.first(rows)]:
            having = rows & catalogue.having(slot, value)
            counts[value] += having.bit_count()
            rows ^= having
    return [value for value, _ in counts.most_common(MOST_OPTIONS)]
