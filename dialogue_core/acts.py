"""DSTC2 dialogue acts, and scored guesses at them."""

from msgspec import Struct

NAME = "name"
THIS = "this"
COUNT = "count"
DONTCARE = "dontcare"
MAX_ACTS = 64
"""In one utterance."""
EXCEPTION = "canthelp.exception"
MISSING = "canthelp.missing_slot_value"

BARE_USER_KINDS = (
    "ack", "affirm", "bye", "hello", "help", "negate", "null",
    "repeat", "reqalts", "reqmore", "restart", "silence", "thankyou",
)  # fmt: skip
VALUED_USER_KINDS = ("inform", "deny", "confirm")
USER_KINDS = (*BARE_USER_KINDS, *VALUED_USER_KINDS, "request")

BARE_SYSTEM_KINDS = (
    "affirm", "bye", "canthear", "confirm-domain", "negate", "repeat", "reqmore", "welcomemsg",
)  # fmt: skip
VALUED_SYSTEM_KINDS = ("offer", "inform", "expl-conf", "impl-conf", "select", "canthelp", EXCEPTION)
SYSTEM_KINDS = (*BARE_SYSTEM_KINDS, *VALUED_SYSTEM_KINDS, "request", MISSING)


class Act(Struct, frozen=True, array_like=True, gc=False):
    """An act about at most one slot.

    A `canthelp` of several constraints is one Act for each. A `request` has a slot and no value.
    In `canthelp.missing_slot_value`, the slot is the missing fact and the value is the item's name.
    """

    kind: str
    slot: str = ""
    value: str = ""


Acts = tuple[Act, ...]

GREETING: Acts = (Act("welcomemsg"),)
GOODBYE: Acts = (Act("bye"),)
ANYTHING_ELSE: Acts = (Act("reqmore"),)
SAY_AGAIN: Acts = (Act("repeat"),)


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
