"""Targets that look several turns ahead."""

import torch
from torch import Tensor


def following(values_t: Tensor, last_t: Tensor) -> Tensor:
    """Each step's successor's value, or 0 where the episode ends."""
    return values_t.roll(-1, 0).masked_fill(last_t, 0)


def accumulate(errors_t: Tensor, traces_t: Tensor) -> Tensor:
    """Solve x_t = error_t + trace_t * x_(t+1). A trace of 0 cuts the sum."""
    sums, total = [], 0.0
    for error, trace in zip(reversed(errors_t.tolist()), reversed(traces_t.tolist()), strict=True):
        total = error + trace * total
        sums.append(total)
    return torch.tensor(sums[::-1])
