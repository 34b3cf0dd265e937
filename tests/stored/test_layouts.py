"""A stored layout changes only with its format's number."""

from msgspec import inspect

from service.turns.codec import FORMAT
from service.turns.session import Session


def fields(shape):
    """The names of all fields, however deep, in the order in which they are stored."""
    if isinstance(shape, inspect.StructType):
        return " ".join(f"{field.name}{nested(field.type)}" for field in shape.fields)
    parts = [getattr(shape, name, None) for name in ("item_type", "value_type")]
    return "".join(fields(part) for part in (*parts, *getattr(shape, "types", ())) if part)


def nested(shape):
    return f"({inner})" if (inner := fields(shape)) else ""


def test_sessions():
    """If this fails and the format is released, add an upgrade to the codec, and a new number."""
    assert (FORMAT.number, fields(inspect.type_info(Session))) == (
        2,
        "asked_for policy policy_digest conversation(domain turn searches(turn revision goals "
        "method requested memory system(kind slot value) action repeats venue item(name row "
        "signature) shown(name row signature) listed(name row signature) offered fresh_offers "
        "answered told asked constraints firm queried item_is_current list_size list_is_due "
        "list_is_current ended wants_alternative corrections garbled stalled early_questions "
        "doubts(readings before words unanswered)) domains forms(task values choices key calls "
        "is_disputed assent unanswered) call(id domain task item fields turn form(task values "
        "choices key calls is_disputed assent unanswered) result(id ok facts message field "
        "alternatives) posted) receipts(task item values facts) unrouted(readings words) "
        "said(kind slot value) said_action) display(text item options option_labels items "
        "ignored) body keys latest_had_key",
    )
