"""The values that a task's field takes, each in one spelling."""

import re
from calendar import day_name
from contextlib import suppress
from datetime import date, timedelta

from dialogue_core.acts import MAX_VALUE_LENGTH
from dialogue_core.description import Field, Slot
from dialogue_core.scales import Scale, scale_of
from dialogue_core.spelling import loose

FieldValue = str | int | float
"""As a call has it."""

EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@(?:[^\W_][\w-]{0,62}\.)+[^\W\d_][\w-]{1,62}")
PHONE = re.compile(r"(?:\(?\+)?\(?\d(?:[ ().-]{0,2}\d){6,14}")
"""Seven to fifteen digits. ITU-T E.164 allows no more."""
_WEEKDAYS = [name.lower() for name in day_name]
_LAST_MINUTE, _LARGEST = 24 * 60 - 1, 1e15


def field_scale(field: Field) -> Scale | None:
    if field.type == "number" or field.type == "date" or field.type == "time":
        return scale_of(Slot("filter", field.type, field.unit))
    return None


def read_field(field: Field, written: str, today: date) -> str | None:
    """None if it is no value of the field's type. Limits are another matter."""
    text = " ".join(written.split())
    if field.values:
        return _choice(field, text)
    if not (scale := field_scale(field)):
        pattern = {"email": EMAIL, "phone": PHONE}.get(field.type)
        fits = pattern.fullmatch(text) if pattern else any(map(str.isalnum, text))
        return text if fits and len(text) <= MAX_VALUE_LENGTH else None
    if field.type == "date":
        text = _day_meant(text, today)
    number = scale.read(text)
    if number is None or abs(number) > (_LAST_MINUTE if field.type == "time" else _LARGEST):
        return None
    return scale.write(number) if number % 1 == 0 or takes_fractions(field) else None


def limits(field: Field, today: date) -> tuple[str | None, str | None]:
    """Where it states none, a date may not be past, nor a number negative."""
    low, high = (setting(field, limit, today) for limit in (field.min, field.max))
    if field.min is None and field.type == "number":
        low = "0"
    if field.min is None and field.type == "date" and (not high or high > str(today)):
        low = str(today)
    return low, high


def broken_limit(field: Field, value: str, today: date) -> tuple[str, str] | None:
    """The bound that a value fails, as the kind and the value of an act."""
    scale, (low, high) = field_scale(field), limits(field, today)
    if not scale:
        return None
    number, lowest, highest = (scale.read(text or value) or 0.0 for text in (value, low, high))
    if low and high and lowest > highest:  # Opening hours that run past midnight.
        return ("at-least", low) if highest < number < lowest else None
    if low and number < lowest:
        return "at-least", low
    return ("at-most", high) if high and number > highest else None


def setting(field: Field, given: object, today: date) -> str | None:
    """A limit or a default, from any of the types that TOML may give it."""
    if field.type == "date" and type(given) is int:
        with suppress(OverflowError):
            return str(today + timedelta(given))
    return None if given is None else read_field(field, str(given), today)


def takes_fractions(field: Field) -> bool:
    return any(isinstance(given, float) for given in (field.min, field.max, field.default))


def for_call(field: Field, value: str) -> FieldValue:
    if field.type != "number":
        return value
    return int(number) if (number := float(value)).is_integer() else number


def weekday_of(value: str) -> str:
    """For a timetable that goes by weekdays. Empty unless the value is a date."""
    with suppress(ValueError):
        return _WEEKDAYS[date.fromisoformat(value).weekday()]
    return ""


def _day_meant(text: str, today: date) -> str:
    if (word := text.lower()) in _WEEKDAYS:
        return str(today + timedelta((_WEEKDAYS.index(word) - today.weekday()) % 7))
    return str(today) if word == "today" else text


def _choice(field: Field, text: str) -> str | None:
    spellings = {
        loose(other): value for value, others in field.synonyms.items() for other in others
    }
    spellings |= {loose(value): value for value in field.values}
    return spellings.get(loose(text)) or spellings.get(weekday_of(text))
