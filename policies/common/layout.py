"""The names of a network's columns, by which an older model finds those that it was trained on."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from dialogue_core.errors import InputError
from dialogue_torch.arrays import Indices


class Layout(Struct, frozen=True):
    """General columns come first, then the same few for each search slot."""

    general: tuple[str, ...]
    per_slot: tuple[str, ...] = ()

    @property
    def widths(self) -> tuple[int, int]:
        return len(self.general), len(self.per_slot)

    def names(self, slots: Sequence[str]) -> list[str]:
        return [*self.general, *(f"{name}({slot})" for slot in slots for name in self.per_slot)]


def family(name: str, members: Iterable[object]) -> tuple[str, ...]:
    """A column for each member, as in `user.affirm` and `user.negate`."""
    return tuple(f"{name}.{member}" for member in members)


def select(known: Sequence[str], current: Sequence[str]) -> Indices | slice:
    """Where each column that a model knows is among today's."""
    if list(known) == list(current):
        return slice(None)
    positions = {name: position for position, name in enumerate(current)}
    for name in known:
        if name not in positions:
            raise InputError(f"it was trained with {name}, which this askback does not have")
    return np.array([positions[name] for name in known])
