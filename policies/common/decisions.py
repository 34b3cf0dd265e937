"""Choosing actions from a network's scores."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from msgspec import Struct

from dialogue_torch.arrays import Flags, Floats, table
from policies.common.feature_set import FeatureSet
from policies.common.layout import Layout, select
from policies.common.situation import Situation

REFLEX = -1
_LAST_RESORT = -1e9


class Exploration(Struct, frozen=True):
    """Epsilon-greedy or softmax exploration. The default is greedy."""

    epsilon: float = 0.0
    """The chance of an action drawn uniformly."""
    sample: bool = False
    """Whether to draw the other actions from the softmax of the scores."""
    seed: int = 0


GREEDY = Exploration()


class NetworkPass(Struct):
    """A network's inputs and outputs: a row for each turn."""

    actions: Sequence[str]
    """The columns of `masks` and `scores`."""
    features: Floats
    masks: Flags
    scores: Floats
    likelihoods: Floats
    """The chance that the chosen action had of being chosen."""


class Decisions(Struct):
    actions: list[int]
    """For each turn an index into the action set, or `REFLEX` if the reply needed no policy."""
    network_pass: NetworkPass | None = None


class Chooser(Protocol):
    def choose(self, situations: Sequence[Situation], exploration: Exploration) -> Decisions: ...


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
    """Shows a network the features that it knows, and chooses among the actions that it knows."""

    def __init__(
        self,
        features: FeatureSet,
        network: Callable[[Floats], Sequence[Floats]],
        inputs: Layout,
        outputs: Layout,
        masked: bool,
    ) -> None:
        slots, actions = features.domain.search, features.actions.names
        self._features = features
        self._network = network
        self._masked = masked
        self._names = outputs.names(slots)
        self._inputs = select(inputs.names(slots), features.names)
        self._outputs = select(self._names, actions)

    def choose(self, situations: Sequence[Situation], exploration: Exploration) -> Decisions:
        all_features, all_masks = observe(self._features, situations, self._masked)
        features, masks = all_features[:, self._inputs], all_masks[:, self._outputs]
        (scores,) = self._network(features)
        # An action that came after the network is taken only when no other is allowed.
        all_scores = np.full(all_masks.shape, _LAST_RESORT, np.float32)
        all_scores[:, self._outputs] = scores
        open_scores = np.where(all_masks, all_scores, -np.inf)
        if exploration.epsilon or exploration.sample:
            actions, likelihoods = _explore(open_scores, all_masks, exploration)
        else:
            actions, likelihoods = open_scores.argmax(1).tolist(), np.ones(len(masks), np.float32)
        return Decisions(actions, NetworkPass(self._names, features, masks, scores, likelihoods))


def _explore(scores: Floats, masks: Flags, exploration: Exploration) -> tuple[list[int], Floats]:
    gaps = scores - scores.max(1, keepdims=True)
    weights = np.exp(gaps) if exploration.sample else gaps == 0
    chances = weights * ((1 - exploration.epsilon) / weights.sum(1, keepdims=True))
    chances += masks * (exploration.epsilon / masks.sum(1, keepdims=True))
    ladder = chances.cumsum(1)
    draws = np.random.default_rng(exploration.seed).random((len(masks), 1)) * ladder[:, -1:]
    actions = (ladder > draws).argmax(1)
    return actions.tolist(), chances[np.arange(len(masks)), actions].astype(np.float32)
