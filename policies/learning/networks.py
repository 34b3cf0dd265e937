"""The networks that score actions."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from policies.common.layout import Layout, select


def perceptron(*widths: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += (nn.Linear(inputs, outputs), nn.ReLU())
    return nn.Sequential(*layers[:-1])


class SumOfParts(nn.Module):
    """Scores an action as the sum of a shared term, a term for each of its acts, and its own.

    After a linear layer it adds no expressive power. But what is learned of one action carries
    over to those like it, which matters when there are hundreds and each is seldom tried.
    """

    membership: Tensor

    def __init__(self, actions: Sequence[str]) -> None:
        super().__init__()
        parts = [{"", action, *action.split("+")} for action in actions]
        self.terms = len(terms := sorted(set().union(*parts)))
        rows = [[float(term in own) for own in parts] for term in terms]
        self.register_buffer("membership", torch.tensor(rows))

    def forward(self, terms: Tensor) -> Tensor:
        return terms @ self.membership


class SharedSlots(nn.Module):
    """Scores every slot's actions with the same weights, so it runs on any number of slots.

    A row of features is a general part, then a part for each slot. A slot of all zeros is padding,
    which lets one batch mix domains.
    """

    def __init__(
        self, inputs: tuple[int, int], hidden: tuple[int, int], outputs: tuple[int, int]
    ) -> None:
        super().__init__()
        self.general_width, self.slot_width = inputs
        self.general_in = nn.Linear(inputs[0], hidden[0])
        self.slot_in = nn.Linear(inputs[1], hidden[0])
        self.slot_hidden = nn.Linear(hidden[0], hidden[1])
        self.pooled_hidden = nn.Linear(hidden[0] + hidden[1], hidden[1])
        self.general_out = nn.Linear(hidden[1], outputs[0])
        self.slot_out = nn.Linear(hidden[1], outputs[1])

    def forward(self, features: Tensor) -> Tensor:
        general = self.general_in(features[:, : self.general_width])
        slots = features[:, self.general_width :].reshape(features.size(0), -1, self.slot_width)
        each = self.slot_hidden((self.slot_in(slots) + general.unsqueeze(1)).relu()).relu()
        pooled = (each * slots.any(2, keepdim=True)).amax(1)
        whole = self.pooled_hidden(torch.cat([general.relu(), pooled], 1)).relu()
        slot_scores = self.slot_out(each + whole.unsqueeze(1)).flatten(1)
        return torch.cat([self.general_out(whole), slot_scores], 1)


def widen(
    weights: Mapping[str, Tensor], inputs: tuple[Layout, Layout], outputs: tuple[Layout, Layout]
) -> dict[str, Tensor]:
    """A `SharedSlots` network's weights, moved from old layouts to new. New columns get zeros."""
    widened = dict(weights)
    for layer, part in (("general", "general"), ("slot", "per_slot")):
        for name, layouts, axis in (
            (f"{layer}_in.weight", inputs, 1),
            (f"{layer}_out.weight", outputs, 0),
            (f"{layer}_out.bias", outputs, 0),
        ):
            old, new = (getattr(layout, part) for layout in layouts)
            by_column = weights[name].transpose(0, axis)
            moved = by_column.new_zeros((len(new), *by_column.shape[1:]))
            moved[select(old, new)] = by_column
            widened[name] = moved.transpose(0, axis)
    return widened
