"""What A2C and DQN share: networks, an optimiser, and replay."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

import torch
from msgspec.structs import astuple, replace
from torch import Tensor, nn

from policies.common.feature_set import FeatureSet
from policies.learning.networks import SharedSlots, SumOfParts, perceptron
from policies.learning.pool import Pool
from policies.learning.recipes import Recipe
from policies.learning.steps import Steps

MASKED = -1e9


class Batch(NamedTuple):
    """`Steps`, as tensors."""

    features: Tensor
    masks: Tensor
    actions: Tensor
    likelihoods: Tensor
    rewards: Tensor
    last: Tensor


class Learner(ABC):
    samples: bool
    """Whether it acts by drawing from its scores while it trains."""

    def __init__(self, recipe: Recipe, features: FeatureSet, seed: int) -> None:
        self.recipe = recipe
        self.features = features
        self._pool = Pool(recipe.pool_size, seed)
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            self.networks = self.build_networks()
        parameters = [p for network in self.networks.values() for p in network.parameters()]
        self._optimiser = torch.optim.AdamW(
            parameters, weight_decay=recipe.weight_decay, fused=True
        )

    @abstractmethod
    def build_networks(self) -> dict[str, nn.Module]:
        """The networks to train. The one named `actor` scores the actions."""

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor: ...

    def start_from_q_values(self, weights: Mapping[str, Tensor]) -> None:
        """Begin where a DQN of the same shape left off."""
        for own in self.networks.values():
            own.load_state_dict(weights)

    def learn(self, steps: Steps, progress: float) -> None:
        """Take in a round of episodes, when a share `progress` of the run is done."""
        if not len(steps):
            return
        rewards = steps.rewards.copy()
        for action, toll in self.recipe.tolls.items():
            rewards[steps.actions == self.features.actions.index[action]] -= toll
        self._pool.add(replace(steps, rewards=rewards))
        self._optimiser.param_groups[0]["lr"] = self.recipe.rate(progress)
        for batch in self._pool.sample(self.recipe.batch_size, self.recipe.updates):
            self._optimiser.zero_grad()
            torch.autograd.backward(self.loss(Batch(*map(torch.from_numpy, astuple(batch)))))
            self._optimiser.step()

    def new_network(self) -> nn.Module:
        """A network with an output for each action."""
        features, recipe = self.features, self.recipe
        network: nn.Module
        if features.fits_any_domain:
            inputs, outputs = features.layout.widths, features.actions.layout.widths
            network = SharedSlots(inputs, recipe.hidden, outputs)
        else:
            summed = SumOfParts(features.actions.names)
            network = perceptron(features.size, *recipe.hidden, summed.terms).append(summed)
        if recipe.initial_spread:
            for parameter in network.parameters():
                nn.init.normal_(parameter, std=recipe.initial_spread)
        return network
