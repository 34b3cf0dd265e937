"""How conditions are kept in a belief, beside plain values.

A belief has a distribution for each facet of the goal. A facet's candidates are rivals, of which
at most one holds, and `dontcare` is the candidate that lifts it. The facets are:

- a slot, whose candidates are its values and sets of them;
- a slot's upper bound, and its lower bound;
- each exclusion, required value and required or unwanted word, by itself;
- the order.

Facets and candidates are strings, which keeps a session small and a plain value plain.
"""

from functools import lru_cache

from dialogue_core.acts import LOWER_BOUNDS, ORDERS, UPPER_BOUNDS
from dialogue_core.query import Condition

ORDER = " order"
_SEPARATOR = "\x1f"  # It counts as a space, so no spelling of a value that a user gives has it.
_SIDES = dict.fromkeys((*UPPER_BOUNDS, "low"), "<") | dict.fromkeys((*LOWER_BOUNDS, "high"), ">")


def facet_of(condition: Condition) -> str:
    kind, slot = condition.kind, condition.slot
    if kind == "inform":
        return slot
    if kind in ORDERS:
        return ORDER
    return f"{slot} {_SIDES[kind]}" if kind in _SIDES else f"{slot} {kind} {condition.values[0]}"


def candidate_of(condition: Condition) -> str:
    if condition.is_plain:
        return condition.values[0]
    return _SEPARATOR.join(("", condition.kind, condition.slot, *condition.values))


@lru_cache(maxsize=4096)
def condition_of(facet: str, candidate: str) -> Condition:
    if is_value(candidate):
        return Condition("inform", facet, (candidate,))
    _, kind, slot, *values = candidate.split(_SEPARATOR)
    return Condition(kind, slot, tuple(values))


def is_slot(facet: str) -> bool:
    return " " not in facet


def is_value(candidate: str) -> bool:
    """Whether it is one plain value, or `dontcare`."""
    return not candidate.startswith(_SEPARATOR)
