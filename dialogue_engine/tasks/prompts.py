"""What a form asks next: a field, what to change, or whether all is right."""

from datetime import date

from dialogue_core.acts import DONTCARE, NAME, Act, Acts
from dialogue_core.domain import Domain
from dialogue_core.facets import condition_of
from dialogue_core.state import SearchState
from dialogue_core.tasks.fields import broken_limit, read_field, setting, weekday_of
from dialogue_core.tasks.state import Form
from policies.common.action_set import MOST_STATED


def has_item(search: SearchState) -> bool:
    """Whether one has been offered for the user's wishes as they stand."""
    return search.row >= 0 and search.item_is_current and not search.doubts


def values_of(domain: Domain, form: Form, search: SearchState, today: date) -> dict[str, str]:
    """Those that a call would carry, in the task's order. A field left out on purpose has ""."""
    values = {}
    for name, field in domain.description.tasks[form.task].fields.items():
        given = form.values.get(name)
        if name in domain.shared_fields:
            given = _in_line_with_item(domain, name, given, search)
        elif given is None and name not in form.choices and field.default is not None:
            given = setting(field, field.default, today) or ""
        # Midnight may have passed, or the domain been edited, since it was given.
        value = given and read_field(field, given, today)
        if value is not None and not (value and broken_limit(field, value, today)):
            values[name] = value
    return values


def next_prompt(domain: Domain, form: Form, search: SearchState, today: date) -> Acts:
    values, opening = values_of(domain, form, search, today), Act("task", "", form.task)
    missing = [name for name in domain.description.tasks[form.task].fields if name not in values]
    if missing:
        name = min(missing, key=lambda name: name not in form.choices)
        choices = [Act("select", name, value) for value in form.choices.get(name, ())]
        return (opening, *(choices or [Act("request", name)]))
    if form.is_disputed:
        return (opening, Act("reqchange"))
    stated = {NAME: domain.catalogue.names[search.row]} | values
    return (opening, *(Act("expl-conf", name, value) for name, value in stated.items() if value))


def item_facts(domain: Domain, search: SearchState) -> Acts:
    """What the item was chosen for, and what it could have been, so that a mishearing shows."""
    wished = [
        condition_of(*wish).slot for wish in search.constraints.items() if wish[1] != DONTCARE
    ]
    timed = [name for name in domain.informable if domain.slots[name].type in ("date", "time")]
    slots = [
        slot
        for slot in dict.fromkeys((*wished, *domain.search, *timed))
        if slot in domain.informable and slot != NAME and slot not in domain.fields
    ]
    cells = ((slot, domain.catalogue.columns[slot][search.row]) for slot in slots[:MOST_STATED])
    return tuple(Act("chosen", slot, value) for slot, cell in cells for value in cell[:MOST_STATED])


def is_read_back(prompt: Acts) -> bool:
    return bool(prompt) and prompt[-1].kind == "expl-conf"


def _in_line_with_item(
    domain: Domain, name: str, given: str | None, search: SearchState
) -> str | None:
    """What the item's own cell settles needs no asking, and overrules what was said before."""
    cell = domain.catalogue.columns[name][search.row]
    if len(cell) != 1 or not read_field(domain.fields[name], cell[0], date.min):
        return given
    if given and domain.find_value(name, weekday_of(given)) == cell[0]:
        return given
    return cell[0]
