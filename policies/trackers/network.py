"""The learned tracker's network: one GRU follows the conversation, and one follows each value."""

import torch
from torch import Tensor, nn

from dialogue_core.state import METHODS
from policies.trackers.columns import LAYOUT, TrackerLayout

MEMORY = 32


class TrackerNetwork(nn.Module):
    def __init__(self, layout: TrackerLayout = LAYOUT, hidden: int = 64) -> None:
        super().__init__()
        self.turn_in = nn.Linear(len(layout.turns), hidden)
        self.turn_cell = nn.GRUCell(hidden, MEMORY)
        self.method_out = nn.Linear(MEMORY, len(METHODS))
        self.turn_to_rows = nn.Linear(hidden + MEMORY, hidden)
        # Two more views of the old belief take the place of a value's two links.
        self.value_in = nn.Linear(len(layout.values), hidden)
        self.value_cell = nn.GRUCell(hidden, MEMORY)
        self.value_out = nn.Linear(hidden + MEMORY, 1)
        self.request_in = nn.Linear(len(layout.requests) - 1, hidden)
        self.request_out = nn.Linear(hidden, 1)

    def forward(
        self,
        turns: Tensor,
        values: Tensor,
        requests: Tensor,
        memory: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """One turn, from the tables of `Inputs`.

        `memory` has a row for each turn and then for each value. Returns the beliefs in methods,
        values and requests, and the new memory.
        """
        turn_memory, value_memory = memory.split_with_sizes([turns.size(0), values.size(0)])
        turn = self.turn_in(turns).relu()
        turn_memory = self.turn_cell(turn, turn_memory)
        methods = self.method_out(turn_memory).softmax(1)
        context = self.turn_to_rows(torch.cat([turn, turn_memory], 1))

        old, slot, owner = values[:, -3:-2], values[:, -2].long(), values[:, -1].long()
        stated = torch.zeros_like(old).index_add_(0, slot, old).index_select(0, slot)
        value = self.value_in(torch.cat([values[:, :-2], stated, old.logit(1e-3).div_(4)], 1))
        value = (value + context.index_select(0, owner)).relu()
        value_memory = self.value_cell(value, value_memory)
        # A softmax over each slot's values, in which "not stated" has odds 1.
        odds = self.value_out(torch.cat([value, value_memory], 1)).squeeze(1).clamp(-12, 12).exp()
        beliefs = odds / torch.ones_like(odds).index_add_(0, slot, odds).index_select(0, slot)

        request = self.request_in(requests[:, :-1])
        request = (request + context.index_select(0, requests[:, -1].long())).relu()
        wanted = self.request_out(request).squeeze(1).sigmoid()
        return methods, beliefs, wanted, torch.cat([turn_memory, value_memory])
