"""Turn the scores of a recogniser or an SLU into probabilities that sum to at most 1.

Vendors mean different things by a score, and a request does not name its vendor, so the kind is
told from the numbers. `None` is a hypothesis that came without one.
"""

import math
from collections.abc import Callable, Sequence

Scores = Sequence[float | None]

MAX_PROBABILITY = 1.001
"""Real systems overshoot 1 by a rounding error."""
MAX_TOTAL = 1.05
"""Rounded shares of one whole may add up to this. Beyond it, each is a confidence of its own."""
MIN_LOG_PROBABILITY = -10.0
"""A list whose best logarithm is lower than this was never normalised."""
RANK_DECAY = 0.25
"""A hypothesis's weight against the one before. Under a half, no tail can outvote its head."""
LONG_LIST = 5
"""A recogniser's list of this many shares was cut short. What it left out mostly rewords what it
kept, so the listed alternatives share that probability."""


def asr_probabilities(scores: Scores) -> list[float]:
    return _with_unscored(_on_unit_scale(scores), _read_asr)


def slu_probabilities(scores: Scores) -> list[float]:
    return _with_unscored(scores, _read_slu)


def _on_unit_scale(scores: Scores) -> Scores:
    """Undo logarithms, and tell a zero that means "not set" from a real one."""
    given = [score for score in scores if score is not None]
    best, worst = max(given, default=0.0), min(given, default=0.0)
    if worst >= 0 and best <= MAX_PROBABILITY:
        # Google writes 0.0 for no confidence, but never ahead of a real one.
        last = max((rank for rank, score in enumerate(scores) if score), default=-1)
        return [score if rank <= last else None for rank, score in enumerate(scores)]
    # Of unnormalised log-likelihoods, such as Vosk's, only the differences mean anything.
    unnormalised = best > 0 or (best < MIN_LOG_PROBABILITY and len(given) > 1)
    origin = best if unnormalised else 0.0
    return [None if score is None else math.exp(score - origin) for score in scores]


def _with_unscored(scores: Scores, read: Callable[[list[float]], list[float]]) -> list[float]:
    """`read` the scored hypotheses, and let the others have a little of what those leave."""
    if all(score is None for score in scores):
        return _by_rank([1.0] * len(scores))
    # Trackers know a score of 1 as the mark of a frontend without confidences.
    scores = [1.0 if scores[0] is None else scores[0], *scores[1:]]
    scored = read([score for score in scores if score is not None])
    room = max(0.0, min(1 - sum(scored), *scored))
    known, tail = iter(scored), (room * RANK_DECAY**rank for rank in range(1, len(scores)))
    return [next(tail if score is None else known) for score in scores]


def _read_asr(scores: list[float]) -> list[float]:
    total = sum(scores)
    if total > MAX_TOTAL:
        return _by_rank(scores)
    cut_short = sum(score > 0 for score in scores) >= LONG_LIST
    return [score / total for score in scores] if cut_short or total > 1 else scores


def _read_slu(scores: list[float]) -> list[float]:
    if sum(scores) > MAX_TOTAL:
        # An SLU's rivals are other meanings, not rewordings, so a close one is real doubt. But
        # their number is no evidence: together they weigh what the strongest does.
        best, *rivals = _best_first(scores)
        share = scores[rivals[0]] / sum(scores[rival] for rival in rivals)
        scores = [score if index == best else score * share for index, score in enumerate(scores)]
    total = max(1.0, sum(scores))
    return [score / total for score in scores]


def _by_rank(confidences: list[float]) -> list[float]:
    """Share out the best confidence. Rivals' are nearly as high, so rank says more than they do."""
    weights = list(confidences)
    for rank, index in enumerate(_best_first(confidences)):
        weights[index] *= RANK_DECAY**rank
    best, total = min(1.0, max(confidences, default=0.0)), sum(weights)
    return [best * weight / total for weight in weights]


def _best_first(scores: list[float]) -> list[int]:
    """Their indices. Ties stay in the order given."""
    return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
