"""A domain's tasks and their fields, as columns that words can be linked to."""

from datetime import date

from msgspec.structs import replace

from dialogue_core.acts import NAME, Act, Acts
from dialogue_core.domain import Domain
from dialogue_core.tasks.table import field_table
from dialogue_text.english.slot_names import slot_words
from dialogue_text.parsing.columns import Column, slot_column
from dialogue_text.parsing.links import Interval

_PREFIX = "__"
"""Keeps a field's column apart from a slot's: the user's phone number from the item's."""
_TYPICAL_SIZE = 12
_BEYOND_THE_LIMIT = 4
"""A table for twenty has to be understood, to be refused."""
_MOST_DAYS = 3
_AS_A_VALUE = ("about", "or", "and")


def column_of(field: str) -> str:
    return _PREFIX + field


def field_of(column: str) -> str:
    return column.removeprefix(_PREFIX)


def as_declared(acts: Acts) -> Acts:
    return tuple(replace(act, slot=field_of(act.slot)) for act in acts)


def own_fields(domain: Domain) -> Domain | None:
    """Those that are no slots, as a table."""
    own = {column_of(k): v for k, v in domain.fields.items() if k not in domain.shared_fields}
    return field_table(own, date.today()) if own else None


def field_columns(table: Domain) -> list[Column]:
    columns = [slot_column(table, slot) for slot in table.slots if slot != NAME]
    for column in columns:
        column.is_field = True
        if column.kind == "number":
            column.highest *= _BEYOND_THE_LIMIT
        elif not table.values(column.slot):  # The network has met no column without values.
            column.size = _TYPICAL_SIZE
    return columns


def task_columns(domain: Domain) -> list[Column]:
    return [
        Column(f"do {name}", "task", [task.label or " ".join(slot_words(name)), *task.aliases])
        for name, task in domain.description.tasks.items()
    ]


def task_acts(column: Column, role: str) -> Acts:
    if role in ("not", "any"):
        return (Act("cancel"),)
    return (Act("start", "", column.slot.removeprefix("do ")),)


def role_in_form(column: Column, role: str) -> str:
    """A field takes one value, so "from Tuesday" is Tuesday. "After seven" is no time yet."""
    is_bound = role in ("min", "max") and column.kind != "time"
    return "is" if role in _AS_A_VALUE or is_bound else role


def few_days(column: Column, interval: Interval | None) -> Acts:
    """Each day of a weekend, to choose between."""
    if not (interval and column.scale and column.kind == "date"):
        return ()
    days = range(int(interval.low), int(interval.high) + 1)
    informs = (Act("inform", column.slot, column.scale.write(day)) for day in days)
    return tuple(informs) if 1 < len(days) <= _MOST_DAYS else ()
