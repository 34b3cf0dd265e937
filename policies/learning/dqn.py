"""Deep Q-learning, with a target network and double estimates."""

import copy

import torch
from torch import Tensor, nn

from policies.learning.learner import MASKED, Batch, Learner
from policies.learning.returns import accumulate, following


def q_targets(
    online_t: Tensor,
    target_t: Tensor,
    actions_t: Tensor,
    rewards_t: Tensor,
    last_t: Tensor,
    discount: float,
    decay: float,
) -> Tensor:
    """Watkins's Q(λ) returns: they follow an episode for as long as its actions were greedy.

    The online network picks the greedy action, and the target network values it.
    """
    greedy_t = online_t.argmax(1)
    onward_t = discount * following(target_t.gather(1, greedy_t[:, None])[:, 0], last_t)
    mix_t = decay * following((greedy_t == actions_t).float(), last_t)
    return accumulate(rewards_t + (1 - mix_t) * onward_t, discount * mix_t)


class DQN(Learner):
    samples = False

    def build_networks(self) -> dict[str, nn.Module]:
        actor = self.new_network()
        self._target = copy.deepcopy(actor)
        self._updates = 0
        return {"actor": actor}

    def loss(self, batch: Batch) -> Tensor:
        features, masks, actions, _, rewards, last = batch
        recipe, actor = self.recipe, self.networks["actor"]
        if self._updates % recipe.target_period == 0:
            self._target.load_state_dict(actor.state_dict())
        self._updates += 1

        values = actor(features)
        with torch.no_grad():
            online, target = values.masked_fill(~masks, MASKED), self._target(features)
            targets = q_targets(
                online, target, actions, rewards, last, recipe.discount, recipe.trace_decay
            )
        return nn.functional.mse_loss(values.gather(1, actions[:, None])[:, 0], targets)
