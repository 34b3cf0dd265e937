"""Scores beliefs on labelled calls as the DSTC2 challenge does (schedule 2, scheme A)."""

import math
from collections.abc import Iterable, Sequence

from msgspec import Struct

from dialogue_core.acts import NAME
from dialogue_core.spelling import loose
from dialogue_engine.reply import Belief
from simulator_client.dstc.calls import Call, CallTurn


class Metric(Struct):
    accuracy: float | None
    l2: float | None
    cases: int


class TrackingScores(Struct):
    calls: int
    turns: int
    joint_goal: Metric
    method: Metric
    requested: Metric


Case = tuple[bool, float]
"""Whether the top hypothesis was right, and the squared distance to the truth."""


def score_calls(calls: Sequence[Call], beliefs: Sequence[Sequence[Belief]]) -> TrackingScores:
    """`beliefs` has, for each call, the belief after each of its turns."""
    goals: list[Case] = []
    methods: list[Case] = []
    requests: list[Case] = []
    for call, call_beliefs in zip(calls, beliefs, strict=True):
        has_goal = has_method = False
        pending: set[str] = set()
        for turn, belief in zip(call.turns, call_beliefs, strict=True):
            heard = [act for acts, _ in turn.slu for act in acts]
            has_goal |= _gives_a_value(turn)
            has_method |= any(act["act"] in ("inform", "reqalts", "bye") for act in heard)
            pending -= {
                slot for act in turn.system if act["act"] == "inform" for slot, _ in act["slots"]
            }
            pending |= {
                slot for act in heard if act["act"] == "request" for _, slot in act["slots"]
            }
            if has_goal:
                slots = belief.goals.keys() | turn.goals.keys()
                goals.append(_score([(belief.goals.get(s, {}), turn.goals.get(s)) for s in slots]))
            if has_method:
                methods.append(_score([(belief.method, turn.method)]))
            for slot in pending:
                truth = NAME if slot in turn.requested else None
                requests.append(_score([({NAME: belief.requested.get(slot, 0.0)}, truth)]))
    turns = sum(len(call.turns) for call in calls)
    return TrackingScores(len(calls), turns, _average(goals), _average(methods), _average(requests))


def _gives_a_value(turn: CallTurn) -> bool:
    asked = any(act["act"] == "request" for act in turn.system)
    return any(act["act"] in ("expl-conf", "impl-conf") for act in turn.system) or any(
        slot != "slot" and (slot != "this" or asked)
        for acts, _ in turn.slu
        for act in acts
        for slot, _ in act["slots"]
    )


def _score(parts: Iterable[tuple[dict[str, float], str | None]]) -> Case:
    """Score the product of distributions. Each one's remaining mass is on None."""
    right, true_p, squares = True, 1.0, 1.0
    for belief, truth in parts:
        full: dict[str | None, float] = {loose(value): p for value, p in belief.items()}
        full[None] = max(0.0, 1 - sum(belief.values()))
        truth = truth and loose(truth)
        right &= max(full, key=full.__getitem__) == truth
        true_p *= full.get(truth, 0.0)
        squares *= math.fsum(p * p for p in full.values())
    return right, 1 - 2 * true_p + squares


def _average(cases: list[Case]) -> Metric:
    if not cases:
        return Metric(None, None, 0)
    right, distances = zip(*cases, strict=True)
    return Metric(sum(right) / len(cases), sum(distances) / len(cases), len(cases))
