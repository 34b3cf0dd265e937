"""Decisions and their rewards: what a learner learns from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.typing import NDArray

from dialogue_torch.arrays import Flags, Floats, Indices


class Steps(Struct):
    """Decisions, an episode's in order and together."""

    features: Floats
    masks: Flags
    actions: Indices
    likelihoods: Floats
    """The chance that each action had when it was taken."""
    rewards: Floats
    last: Flags
    """Whether the episode ended there. The turn limit is a true ending: the judge scores it."""

    def __len__(self) -> int:
        return len(self.actions)

    def __getitem__(self, rows: Indices | slice) -> "Steps":
        return Steps(*(column[rows] for column in astuple(self)))


def join(parts: Sequence[Steps]) -> Steps:
    """Steps end to end. Those of a domain with fewer slots are padded with zeros."""
    return Steps(*map(_stack, zip(*map(astuple, parts), strict=True)))


def _stack(columns: Sequence[NDArray[Any]]) -> NDArray[Any]:
    if columns[0].ndim == 2 and len(widths := {column.shape[1] for column in columns}) > 1:
        columns = [np.pad(c, ((0, 0), (0, max(widths) - c.shape[1]))) for c in columns]
    return np.concatenate(columns)
