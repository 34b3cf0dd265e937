"""A domain's fields as a little table, for whatever works on slots and their values."""

from datetime import date

from dialogue_core.acts import NAME
from dialogue_core.catalogue.building import Record
from dialogue_core.description import Description, Field, Slot
from dialogue_core.domain import Domain
from dialogue_core.tasks.fields import field_scale, limits

_MOST_SAMPLES = 48
_STEPS = {"number": (1, 12), "date": (1, 365), "time": (30, 23.5 * 60)}
"""The step between samples, and how far they reach where a field has no upper limit."""


def field_table(fields: dict[str, Field], today: date) -> Domain:
    """Each field is a slot, whose cells are samples of the values that it takes."""
    samples = {name: _samples(field, today) for name, field in fields.items()}
    slots = {NAME: Slot("name")} | {name: _slot(field) for name, field in fields.items()}
    items: list[Record] = [
        {NAME: f"#{row}"} | {name: each[row % len(each)] for name, each in samples.items() if each}
        for row in range(max([1, *map(len, samples.values())]))
    ]
    return Domain(Description(1, "fields", slots), items)


def _slot(field: Field) -> Slot:
    kind = field.type if field.type != "phone" and field.type != "email" else "text"
    return Slot(
        "search",
        kind,
        field.unit,
        label=field.label,
        aliases=field.aliases,
        synonyms=field.synonyms,
    )


def _samples(field: Field, today: date) -> list[str]:
    if not (scale := field_scale(field)):
        return field.values
    step, reach = _STEPS[field.type]
    first, last = (scale.read(limit) if limit else None for limit in limits(field, today))
    if field.type == "time" and (first or 0) > (last or reach):
        first = last = None
    if first is None:
        first = 0 if field.type == "time" else max(1, (last or 0) - 100 * reach)
    if last is None:
        last = reach if field.type == "time" else first + reach
    stride = step * max(1, (last - first) // step // _MOST_SAMPLES)
    numbers = [first + stride * count for count in range(int((last - first) // stride) + 1)]
    return list(dict.fromkeys(map(scale.write, [*numbers, last])))
