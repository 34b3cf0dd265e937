"""Whether what the system says is true of the catalogue."""

from collections.abc import Sequence

from dialogue_core.acts import COUNT, EXCEPTION, FACTS, MISSING, NAME, PARTS, Act, Acts
from dialogue_core.catalogue import Catalogue
from dialogue_core.query import Query, conditions_in

_STATEMENTS = frozenset(FACTS.values())


def is_true(catalogue: Catalogue, acts: Acts) -> bool:
    """Each item that it names has the facts stated, and its refusals and counts are right."""
    claims: set[str] = set()
    for act in acts:
        if act.slot not in catalogue.columns and act.slot not in ("", COUNT):
            return False
        claims.add(PARTS.get(act.kind, (act.kind,))[0])
    if "canthelp" in claims and not _nothing_matches(catalogue, acts):
        return False
    if "matches" in claims and not _count_is_right(catalogue, acts):
        return False
    if "available" in claims and not all(map(catalogue.meeting, conditions_in(acts, "available"))):
        return False
    items = _described(catalogue, acts)
    if "unmet" in claims:
        unmet = [catalogue.meeting(condition) for condition in conditions_in(acts, "unmet")]
        offered = items[0] if items else ()
        if all(any(catalogue.contains(rows, row) for rows in unmet) for row in offered):
            return False
    return all(items)


def _nothing_matches(catalogue: Catalogue, acts: Acts) -> bool:
    rows = catalogue.matching(conditions_in(acts, "canthelp"))
    exceptions = [act.value for act in acts if act.kind == EXCEPTION]
    return not catalogue.without(rows, exceptions) and all(
        rows & catalogue.having(NAME, name) for name in exceptions
    )


def _count_is_right(catalogue: Catalogue, acts: Acts) -> bool:
    """A count is of the rows that meet the conditions echoed beside it."""
    rows = catalogue.matching(Query.of(conditions_in(acts, "impl-conf")).conditions)
    return Act("matches", "", str(rows.bit_count())) in acts


def _described(catalogue: Catalogue, acts: Acts) -> list[Sequence[int]]:
    """For each item that is named, the rows of that name which have all that is said of it."""
    items: list[Sequence[int]] = []
    for act in acts:
        kind = act.kind
        if kind in FACTS or (kind == MISSING and not items):
            items.append(catalogue.postings(NAME).get(act.value, ()))
        if kind == MISSING:
            column = catalogue.columns[act.slot]
            items[-1] = [row for row in items[-1] if not column[row]]
        elif kind in _STATEMENTS and act.slot != COUNT:
            if not items:
                return [()]
            column = catalogue.columns[act.slot]
            items[-1] = [row for row in items[-1] if act.value in column[row]]
    return items
