"""Trains the learned tracker on labelled dialogues, real or simulated."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from msgspec import Struct
from torch import Tensor

from dialogue_core.acts import Acts, Heard
from dialogue_core.domain import Domain
from dialogue_core.state import METHODS, SearchState
from policies.common.evidence import gather
from policies.default.revisions import with_conditions
from policies.trackers.inputs import Encoder
from policies.trackers.network import MEMORY, TrackerNetwork

_LEARNING_RATE = 0.004
_WEIGHT_DECAY = 0.05
_TINY = 1e-6
_METHOD_WEIGHT, _REQUEST_WEIGHT = 0.5, 0.5


class LabelledTurn(Struct):
    system: Acts
    heard: Heard
    goals: dict[str, str]
    """The true candidate of each facet."""
    method: str
    requested: list[str]


class _Step(Struct):
    """One turn of all the dialogues of a batch that last that long."""

    turns: Tensor
    values: Tensor
    requests: Tensor
    earlier_values: Tensor
    """Each row's place in the step before, from 1. A new row has 0."""
    earlier_requests: Tensor
    true_method: Tensor
    true_values: Tensor
    unheard: Tensor
    """For each value row, whether the truth is a value that no hypothesis has given."""
    true_requests: Tensor


class Batch(Struct):
    steps: list[_Step]
    unheard_weight: float
    """How much a goal that was never heard counts as "not stated"."""
    weight: float


def prepare(
    domain: Domain,
    dialogues: Sequence[Sequence[LabelledTurn]],
    unheard_weight: float,
    weight: float = 1.0,
) -> Batch:
    """Encode dialogues as serving would, but without dropping unlikely values."""
    dialogues = sorted(dialogues, key=len, reverse=True)
    encoder, states = Encoder(domain), [SearchState() for _ in dialogues]
    steps = []
    value_rows: dict[tuple[int, str, str], int] = {}
    request_rows: dict[tuple[int, str], int] = {}
    for number in range(len(dialogues[0])):
        turns = [dialogue[number] for dialogue in dialogues if len(dialogue) > number]
        states = states[: len(turns)]
        for state, turn in zip(states, turns, strict=True):
            state.turn, state.system = number + 1, turn.system
            state.note_system_acts(domain)
        batch = [
            with_conditions(domain, state, gather(turn.system, turn.heard))
            for state, turn in zip(states, turns, strict=True)
        ]
        inputs = encoder.encode(states, batch)
        for state, turn, goals, requested in zip(
            states, turns, inputs.goals, inputs.requested, strict=True
        ):
            # Serving keeps only beliefs above 0, and 0 marks a value as new.
            state.goals = {slot: dict.fromkeys(belief, 1.0) for slot, belief in goals.items()}
            state.requested, state.constraints = requested, turn.goals

        values = [
            (i, slot, value)
            for i, state in enumerate(states)
            for slot, belief in state.goals.items()
            for value in belief
        ]
        requests = [(i, slot) for i, state in enumerate(states) for slot in state.requested]
        pending = [
            key if key[1] not in batch[key[0]].context.stated else (-1, "") for key in requests
        ]
        unheard = [
            slot in turns[i].goals and turns[i].goals[slot] not in states[i].goals[slot]
            for i, slot, _ in values
        ]
        turn_table, value_table, request_table = map(torch.from_numpy, inputs.tables)
        steps.append(
            _Step(
                turn_table,
                value_table,
                request_table,
                torch.tensor([value_rows.get(key, 0) for key in values], dtype=torch.long),
                torch.tensor([request_rows.get(key, 0) for key in pending], dtype=torch.long),
                torch.tensor([METHODS.index(turn.method) for turn in turns]),
                torch.tensor([turns[i].goals.get(s) == value for i, s, value in values]).float(),
                torch.tensor(unheard).float(),
                torch.tensor([slot in turns[i].requested for i, slot in requests]).float(),
            )
        )
        value_rows = {key: row for row, key in enumerate(values, 1)}
        request_rows = {key: row for row, key in enumerate(requests, 1)}
    return Batch(steps, unheard_weight, weight)


def fit(
    network: TrackerNetwork, batches: Sequence[Batch], epochs: int, seed: int
) -> Iterator[float]:
    """Yields the loss of each update."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, total_steps=epochs * len(batches) + 1, pct_start=0.1
    )
    random = Random(seed)
    for _ in range(epochs):
        for batch in random.sample(batches, len(batches)):
            loss = batch.weight * _loss(network, batch)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            yield loss.item()


def _loss(network: TrackerNetwork, batch: Batch) -> Tensor:
    turn_memory = torch.zeros(len(batch.steps[0].turns), MEMORY)
    value_memory, beliefs, wanted = torch.zeros(0, MEMORY), torch.zeros(0), torch.zeros(0)
    total = torch.zeros(())
    for step in batch.steps:
        old_beliefs = _carry(beliefs, step.earlier_values)[:, None]
        old_wanted = _carry(wanted, step.earlier_requests)[:, None]
        methods, beliefs, wanted, memory = network(
            step.turns,
            torch.cat([step.values[:, :-3], old_beliefs, step.values[:, -2:]], 1),
            torch.cat([step.requests[:, :-2], old_wanted, step.requests[:, -1:]], 1),
            torch.cat([turn_memory[: len(step.turns)], _carry(value_memory, step.earlier_values)]),
        )
        turn_memory, value_memory = memory[: len(step.turns)], memory[len(step.turns) :]
        total = total + _goal_loss(step, beliefs, batch.unheard_weight)
        total = (
            total
            - _METHOD_WEIGHT * (methods.gather(1, step.true_method[:, None]) + _TINY).log().sum()
        )
        total = total + _REQUEST_WEIGHT * torch.nn.functional.binary_cross_entropy(
            wanted, step.true_requests, reduction="sum"
        )
    return total / sum(len(step.turns) for step in batch.steps)


def _goal_loss(step: _Step, beliefs: Tensor, unheard_weight: float) -> Tensor:
    """Cross-entropy over each slot's values and "not stated", gathered at the slot's first row."""
    slot, zeros = step.values[:, -2].long(), torch.zeros_like(beliefs)
    unstated = (1 - zeros.index_add(0, slot, beliefs)).clamp(min=0)
    listed = zeros.index_add(0, slot, step.true_values)
    weight = (1 - listed) * (1 - step.unheard * (1 - unheard_weight))
    return -(step.true_values * (beliefs + _TINY).log() + weight * (unstated + _TINY).log()).sum()


def _carry(rows: Tensor, earlier: Tensor) -> Tensor:
    return torch.cat([rows.new_zeros((1, *rows.shape[1:])), rows]).index_select(0, earlier)
