"""The upgrade of a session from format 1, which had one search and no conditions."""

from typing import Any

from dialogue_core.facets import candidate_of, facet_of
from dialogue_core.query import Condition


def upgrade(session: list[Any]) -> list[Any]:
    domain, revision, asked_for, policy, digest, state, display, *retries = session
    turn, goals, method, requested, memory, system, action, repeats, venue, row, *rest = state
    offered, fresh_offers, answered, told, asked, constraints, denied, *progress = rest

    # `venue` lags a turn behind an offer, and `row` does not.
    name = next((act[2] for act in system if act[0] == "offer"), venue)
    item = [name, row, 0] if row >= 0 else None
    shown = [[earlier, -1, 0] for earlier in offered if earlier != name]
    exclusions = [Condition("deny", slot, (value,)) for slot, value in denied]
    firm = {facet_of(exclusion): candidate_of(exclusion) for exclusion in exclusions}
    ended = [act[0] for act in system] == ["bye"]
    queried, listed, item_is_current = list[str](), list[Any](), True
    list_size, list_is_due, list_is_current = 0, False, False
    search = [
        *(turn, revision, goals, method, requested, memory),
        *(system, action, repeats, venue, item, shown, listed, offered, fresh_offers),
        *(answered, told, asked, constraints | firm, list(firm), queried, item_is_current),
        *(list_size, list_is_due, list_is_current, ended, *progress),
    ]
    return [asked_for, policy, digest, [domain, turn, {domain: search}], display, *retries]
