"""Whether what the system says is true of the catalogue."""

from dialogue_core.acts import COUNT, EXCEPTION, MISSING, NAME, Acts
from dialogue_core.catalogue import Catalogue


def is_true(catalogue: Catalogue, acts: Acts) -> bool:
    """One row has all the stated facts, and a `canthelp` leaves out no match."""
    columns = catalogue.columns
    described: list[int] | None = None
    unmatched: list[tuple[str, str]] | None = None
    exceptions: list[str] = []
    for act in acts:
        if act.slot not in columns and act.slot not in ("", COUNT):
            return False
        if act.kind in ("offer", MISSING) and described is None:
            described = catalogue.postings(NAME).get(act.value, [])
        elif act.kind == "canthelp":
            unmatched = unmatched or []
            if act.slot:
                unmatched.append((act.slot, act.value))
        elif act.kind == EXCEPTION:
            exceptions.append(act.value)

    if unmatched is not None:
        rows = catalogue.matching(unmatched)
        if catalogue.without(rows, exceptions):
            return False
        if not all(rows & catalogue.having(NAME, name) for name in exceptions):
            return False

    for act in acts:
        if act.kind == "inform" and act.slot != COUNT:
            described = [row for row in described or () if act.value in columns[act.slot][row]]
        elif act.kind == MISSING:
            described = [row for row in described or () if not columns[act.slot][row]]
    return described is None or bool(described)
