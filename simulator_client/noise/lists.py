"""Turns what a user said into an N-best list with confidence scores."""

from collections.abc import Hashable
from itertools import accumulate
from math import sqrt
from random import Random
from typing import Protocol

from msgspec import Struct

from dialogue_core.acts import Hypothesis, NBest, ranked
from dialogue_engine.confusion import Confuser
from dialogue_engine.utterance import Utterance

_ATTEMPTS = 50


class Noise(Protocol):
    def hear(self, said: Utterance, random: Random) -> NBest: ...


class UniformNoise:
    """Independent copies, each corrupted at the error rate, with equal scores."""

    def __init__(self, confuser: Confuser, error_rate: float, copies: int) -> None:
        self._confuser = confuser
        self._error_rate = error_rate
        self._copies = copies

    def hear(self, said: Utterance, random: Random) -> NBest:
        guesses = []
        for _ in range(self._copies):
            wrong = random.random() < self._error_rate
            heard = self._confuser.corrupt(said, random) if wrong else said
            guesses.append(Hypothesis(heard.acts(), 1 / self._copies))
        return ranked(guesses) if self._copies > 1 else guesses


class ListShape(Struct, frozen=True):
    """Statistics of DSTC2's lists. Each pair is for a right and for a wrong top hypothesis."""

    lengths: tuple[tuple[float, ...], tuple[float, ...]]
    true_ranks: tuple[float, ...]
    """From rank 2."""
    means: tuple[tuple[float, ...], tuple[float, ...]]
    variances: tuple[tuple[float, ...], tuple[float, ...]]


SHAPES = {
    "set1": ListShape(
        lengths=((0.264, 0.215, 0.138, 0.099, 0.08), (0.3, 0.068, 0.085, 0.072, 0.079)),
        true_ranks=(0.179, 0.063, 0.027, 0.017),
        means=(
            (0.871, 0.103, 0.045, 0.032, 0.027, 0.049),
            (0.757, 0.179, 0.077, 0.048, 0.037, 0.065),
        ),
        variances=((0.029, 0.01, 0.002, 0.001, 0, 0.001), (0.052, 0.014, 0.003, 0.001, 0, 0.002)),
    ),
    "set3": ListShape(
        lengths=((0.147, 0.43, 0.212, 0.147, 0.048), (0.351, 0.388, 0.158, 0.071, 0.02)),
        true_ranks=(0.116, 0.027, 0.007, 0.002),
        means=(
            (0.905, 0.101, 0.017, 0.008, 0.005, 0.01),
            (0.871, 0.164, 0.065, 0.043, 0.03, 0.054),
        ),
        variances=(
            (0.016, 0.013, 0.002, 0.001, 0, 0.001),
            (0.029, 0.02, 0.005, 0.002, 0.001, 0.003),
        ),
    ),
}


class RankedNoise:
    """PyDial's DSTC2-style lists: the top hypothesis is wrong at the error rate."""

    def __init__(self, confuser: Confuser, error_rate: float, shape: ListShape) -> None:
        self._confuser = confuser
        self._error_rate = error_rate
        self._lengths = [list(accumulate(weights)) for weights in shape.lengths]
        self._true_ranks = list(accumulate(shape.true_ranks))
        self._gaussians = [
            list(zip(means, map(sqrt, variances), strict=True))
            for means, variances in zip(shape.means, shape.variances, strict=True)
        ]

    def hear(self, said: Utterance, random: Random) -> NBest:
        length, true_rank = self._draw_layout(random)
        guesses: list[Utterance] = []
        seen = {self._identity(said)}
        for _ in range(_ATTEMPTS):
            if len(guesses) == length:
                break
            if len(guesses) == true_rank:
                guesses.append(said)
            elif self._identity(heard := self._confuser.corrupt(said, random)) not in seen:
                seen.add(self._identity(heard))
                guesses.append(heard)
        scores = self._draw_scores(0 < true_rank < length, random)
        return ranked(
            [Hypothesis(g.acts(), score) for g, score in zip(guesses, scores, strict=False)]
        )

    def _draw_layout(self, random: Random) -> tuple[int, int]:
        """The list's length, and the truth's position from 0, which may lie past its end."""
        wrong = random.random() < self._error_rate
        length = random.choices(range(1, 6), cum_weights=self._lengths[wrong])[0]
        return length, random.choices(range(1, 5), cum_weights=self._true_ranks)[0] if wrong else 0

    def _draw_scores(self, outranked: bool, random: Random) -> list[float]:
        """What ranks past the list's end draw goes to "nothing understood"."""
        scores = [min(0.99, max(0.01, random.gauss(*g))) for g in self._gaussians[outranked]]
        total = sum(scores)
        return [score / total for score in scores]

    def _identity(self, utterance: Utterance) -> Hashable:
        return utterance


class TwoRateNoise(RankedNoise):
    """The deep-Q paper's levels: the truth misses the top, and the whole list, at given rates."""

    def __init__(self, confuser: Confuser, error_rate: float, missing_rate: float) -> None:
        super().__init__(confuser, error_rate, SHAPES["set1"])
        self._missing_rate = missing_rate

    def _draw_layout(self, random: Random) -> tuple[int, int]:
        length, true_rank = super()._draw_layout(random)
        if true_rank and random.random() < self._missing_rate / self._error_rate:
            return length, length
        return max(length, true_rank + 1), true_rank

    # The rates are of what the manager gets: sorted lists of DSTC2 acts.
    def _draw_scores(self, outranked: bool, random: Random) -> list[float]:
        return sorted(super()._draw_scores(outranked, random), reverse=True)

    def _identity(self, utterance: Utterance) -> Hashable:
        return frozenset(utterance.acts())
