"""Advantage actor-critic from a replay pool.

Replayed turns come from older, exploring policies. Truncated importance weights correct for that,
as in V-trace (Espeholt et al. 2018).
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from policies.learning.learner import MASKED, Batch, Learner
from policies.learning.returns import accumulate, following

_SHARPNESS = 100


def advantages(
    values_t: Tensor,
    rewards_t: Tensor,
    last_t: Tensor,
    ratios_t: Tensor,
    discount: float,
    decay: float,
) -> Tensor:
    """Importance-weighted advantages. With `decay` 0 they are the paper's temporal differences."""
    weights_t = ratios_t.clamp(max=1)
    errors_t = rewards_t + discount * following(values_t, last_t) - values_t
    traces_t = (discount * decay * weights_t).masked_fill(last_t, 0)
    return accumulate(weights_t * errors_t, traces_t)


class A2C(Learner):
    samples = True

    def build_networks(self) -> dict[str, nn.Module]:
        return {"actor": self.new_network(), "critic": self.new_network()}

    def start_from_q_values(self, weights: Mapping[str, Tensor]) -> None:
        """One action's value is a fair first critic, and sharpened values a good first actor."""
        super().start_from_q_values(weights)
        for name, parameter in self.networks["actor"].named_parameters():
            if "_out." in name:
                parameter.data *= _SHARPNESS

    def loss(self, batch: Batch) -> Tensor:
        features, masks, actions, likelihoods, rewards, last = batch
        recipe = self.recipe
        log_policy = self.networks["actor"](features).masked_fill(~masks, MASKED).log_softmax(1)
        log_taken = log_policy.gather(1, actions[:, None])[:, 0]
        values = self.networks["critic"](features)[:, 0]
        with torch.no_grad():
            ratios = log_taken.exp() / likelihoods
            gains = advantages(values, rewards, last, ratios, recipe.discount, recipe.trace_decay)
        entropy = -(log_policy.exp() * log_policy).sum(1)
        # The gradient of -gains * values is that of half the squared error to values + gains.
        loss: Tensor = -(gains * (log_taken + values) + recipe.entropy_bonus * entropy).mean()
        return loss
