"""Which items the user means by "the second one", "the first you mentioned" and "go back"."""

from dialogue_core.acts import DONTCARE, NAME, Act, Acts
from dialogue_core.catalogue import Catalogue
from dialogue_core.catalogue.identity import ItemId, locate
from dialogue_core.state import FIRST_ITEMS, REMEMBERED_ITEMS, SearchState

REFERENCES = ("pick", "recall", "back")


def row_of(catalogue: Catalogue, item: ItemId) -> int:
    return locate(catalogue, item.name, item.row, ())


def referred_rows(catalogue: Catalogue, state: SearchState, acts: Acts) -> list[int]:
    """In the order of the acts, without those that refer to nothing."""
    rows = (referred_row(catalogue, state, act) for act in acts)
    return list(dict.fromkeys(row for row in rows if row >= 0))


def referred_row(catalogue: Catalogue, state: SearchState, act: Act) -> int:
    if act.kind == "inform" and act.slot == NAME and act.value != DONTCARE:
        hint = next((item.row for item in reversed(state.shown) if item.name == act.value), -1)
        return locate(catalogue, act.value, hint, state.constraints.items())
    item = _referent(state, act) if act.kind in REFERENCES else None
    return row_of(catalogue, item) if item else -1


def _referent(state: SearchState, act: Act) -> ItemId | None:
    shown = state.shown
    if act.kind == "back":
        position = shown.index(state.item) if state.item in shown else len(shown)
        return shown[position - 1] if position else None
    position = int(act.value)
    items = state.listed if act.kind == "pick" and len(state.listed) > 1 else shown
    # Of a long history only the ends are kept, and a count must not cross the gap.
    has_gap = items is shown and len(shown) == REMEMBERED_ITEMS
    reach = (FIRST_ITEMS if position > 0 else len(items) - FIRST_ITEMS) if has_gap else len(items)
    return items[position - (position > 0)] if abs(position) <= reach else None
