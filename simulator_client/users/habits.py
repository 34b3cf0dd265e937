"""How a simulated user tends to behave: PyDial's decision probabilities, and a shopper's."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

Range = tuple[float, float]


class Habits(Struct, frozen=True):
    """The chance of each behaviour. The defaults are those of PyDial's default user."""

    combine: float = 0.6
    """Adds the next pending wish to an utterance."""
    affirm_combine: float = 1.0
    greet: float = 0.5
    relax: float = 0.667
    """When the goal changes, drops a wish instead of replacing it."""
    tell: float = 0.5
    """Says how the goal changed."""
    slotless: float = 0.8
    """Says "I don't mind" without the slot."""
    add_name: float = 0.05
    to_confirm: float = 0.05
    """Asks whether an offer meets a pending wish, instead of stating the wish."""
    reqmore_affirm: float = 0.05
    more_requests: float = 0.333
    no_more: float = 0.7
    yes_more: float = 0.25
    pending: float = 0.5
    """Goes on with pending wishes before asking about an offer."""
    overrule: float = 0.1
    """Asks about a wish that went unmentioned, instead of correcting a mistake."""
    thank: float = 0.1
    ack: float = 0.1
    check: float = 0.1
    """For each search slot that an offer states: asks about a wish that it left out."""
    alternative: float = 0.143
    change: float = 0.143
    restate: float = 0.2
    shrug: float = 0.2
    negate: float = 0.45
    deny: float = 0.4
    browse: float = 0.25
    """A shopper asks for a list."""
    walk_out: float = 0.15
    """A shopper leaves at a wrong offer or refusal, times the number of earlier ones."""


_STANDARD: dict[str, Range] = {
    "combine": (0.2, 0.7),
    "affirm_combine": (0.2, 0.7),
    "greet": (0.3, 0.7),
    "relax": (0.5, 0.8),
    "tell": (0.4, 0.6),
    "slotless": (0.7, 0.9),
    "more_requests": (0.2, 0.4),
    "no_more": (0.8, 0.9),
    "yes_more": (0.2, 0.3),
    "pending": (0.4, 0.6),
    **dict.fromkeys(
        ("add_name", "to_confirm", "reqmore_affirm", "overrule", "thank", "ack"), (0.01, 0.2)
    ),
    **dict.fromkeys(("check", "alternative", "change"), (0.01, 0.3)),
    **dict.fromkeys(("restate", "shrug"), (0.1, 0.4)),
    **dict.fromkeys(("negate", "deny"), (0.3, 0.5)),
}

PROFILES: dict[str, dict[str, Range]] = {
    "default": {},
    "standard": _STANDARD,
    "shopper": {"combine": (0.3, 0.9), "alternative": (0.05, 0.25), "change": (0.05, 0.25)},
    "unfriendly": _STANDARD
    | {
        "combine": (0.0, 0.4),
        "affirm_combine": (0.0, 0.4),
        "greet": (0.1, 0.4),
        "relax": (0.2, 0.5),
        "tell": (0.2, 0.4),
    },
}


def draw_habits(ranges: dict[str, Sequence[float]], random: Random) -> Habits:
    return Habits(**{name: random.uniform(*bounds) for name, bounds in ranges.items()})
