"""The learned tracker: runs its network on a batch, and keeps the results in the states."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from dialogue.domain import Domain
from dialogue.state import METHODS, State
from policies.arrays import Floats, table
from policies.evidence import Evidence
from policies.trackers.inputs import REQUEST_INPUTS, TURN_INPUTS, VALUE_INPUTS, Encoder, Inputs
from policies.trackers.network import MEMORY

_TURN = ""
_KEPT_VALUES = 6
_NEGLIGIBLE_VALUE = 0.002
_NEGLIGIBLE_REQUEST = 0.01
_LEVELS = 127  # A GRU's memory lies in [-1, 1], so one byte a unit stores it well.


def tables(inputs: Inputs) -> tuple[Floats, Floats, Floats]:
    return (
        table(inputs.turns, TURN_INPUTS),
        table(inputs.values, VALUE_INPUTS + 3),
        table(inputs.requests, REQUEST_INPUTS + 2),
    )


class LearnedTracker:
    def __init__(self, domain: Domain, network: Callable[..., Sequence[Floats]]) -> None:
        self._encoder = Encoder(domain)
        self._network = network

    def __call__(self, states: Sequence[State], batch: Sequence[Evidence]) -> None:
        inputs = self._encoder.encode(states, batch)
        memories = [state.memory.get(_TURN) or bytes(MEMORY) for state in states]
        memories += [
            state.memory.get(slot, b"").ljust(MEMORY * len(belief), b"\0")  # New values come last.
            for state in states
            for slot, belief in state.goals.items()
        ]
        *outputs, new_memory = self._network(*tables(inputs), _unpack(memories))

        methods, beliefs, wanted = [iter(output.tolist()) for output in outputs]
        memory, start = _pack(new_memory), MEMORY * len(states)
        for position, state in enumerate(states):
            state.method = dict(zip(METHODS, next(methods), strict=True))
            state.memory = {_TURN: memory[position * MEMORY : (position + 1) * MEMORY]}
            state.requested = {
                slot: p for slot in state.requested if (p := next(wanted)) > _NEGLIGIBLE_REQUEST
            }
            for slot in list(state.goals):
                end = start + MEMORY * len(state.goals[slot])
                _store(state, slot, beliefs, memory[start:end])
                start = end


def _store(state: State, slot: str, beliefs: Iterator[float], memory: bytes) -> None:
    belief = dict(zip(state.goals[slot], beliefs, strict=False))
    if len(belief) > _KEPT_VALUES or min(belief.values()) < _NEGLIGIBLE_VALUE:
        likeliest = sorted(belief, key=belief.__getitem__, reverse=True)[:_KEPT_VALUES]
        kept = [
            (row, value)
            for row, value in enumerate(belief)
            if value in likeliest and belief[value] >= _NEGLIGIBLE_VALUE
        ]
        memory = b"".join([memory[row * MEMORY : (row + 1) * MEMORY] for row, _ in kept])
        belief = {value: belief[value] for _, value in kept}
    if belief:
        state.goals[slot], state.memory[slot] = belief, memory
    else:
        del state.goals[slot]


def _unpack(memories: list[bytes]) -> Floats:
    levels = np.frombuffer(b"".join(memories), np.int8).reshape(-1, MEMORY)
    return levels * np.float32(1 / _LEVELS)


def _pack(memory: Floats) -> bytes:
    return np.rint(memory * _LEVELS).astype(np.int8).tobytes()
