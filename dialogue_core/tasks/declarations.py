"""Refuses a task that could not work as it is declared."""

from collections.abc import Iterator
from datetime import date
from urllib.parse import urlsplit

from dialogue_core.acts import NAME
from dialogue_core.description import RESERVED_SLOTS, Description, Field
from dialogue_core.errors import InputError, unknown
from dialogue_core.tasks.fields import broken_limit, field_scale, limits, setting

MAX_FIELDS = 24
_EXAMPLES = {
    "number": "a number",
    "date": 'a date like "2027-03-04", "today", or a number of days from today',
    "time": 'a time like "19:30"',
}


def check_tasks(description: Description) -> None:
    seen: dict[str, Field] = {}
    for name, task in description.tasks.items():
        if not name.replace("-", "_").isidentifier():
            raise InputError(f"a task cannot be called {name!r}: use one word")
        if task.url and not _is_web_address(task.url):
            raise InputError(f"tasks.{name}.url must start with https:// or http:// and a host")
        if len(task.fields) > MAX_FIELDS:
            raise InputError(f"tasks.{name} may have at most {MAX_FIELDS} fields")
        for key, field in task.fields.items():
            for fault in (*_name_faults(key), *_faults(field, date.today())):
                raise InputError(f"tasks.{name}.fields.{key}: {fault}")
            slot = description.slots.get(key)
            is_shared = slot is not None and slot.role != "detail"
            if slot and is_shared and field.type in ("number", "time") and slot.type != field.type:
                raise InputError(
                    f"tasks.{name}.fields.{key}: the slot of that name is no {field.type}"
                )
            if seen.setdefault(key, field).type != field.type:
                raise InputError(f"tasks.{name}.fields.{key}: another task gives it another type")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _name_faults(key: str) -> Iterator[str]:
    if key == NAME:
        yield f"{NAME!r} is the item's; call a person's something like guest_name"
    if key in RESERVED_SLOTS or not key.replace("-", "_").isidentifier():
        yield f"use one word, other than {', '.join(RESERVED_SLOTS)}"


def _faults(field: Field, today: date) -> Iterator[str]:
    if field.values and field.type != "text":
        yield "values make a choice, which takes no type"
    if not all(value.strip() for value in field.values):
        yield "one of its values is empty"
    for value in field.synonyms.keys() - set(field.values):
        yield f"synonyms for an {unknown('value', value, field.values)}"
    if field.unit and field.type != "number":
        yield 'unit needs type = "number"'
    for key, given in (("min", field.min), ("max", field.max)):
        if given is not None and not field_scale(field):
            yield f"{key} needs a number, a date or a time"
        if given is not None and not setting(field, given, today):
            yield f"{key} must be {_EXAMPLES[field.type]}, not {given!r}"
    low, high = limits(field, today)
    is_a_span = field.type == "date" or field.type == "number"  # Times may run past midnight.
    if is_a_span and low and high and field.min is not None and _is_above(field, low, high):
        yield "min is above max"
    if field.default not in (None, ""):
        default = setting(field, field.default, today)
        if not default or (field.type != "date" and broken_limit(field, default, today)):
            yield f"the default {field.default!r} is not a value that it takes"


def _is_above(field: Field, low: str, high: str) -> bool:
    """Dates of which only one counts from today may cross with time. That is no mistake."""
    if field.type == "number":
        return float(low) > float(high)
    return (
        type(field.min) is type(field.max) and "today" not in (field.min, field.max) and low > high
    )
