"""A JSON Schema of one domain's turns, for a language model to fill in.

It keeps to what the strict modes of tool calls and structured output take: closed objects whose
every property is required, `anyOf`, and short `enum`s.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from dialogue_core.acts import (
    BARE_USER_KINDS,
    BOUNDS,
    COMPARATIVES,
    DONTCARE,
    GRADES,
    MAX_ACTS,
    MAX_VALUE_LENGTH,
    NAME,
    ORDERS,
    THIS,
    WORD_KINDS,
    about,
)
from dialogue_core.domain import Domain
from dialogue_text.protocols import Speaker

Schema = dict[str, Any]

MOST_LISTED_VALUES = 400
"""In the whole schema. The slots that have the most values take any text instead."""
_LONGEST_LISTED = 100
_MOST_READINGS = 5
_ABOUT_A_VALUE = ("inform", "deny", "allow", "confirm")
_ABOUT_A_BOUND = (*BOUNDS, *(about("confirm", bound) for bound in BOUNDS))
_LETTER = (
    "[0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u03b1-\u03c9\u0410-\u044f\u05d0-\u05ea"
    "\u0621-\u064a\u0905-\u0939\u0e01-\u0e2e\u3041-\u3096\u30a1-\u30fa\u4e00-\u9fa5\uac00-\ud7a3]"
)
"""Of the main scripts. Validators do not agree on any shorter way to say so."""
_WORDS: Schema = {"type": "string", "maxLength": MAX_VALUE_LENGTH, "pattern": _LETTER}
_LEAP_YEAR = "(?:(?:19|20)(?:0[48]|[2468][048]|[13579][26])|2000)"
_DAY = (
    "(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])"
    "|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
)
_SCALES: dict[str, Schema] = {
    "number": {"type": "number", "minimum": -(10**12), "maximum": 10**12},
    "date": {"type": "string", "pattern": f"^(?:[12][0-9]{{3}}-{_DAY}|{_LEAP_YEAR}-02-29)$"},
    "time": {"type": "string", "pattern": "^(?:[01][0-9]|2[0-3]):[0-5][0-9]$"},
}


def turn_schema(domain: Domain, speaker: Speaker) -> Schema:
    acts = [*_general_acts(), *_slot_acts(domain, speaker), *_value_acts(domain, speaker)]
    acts += _task_acts(domain)
    reading = _closed(
        "One way to read the message.",
        acts={"type": "array", "maxItems": MAX_ACTS, "items": {"anyOf": acts}},
        score={"type": "number", "minimum": 0, "maximum": 1, "description": "Its probability."},
    )
    return {"title": "turn"} | _closed(
        f"What the user's latest message says, in a search for one {domain.description.noun}. "
        "Leave out small talk, and wishes of earlier messages. Give several readings if in doubt.",
        nbest={"type": "array", "minItems": 1, "maxItems": _MOST_READINGS, "items": reading},
    )


def _general_acts() -> Iterator[Schema]:
    yield _act(
        "affirm and negate answer a question. reqalts asks for another item, reqmore for more "
        "about this one, back for the one before, and human for a person.",
        [
            *(kind for kind in BARE_USER_KINDS if kind != "silence"),
            "count",
            "compare",
            "back",
            "list",
        ],
    )
    yield _act(
        "The user does not mind about what was just asked.",
        ["inform"],
        slot=_one_of([THIS]),
        value=_one_of([DONTCARE]),
    )
    yield _act(
        "pick is a place in the latest list, and recall among all items shown; -1 is the last.",
        ["pick", "recall"],
        value={"type": "integer", "enum": [*range(1, 11), -1]},
    )
    yield _act(
        "Asks to see so many items.",
        ["list"],
        value={"type": "integer", "minimum": 1, "maximum": 10},
    )
    yield _act(
        "The user's own words for a wish (want), a question (ask) or a request (do) that no other "
        "act can state. Never leave one out.",
        ["want", "ask", "do"],
        value=_WORDS,
    )


def _slot_acts(domain: Domain, speaker: Speaker) -> Iterator[Schema]:
    def naming(slots: Sequence[str]) -> str:
        units = {slot: f", in {unit}" for slot in slots if (unit := domain.slots[slot].unit)}
        return "; ".join(f"{slot}: {speaker.label(slot)}{units.get(slot, '')}" for slot in slots)

    every, ranked = list(domain.slots), list(domain.catalogue.scales)
    yield _act(
        f"request asks for a fact about the item, and options for the choices. {naming(every)}",
        ["request", "options"],
        slot=_one_of(every),
    )
    yield _act("Any value will do.", ["inform"], slot=_one_of(every), value=_one_of([DONTCARE]))
    yield _act(
        "Words that the slot's text must hold, or must not.",
        WORD_KINDS,
        slot=_one_of([slot for slot in every if domain.slots[slot].type == "text"]),
        value=_WORDS,
    )
    if ranked:
        yield _act(
            'lowest is "the cheapest", low is "cheap", and lower is "cheaper than this one".',
            (*ORDERS, *GRADES, *COMPARATIVES),
            slot=_one_of(ranked),
        )
    for kind, value in _SCALES.items():
        if slots := [slot for slot in every if domain.slots[slot].type == kind]:
            yield _act(
                f"A wish about a {kind}, or with confirm a question. {naming(slots)}",
                (*_ABOUT_A_VALUE, *_ABOUT_A_BOUND),
                slot=_one_of(slots),
                value=value,
            )


def _value_acts(domain: Domain, speaker: Speaker) -> Iterator[Schema]:
    texts = [slot for slot in domain.informable if domain.slots[slot].type == "text"]
    room = MOST_LISTED_VALUES
    for slot in sorted(texts, key=lambda slot: len(domain.values(slot))):
        values, kinds = domain.values(slot), list(_ABOUT_A_VALUE)
        kinds += ["require"] * domain.catalogue.columns[slot].has_lists
        value = _WORDS | {"description": f"Such as {'; '.join(v[:40] for v in values[:8])}"}
        if slot != NAME and 0 < len(values) <= room and max(map(len, values)) <= _LONGEST_LISTED:
            room, value = room - len(values), _one_of(values)
            ranks = domain.slots[slot].values if domain.slots[slot].ordered else []
            kinds += _ABOUT_A_BOUND * (set(values) == set(ranks))
        yield _act(
            f"About the {speaker.label(slot)}: inform wants the value, deny refuses it, allow adds "
            "it to those that will do, and confirm asks whether the item has it.",
            kinds,
            slot=_one_of([slot]),
            value=value,
        )


def _task_acts(domain: Domain) -> Iterator[Schema]:
    if not (tasks := domain.description.tasks):
        return
    labels = "; ".join(f"{name}: {task.label or name}" for name, task in tasks.items())
    yield _act(f"Asks for a task. {labels}", ["start"], value=_one_of(list(tasks)))
    yield _act("Calls the task off.", ["cancel"])
    for name, field in domain.fields.items():
        value = _one_of(field.values) if field.values else _SCALES.get(field.type, _WORDS)
        about = f"Gives the {field.label or name} for a task."
        yield _act(about, ["inform"], slot=_one_of([name]), value=value)


def _act(description: str, kinds: Sequence[str], **arguments: Schema) -> Schema:
    return _closed(description, act=_one_of(kinds), **arguments)


def _closed(description: str, **properties: Schema) -> Schema:
    return {
        "type": "object",
        "description": description,
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _one_of(texts: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(texts)}
