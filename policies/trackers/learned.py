"""The learned tracker: runs its network on a batch, and keeps the results in the states."""

from collections.abc import Callable, Sequence

import numpy as np

from dialogue_core.domain import Domain
from dialogue_core.facets import is_slot
from dialogue_core.state import METHODS, SearchState
from dialogue_torch.arrays import Floats
from policies.common.evidence import Evidence
from policies.trackers.columns import TrackerLayout
from policies.trackers.focus import focus
from policies.trackers.inputs import Encoder
from policies.trackers.network import MEMORY

_TURN = ""
_KEPT_VALUES = 6
_NEGLIGIBLE_VALUE = 0.002
_NEGLIGIBLE_REQUEST = 0.01
_LEVELS = 127  # A GRU's memory lies in [-1, 1], so one byte a unit stores it well.


class LearnedTracker:
    def __init__(
        self, domain: Domain, network: Callable[..., Sequence[Floats]], known: TrackerLayout
    ) -> None:
        self._encoder = Encoder(domain, known)
        self._network = network
        self._knows_conditions = "slot.is_bound" in known.values

    def __call__(self, states: Sequence[SearchState], batch: Sequence[Evidence]) -> None:
        inputs = self._encoder.encode(states, batch)
        memories = [state.memory.get(_TURN) or bytes(MEMORY) for state in states]
        memories += [
            state.memory.get(slot, b"").ljust(MEMORY * len(belief), b"\0")  # New values come last.
            for state, goals in zip(states, inputs.goals, strict=True)
            for slot, belief in goals.items()
        ]
        *outputs, new_memory = self._network(*inputs.tables, _unpack(memories))

        methods, beliefs, wanted = [iter(output.tolist()) for output in outputs]
        memory, start = _pack(new_memory), MEMORY * len(states)
        for position, state in enumerate(states):
            state.method = dict(zip(METHODS, next(methods), strict=True))
            state.requested = {
                slot: p
                for slot in inputs.requested[position]
                if (p := next(wanted)) > _NEGLIGIBLE_REQUEST
            }
            state.goals = {}
            state.memory = {_TURN: memory[position * MEMORY : (position + 1) * MEMORY]}
            for slot, values in inputs.goals[position].items():
                end = start + MEMORY * len(values)
                belief = dict(zip(values, beliefs, strict=False))
                if not (self._knows_conditions or is_slot(slot)):  # It would take them for values.
                    focused = focus(values, batch[position].informed.get(slot, {}))
                    belief = {candidate: focused.get(candidate, 0.0) for candidate in values}
                belief, kept = _pruned(belief, memory[start:end])
                if belief:
                    state.goals[slot], state.memory[slot] = belief, kept
                start = end


def _pruned(belief: dict[str, float], memory: bytes) -> tuple[dict[str, float], bytes]:
    """The likeliest values, and their memory."""
    if len(belief) <= _KEPT_VALUES and min(belief.values()) >= _NEGLIGIBLE_VALUE:
        return belief, memory
    likeliest = sorted(belief, key=belief.__getitem__, reverse=True)[:_KEPT_VALUES]
    kept = [
        (row, value)
        for row, value in enumerate(belief)
        if value in likeliest and belief[value] >= _NEGLIGIBLE_VALUE
    ]
    return (
        {value: belief[value] for _, value in kept},
        b"".join([memory[row * MEMORY : (row + 1) * MEMORY] for row, _ in kept]),
    )


def _unpack(memories: list[bytes]) -> Floats:
    levels = np.frombuffer(b"".join(memories), np.int8).reshape(-1, MEMORY)
    return levels * np.float32(1 / _LEVELS)


def _pack(memory: Floats) -> bytes:
    return np.rint(memory * _LEVELS).astype(np.int8).tobytes()
