"""Checks the written acts that are about a task, one of its fields, or another domain."""

from collections.abc import Sequence

from dialogue_core.acts import (
    ABOUT_A_FIELD,
    BARE_TASK_KINDS,
    DONTCARE,
    MAX_VALUE_LENGTH,
    NAMED,
    Act,
    Acts,
)
from dialogue_core.domain import Domain
from dialogue_core.errors import InputError, unknown
from dialogue_core.notation import Pair
from dialogue_core.spelling import fold


def read_errand_act(domain: Domain, kind: str, pairs: Sequence[Pair]) -> Acts | None:
    """None for the kinds that a search has too."""
    if kind == "cancel" or kind in BARE_TASK_KINDS:
        return (Act(kind),)
    if kind in NAMED:
        return (_named(domain, kind, pairs),)
    if kind in ABOUT_A_FIELD:
        return tuple(Act(kind, *pair) for pair in pairs)
    if kind not in ("reuse", "ignore.reuse"):
        return None
    if not pairs:
        raise InputError(
            f"{kind} is written {kind}(area), or {kind}(area=hotels) to say from where"
        )
    sources = [(value, "") if slot == "slot" else (slot, value) for slot, value in pairs]
    return tuple(Act(kind, _slot_or_field(domain, slot), source) for slot, source in sources)


def read_field_act(domain: Domain, kind: str, slot: str, value: str) -> Act | None:
    """None unless it is about a field that is no slot. A field's value keeps its letter case."""
    written = value if slot == "slot" else slot
    field = domain.find_field(written)
    if not field or field in domain.shared_fields:
        return None
    if slot == "slot":
        return None if domain.find_slot(written) else Act(kind, field)
    if not 0 < len(text := " ".join(value.split())) <= MAX_VALUE_LENGTH:
        raise InputError(f"a value of {field} must have 1 to {MAX_VALUE_LENGTH} characters")
    return Act(kind, field, DONTCARE if fold(text) == DONTCARE else text)


def _named(domain: Domain, kind: str, pairs: Sequence[Pair]) -> Act:
    argument, tasks = NAMED[kind], domain.description.tasks
    if kind == "start" and not tasks:
        raise InputError(f"{domain.name} has no task to start")
    if kind == "start" and not pairs and len(tasks) == 1:
        return Act(kind, "", *tasks)
    if len(pairs) != 1 or pairs[0][0] not in (argument, "slot"):
        raise InputError(f"{kind} takes a name, as in {kind}({argument}=…)")
    name = pairs[0][1]
    if kind == "start" and name not in tasks:
        raise InputError(unknown("task", name, tasks))
    if kind == "switch" and name != domain.name:
        raise InputError(f"this session has only the domain {domain.name}, so it cannot switch")
    return Act(kind, "", name)


def _slot_or_field(domain: Domain, written: str) -> str:
    if not (found := domain.find_field(written) or domain.find_slot(written)):
        raise InputError(unknown("slot", written, [*domain.slots, *domain.fields]))
    return found
