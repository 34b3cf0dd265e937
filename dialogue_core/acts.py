"""Dialogue acts, which extend DSTC2's, and scored guesses at them."""

from collections.abc import Callable

from msgspec import Struct

NAME = "name"
THIS = "this"
COUNT = "count"
DONTCARE = "dontcare"
MAX_ACTS = 64
"""In one utterance."""
MAX_VALUE_LENGTH = 200
"""For a value that the domain doesn't know. The catalogue's own may be of any length."""
EXCEPTION = "canthelp.exception"
MISSING = "canthelp.missing_slot_value"

UPPER_BOUNDS = ("at-most", "below")
LOWER_BOUNDS = ("at-least", "above")
BOUNDS = (*UPPER_BOUNDS, *LOWER_BOUNDS)
ORDERS = ("lowest", "highest")
WORD_KINDS = ("contains", "lacks")
CONDITION_KINDS = ("inform", "deny", "require", *BOUNDS, *WORD_KINDS, *ORDERS)
"""The user's acts that a query is made of."""
GRADES = ("low", "high")
COMPARATIVES = ("lower", "higher")
WISH_KINDS = (*CONDITION_KINDS, *GRADES, *COMPARATIVES, "allow")
BROWSING_KINDS = ("list", "count", "options", "compare", "pick", "recall", "back")
UNSERVED_KINDS = ("want", "ask", "do")
"""A wish, a question and a request that no slot serves. Each has the user's words for its value."""
ERRAND_KINDS = ("start", "cancel", "switch", "reuse")
"""They are about a task or another domain, so no search hears them."""


def about(kind: str, wish: str) -> str:
    """The name of an act about a wish: `canthelp.at-most`, or for an `inform` just `canthelp`."""
    return kind if wish == "inform" else f"{kind}.{wish}"


# The wishes that each act can be about.
_USER_TOPICS = {"confirm": ("inform", *BOUNDS, *WORD_KINDS), "drop": CONDITION_KINDS}
_SYSTEM_TOPICS = {
    **dict.fromkeys(("expl-conf", "impl-conf", "select", "canthelp", "unmet"), CONDITION_KINDS),
    "expl-conf": (*CONDITION_KINDS, *GRADES),
    "available": ("inform", "at-least", "at-most"),
    "ignore": (
        *WISH_KINDS,
        *BROWSING_KINDS,
        *UNSERVED_KINDS,
        *(about("drop", wish) for wish in CONDITION_KINDS),
    ),
}
PARTS = {
    about(kind, wish): (kind, wish)
    for kind, wishes in (_USER_TOPICS | _SYSTEM_TOPICS).items()
    for wish in wishes
} | {wish: ("", wish) for wish in (*WISH_KINDS, *BROWSING_KINDS)}
"""Each name of an act about a wish, taken apart. The wish itself has "" for its first part."""

BARE_USER_KINDS = (
    "ack", "affirm", "bye", "hello", "help", "human", "negate", "null",
    "repeat", "reqalts", "reqmore", "restart", "silence", "thankyou",
)  # fmt: skip
USER_KINDS = (
    *BARE_USER_KINDS,
    *WISH_KINDS,
    *(name for name, (kind, _) in PARTS.items() if kind in _USER_TOPICS),
    "request",
    *BROWSING_KINDS,
    *UNSERVED_KINDS,
    *ERRAND_KINDS,
)

