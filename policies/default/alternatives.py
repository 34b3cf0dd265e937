"""Which items count as "another one"."""

from dialogue_core.acts import LISTED
from dialogue_core.catalogue import Rows
from dialogue_core.catalogue.identity import identify
from dialogue_core.state import REMEMBERED_ITEMS
from policies.common.action_set import ActionSet
from policies.common.situation import Situation
from policies.default.references import row_of

_PICKED_ALTERNATIVES = 5
"""After so many offers, alternatives come in catalogue order, which skips none."""
_COMPARED_NAMESAKES = 16


def unseen_rows(actions: ActionSet, situation: Situation) -> Rows:
    """The matches to choose the next offer from. Without an order, new names come first."""
    catalogue, state = actions.catalogue, situation.state
    unseen = situation.matches.rows
    for item in state.shown:
        if (row := row_of(catalogue, item)) >= 0:
            unseen ^= unseen & catalogue.only(row)
    if situation.matches.query.order:
        return _without_copies(actions, situation, _next_in_order(actions, situation, unseen))
    rows = catalogue.without(unseen, state.offered) or unseen or _later_in_list(actions, situation)
    # Moving on from the current item reaches every match, although few are remembered.
    rows = _without_copies(actions, situation, catalogue.after(rows, situation.row) or rows)
    if rows and len(state.offered) >= _PICKED_ALTERNATIVES:
        return catalogue.only(catalogue.first(rows))
    return rows


def _later_in_list(actions: ActionSet, situation: Situation) -> Rows:
    """After a pick, the next entry of the list, which has only been named."""
    catalogue, state = actions.catalogue, situation.state
    if state.item in state.listed and LISTED not in situation.evidence.context.kinds:
        for item in state.listed[state.listed.index(state.item) + 1 :]:
            if catalogue.contains(situation.matches.rows, row := row_of(catalogue, item)):
                return catalogue.only(row)
    return 0


def _next_in_order(actions: ActionSet, situation: Situation, unseen: Rows) -> Rows:
    """The runners-up, even if a list has shown them, and any better item that was passed by."""
    catalogue, state, order = actions.catalogue, situation.state, situation.matches.query.order
    later = catalogue.after(situation.matches.rows, situation.row, order)
    tied = catalogue.best(later | catalogue.only(situation.row), order) & later
    later = later ^ tied | catalogue.without(tied, state.offered) | tied & unseen
    has_forgotten = len(state.shown) == REMEMBERED_ITEMS
    return later if later and has_forgotten else later | unseen


def _without_copies(actions: ActionSet, situation: Situation, rows: Rows) -> Rows:
    """A row with the very same facts as one that was shown is no alternative."""
    catalogue, order = actions.catalogue, situation.matches.query.order
    shown = {(item.name, item.signature): item.row for item in situation.state.shown[::-1]}
    for _, row in zip(range(_COMPARED_NAMESAKES), catalogue.each(rows, order), strict=False):
        item = identify(catalogue, row)
        if shown.get((item.name, item.signature), row) == row:
            break
        rows ^= catalogue.only(row)
    return rows
