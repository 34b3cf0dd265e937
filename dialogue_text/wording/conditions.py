"""How conditions and orders are put."""

from collections.abc import Sequence

from dialogue_core.acts import BOUNDS, GRADES, ORDERS, WORD_KINDS
from dialogue_core.query import Condition
from dialogue_core.spelling import NO, YES, fold
from dialogue_text.english.grammar import indefinite, listed
from dialogue_text.wording.labels import Form
from dialogue_text.wording.slots import Phrase, Place, SlotWording

_BOUNDS = {
    "number": ("at least {}", "over {}", "at most {}", "under {}"),
    "count": ("at least {}", "more than {}", "at most {}", "fewer than {}"),
    "year": ("{} or later", "after {}", "{} or earlier", "before {}"),
    "date": ("on or after {}", "after {}", "on or before {}", "before {}"),
    "time": ("at or after {}", "after {}", "by {}", "before {}"),
    "text": ("{} or above", "above {}", "{} or below", "below {}"),
}
_KINDS = ("at-least", "above", "at-most", "below")


def phrase(slot: SlotWording, condition: Condition) -> Phrase:
    """Its place in a description of what is wanted. Not for a bound or an order."""
    kind, values = condition.kind, condition.values
    if kind in WORD_KINDS:
        place = Place.WITH if kind == "contains" else Place.WITHOUT
        return place, f"{_quoted(values[0])} in the {slot.label}"
    if kind in GRADES:
        return Place.WITH, indefinite(f"{kind} {slot.label}")
    return _exclusion(slot, values) if kind == "deny" else slot.fact(values, _joint(kind))


def order(slot: SlotWording, condition: Condition) -> str:
    highest = condition.kind == "highest"
    if slot.topic.orders and (slot.is_the_price or " " not in slot.label.removesuffix(" range")):
        return f"{slot.topic.orders[highest]} first"
    if slot.about.type in ("date", "time"):
        which = "" if slot.form is not Form.NOUN or slot.label == slot.about.type else slot.label
        return " ".join(filter(None, [("earliest", "latest")[highest], which, "first"]))
    if slot.amount("2") and not slot.about.unit:
        return f"{('fewest', 'most')[highest]} {slot.amount('2').removeprefix('2 ')} first"
    return f"{condition.kind} {slot.label} first"


def tag(slot: SlotWording, condition: Condition) -> str:
    """By itself, as on a chip."""
    kind, values = condition.kind, condition.values
    if kind in ORDERS:
        return order(slot, condition)
    if kind in BOUNDS:
        text = limit(slot, condition)
    elif kind in WORD_KINDS:
        text = f"{'has' if kind == 'contains' else 'without'} {_quoted(values[0])}"
    elif kind == "deny" and slot.is_yes_no and fold(values[0]) in YES | NO:
        text = "yes" if fold(values[0]) in NO else "no"
    else:
        options = [slot.option(v).lower() if slot.is_yes_no else slot.value(v) for v in values]
        text = ("not " if kind == "deny" else "") + (listed(options, "or") or kind)
    return f"{slot.label}: {text}"


def limit(slot: SlotWording, bound: Condition) -> str:
    """As in "under £100"."""
    value, style = slot.value(bound.values[0]), str(slot.about.type)
    if style == "number" and slot.topic.orders == ("oldest", "newest"):
        style = "year"
    elif style == "number" and slot.amount(value):
        style = "count"
    return _BOUNDS[style][_KINDS.index(bound.kind)].format(value)


def bounded(slot: SlotWording, bounds: Sequence[Condition]) -> Phrase:
    """A slot's one or two bounds."""
    lower_first = sorted(bounds, key=lambda bound: _KINDS.index(bound.kind))
    text = " and ".join(limit(slot, bound) for bound in lower_first)
    values = [slot.value(bound.values[0]) for bound in lower_first]
    if [bound.kind for bound in lower_first] == ["at-least", "at-most"]:
        text = f"between {listed(values)}"
    if slot.form is not Form.NOUN:
        return Place.PREDICATE, f"{slot.verb.removesuffix(' from')} {text}"
    if slot.is_the_price:
        return Place.AFTER_NOUN, f"{'priced' if bounds[1:] else 'for'} {text}{slot.per}"
    if slot.label in ("date", "time") and slot.about.type == slot.label:
        return Place.AFTER_NOUN, text
    if slot.label == "year":
        return Place.AFTER_NOUN, f"from {text}"
    if (
        text.endswith(values[-1])
        and slot.about.type == "number"
        and (amount := slot.amount(values[-1]))
    ):
        return Place.WITH, text.removesuffix(values[-1]) + amount
    return Place.PROPERTY, text


def _exclusion(slot: SlotWording, values: tuple[str, ...]) -> Phrase:
    if slot.is_yes_no and len(values) == 1 and fold(values[0]) in YES | NO:
        return slot.yes_no_fact(fold(values[0]) in NO)
    place, text = slot.fact(values, "or")
    match place:
        case Place.NOUN:
            return Place.PREDICATE, f"is not {indefinite(text)}"
        case Place.AROUND_NOUN:
            return Place.PREDICATE, "is not " + " ".join(text.split())
        case Place.AFTER_NOUN:
            return Place.PREDICATE, f"is not {text}"
        case Place.WITH:
            return Place.WITHOUT, text
    return Place.PROPERTY, "not " + listed(list(map(slot.value, values)), "or")


def _joint(kind: str) -> str:
    return "or" if kind == "inform" else "and"


def _quoted(phrases: str) -> str:
    return listed([f'"{phrase.strip()}"' for phrase in phrases.split("|")], "or")