BARE_SYSTEM_KINDS = (
    "affirm", "bye", "canthear", "confirm-domain", "handover", "negate", "repeat", "reqmore",
    "welcomemsg",
)  # fmt: skip
MARKS = ("available.more", "comparison")
"""They have no slot, and qualify the acts beside them."""
LISTED, CLOSEST = "item", "closest"
FACTS = {"offer": "inform", LISTED: "item.inform", CLOSEST: "closest.inform"}
"""The acts that name an item, and those that go on to state its facts."""
ABOUT_A_TASK = ("task", "pending", "done", "refused", "cancelled", "postponed")
ABOUT_A_FIELD = ("noted", "chosen", "limit.at-least", "limit.at-most", "fact")
BARE_TASK_KINDS = ("reqchange", "unsure", "needed", "waiting", "again", "ignore.cancel")
ERRAND_SYSTEM_KINDS = (
    *ABOUT_A_TASK, *ABOUT_A_FIELD, *BARE_TASK_KINDS,
    "reason", "ignore.reuse", "switch", "select.switch",
)  # fmt: skip
SYSTEM_KINDS = (
    *ERRAND_SYSTEM_KINDS,
    *BARE_SYSTEM_KINDS,
    *MARKS,
    *FACTS,
    *FACTS.values(),
    *(name for name, (kind, _) in PARTS.items() if kind in _SYSTEM_TOPICS),
    *("request", "matches", EXCEPTION, MISSING),
)

NUMBERED = {
    **dict.fromkeys(("pick", "recall", "ignore.pick", "ignore.recall"), "position"),
    **dict.fromkeys(("list", "ignore.list", "matches"), COUNT),
}
"""The acts that take a number and no slot, and what that number is called."""
WORDED = {name: "words" for kind in UNSERVED_KINDS for name in (kind, about("ignore", kind))}
WORDED["reason"] = "words"
"""Likewise, those that take the user's words, or a backend's."""
NAMED = dict.fromkeys(("start", *ABOUT_A_TASK), "task")
NAMED |= dict.fromkeys(("switch", "select.switch"), "domain")
ARGUMENTS = NUMBERED | WORDED | NAMED


class Act(Struct, frozen=True, array_like=True, gc=False):
    """An act about at most one slot.

    A `canthelp` of several constraints is one Act for each. A `request` or an order has a slot
    and no value, and an act in `ARGUMENTS` a value and no slot.
    In `canthelp.missing_slot_value`, the slot is the missing fact and the value is the item's name.
    """

    kind: str
    slot: str = ""
    value: str = ""


Acts = tuple[Act, ...]

GREETING: Acts = (Act("welcomemsg"),)
GOODBYE: Acts = (Act("bye"),)
ANYTHING_ELSE: Acts = (Act("reqmore"),)
HANDOVER: Acts = (Act("handover"),)
SAY_AGAIN: Acts = (Act("repeat"),)
INDIFFERENCE = Act("inform", THIS, DONTCARE)


class Hypothesis(Struct, frozen=True, gc=False):
    """One guess at an utterance, with its probability."""

    acts: Acts
    score: float


NBest = list[Hypothesis]


class Heard(Struct, frozen=True, gc=False):
    """A user's turn as the manager gets it."""

    nbest: NBest
    """Best first, with no duplicates; scores sum to at most 1."""
    words: NBest | None = None
    """When `nbest` blends an SLU's list with our parse of the recogniser's words: that parse."""
    typed: bool = False
    """Whether the user typed it, so that no recogniser can have misheard it."""
    quote: Callable[[Act], str] | None = None
    """Gives the user's own words for one of the acts, if they come from our parser alone."""


def ranked(hypotheses: NBest) -> NBest:
    """Merge equal guesses, put the best first, and scale down scores that sum to more than 1."""
    scores: dict[Acts, float] = {}
    for hypothesis in hypotheses:
        scores[hypothesis.acts] = scores.get(hypothesis.acts, 0.0) + hypothesis.score
    scale = max(1.0, sum(scores.values()))
    best_first = sorted(scores, key=scores.__getitem__, reverse=True)
    return [Hypothesis(acts, scores[acts] / scale) for acts in best_first if scores[acts] > 0]


def blend(slu: NBest, words: NBest) -> Heard:
    """Hear one utterance through both an SLU and our parse of the recogniser's words."""
    # Each counts by how much it understood, so one that got nothing does not drown the other.
    weights = [sum(guess.score for guess in nbest if guess.acts) for nbest in (slu, words)]
    mixed = [
        Hypothesis(guess.acts, guess.score * weight / sum(weights))
        for nbest, weight in zip((slu, words), weights, strict=True)
        for guess in nbest
        if weight
    ]
    return Heard(ranked(mixed), words)
