"""When nothing matches: which wishes are to blame, and which item comes closest."""

from functools import partial

from dialogue_core.acts import BOUNDS, CLOSEST, FACTS, NAME, UPPER_BOUNDS, WORD_KINDS, Act
from dialogue_core.catalogue import Catalogue, Rows
from dialogue_core.domain import Domain
from dialogue_core.query import Condition
from policies.common.action_set import MOST_STATED, ActionSet, Response
from policies.common.situation import Situation


def refuse(actions: ActionSet, situation: Situation) -> Response:
    catalogue, conditions = actions.catalogue, situation.conditions()
    blamed = actions.culprits(conditions[::-1])
    refusal = actions.canthelp(blamed)
    if len(blamed) == 1 and not _has_degrees(catalogue, blamed[0]):
        return refusal  # Nothing comes close to what the catalogue has none of.
    row = catalogue.first(closest_rows(actions.domain, situation, catalogue.everything))
    failed = catalogue.unmet(conditions, row)
    slots = dict.fromkeys(c.slot for c in failed if c.kind not in WORD_KINDS and c.slot != NAME)
    facts = [
        Act(FACTS[CLOSEST], slot, value)
        for slot in list(slots)[:MOST_STATED]
        for value in actions.telling_values(situation, row, slot)
    ]
    if not facts:
        return refusal
    return Response((*refusal.acts, Act(CLOSEST, NAME, catalogue.names[row]), *facts), -1, (row,))


def closest_rows(domain: Domain, situation: Situation, rows: Rows) -> Rows:
    """Meet each condition that can still be met, and come as near as possible to the numbers."""
    catalogue, missed = domain.catalogue, []
    for condition in sorted(situation.conditions(), key=partial(_readiness_to_yield, domain)):
        if meeting := rows & catalogue.meeting(condition):
            rows = meeting
        else:
            missed.append(condition)
    for condition in missed:
        if condition.kind in BOUNDS:
            is_upper = condition.kind in UPPER_BOUNDS
            rows = catalogue.sorted(condition.slot).ends(is_upper).extreme(rows, not is_upper)
        elif (number := _exact_number(catalogue, condition)) is not None:
            rows = catalogue.sorted(condition.slot).nearest(rows, number)
        else:
            rows = rows & catalogue.stating(condition.slot) or rows
    return catalogue.best(rows, situation.matches.query.order)


def _readiness_to_yield(domain: Domain, condition: Condition) -> int:
    """An exclusion may be an allergy, and a train to another town is no use."""
    if condition.kind in ("deny", "lacks") or domain.slots[condition.slot].direction:
        return 0
    return 2 if _has_degrees(domain.catalogue, condition) else 1


def _has_degrees(catalogue: Catalogue, condition: Condition) -> bool:
    """Whether it can be missed by a little."""
    return condition.kind in BOUNDS or _exact_number(catalogue, condition) is not None


def _exact_number(catalogue: Catalogue, condition: Condition) -> float | None:
    scale = catalogue.scales.get(condition.slot)
    return scale.read(condition.values[0]) if scale and condition.kind == "inform" else None
