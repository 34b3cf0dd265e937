"""Choosing actions from a network's scores."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from msgspec import Struct

from policies.arrays import Flags, Floats, table
from policies.features.base import FeatureSet
from policies.situation import Situation

REFLEX = -1


class Exploration(Struct, frozen=True):
    """How to stray from the best action. The default never does."""

    epsilon: float = 0.0
    """The chance of an action drawn uniformly."""
    sample: bool = False
    """Whether to draw the other actions from the softmax of the scores."""
    seed: int = 0


GREEDY = Exploration()


class Grounds(Struct):
    """Why a network chose as it did: a row for each turn."""

    features: Floats
    masks: Flags
    scores: Floats
    likelihoods: Floats
    """The chance that the chosen action had of being chosen."""


class Choices(Struct):
    actions: list[int]
    """For each turn an index into the action set, or `REFLEX` if the reply needed no policy."""
    grounds: Grounds | None = None


class Chooser(Protocol):
    def choose(self, situations: Sequence[Situation], exploration: Exploration) -> Choices: ...


def observe(
    features: FeatureSet, situations: Sequence[Situation], masked: bool
) -> tuple[Floats, Flags]:
    """A network's inputs, and the actions open to it."""
    mask = features.actions.mask if masked else features.actions.possible
    numbers: list[float] = []
    flags = bytearray()
    for situation in situations:
        numbers += features.encode(situation)
        flags.extend(mask(situation))
    return table(numbers, features.size), np.frombuffer(flags, np.bool_).reshape(
        len(situations), -1
    )


class NetworkChooser:
    def __init__(
        self, features: FeatureSet, network: Callable[[Floats], Sequence[Floats]], masked: bool
    ) -> None:
        self._features = features
        self._network = network
        self._masked = masked

    def choose(self, situations: Sequence[Situation], exploration: Exploration) -> Choices:
        features, masks = observe(self._features, situations, self._masked)
        (scores,) = self._network(features)
        open_scores = np.where(masks, scores, -np.inf)
        if exploration.epsilon or exploration.sample:
            actions, likelihoods = _explore(open_scores, masks, exploration)
        else:
            actions, likelihoods = open_scores.argmax(1).tolist(), np.ones(len(masks), np.float32)
        return Choices(actions, Grounds(features, masks, scores, likelihoods))


def _explore(scores: Floats, masks: Flags, exploration: Exploration) -> tuple[list[int], Floats]:
    gaps = scores - scores.max(1, keepdims=True)
    weights = np.exp(gaps) if exploration.sample else gaps == 0
    chances = weights * ((1 - exploration.epsilon) / weights.sum(1, keepdims=True))
    chances += masks * (exploration.epsilon / masks.sum(1, keepdims=True))
    ladder = chances.cumsum(1)
    draws = np.random.default_rng(exploration.seed).random((len(masks), 1)) * ladder[:, -1:]
    actions = (ladder > draws).argmax(1)
    return actions.tolist(), chances[np.arange(len(masks)), actions].astype(np.float32)
