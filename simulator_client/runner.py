"""Plays many episodes at once, against a manager in this process or behind HTTP."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import Acts, Heard
from dialogue_core.conversation import ConversationState
from dialogue_engine.desk import Desk
from dialogue_engine.engine import Engine
from dialogue_engine.listener import Input
from policies.common.decisions import GREEDY, REFLEX, Decisions, Exploration
from policies.learning.steps import Steps
from policies.manager import Manager
from simulator_client.simulation import Episode

REWARD_SCALE = 20
"""Learners see rewards divided by this: success - 0.05 * turns, as in the belief-state paper."""


class Partner(Protocol):
    """The system's side of a group of dialogues."""

    def open(self, count: int) -> None:
        """Begin that many dialogues, numbered from 0, in place of any earlier ones."""

    def reply(
        self, dialogues: Sequence[int], heard: Sequence[Heard], exploration: Exploration
    ) -> tuple[list[Acts], Decisions]: ...


class LocalPartner:
    def __init__(self, manager: Manager) -> None:
        self._engine = Engine(Desk(manager))
        self._conversations: list[ConversationState] = []

    def open(self, count: int) -> None:
        self._conversations = [ConversationState() for _ in range(count)]

    def reply(
        self, dialogues: Sequence[int], heard: Sequence[Heard], exploration: Exploration
    ) -> tuple[list[Acts], Decisions]:
        conversations = [self._conversations[number] for number in dialogues]
        inputs = [Input(turn.nbest, None, turn.typed) for turn in heard]
        searches = self._engine.take_turns(conversations, inputs, exploration)[0].searches
        assert searches  # These users have no task, so all their turns are one batch.
        return searches.acts, searches.decisions


class Wave(Struct):
    """One turn of every dialogue that was still going."""

    dialogues: list[int]
    decisions: Decisions


def play(
    episodes: Sequence[Episode], partner: Partner, exploration: Exploration = GREEDY
) -> list[Wave]:
    """Play the episodes to their ends."""
    partner.open(len(episodes))
    waves: list[Wave] = []
    while going := [number for number, episode in enumerate(episodes) if not episode.outcome]:
        heard = [episodes[number].exchanges[-1].heard for number in going]
        exploration = replace(exploration, seed=exploration.seed + 1)
        replies, decisions = partner.reply(going, heard, exploration)
        for number, reply in zip(going, replies, strict=True):
            episodes[number].answer(reply)
        waves.append(Wave(going, decisions))
    return waves


def collect_steps(episodes: Sequence[Episode], waves: Sequence[Wave]) -> Steps:
    """A network's decisions, each with the reward that came before its next one."""
    dialogues = np.concatenate([wave.dialogues for wave in waves])
    actions = np.concatenate([wave.decisions.actions for wave in waves])
    turns = np.concatenate([[turn] * len(wave.dialogues) for turn, wave in enumerate(waves)])
    passes = [wave.decisions.network_pass for wave in waves if wave.decisions.network_pass]
    columns = zip(*((p.features, p.masks, p.likelihoods) for p in passes), strict=True)
    features, masks, likelihoods = map(np.concatenate, columns)

    order = np.argsort(dialogues, kind="stable")
    order = order[actions[order] != REFLEX]
    dialogues, turns = dialogues[order], turns[order]
    last = np.diff(dialogues, append=-1) != 0
    totals = np.array([episode.outcome.reward for episode in episodes if episode.outcome])
    # Each turn costs 1, so what is left of the total at a turn is the total plus the turns gone.
    rewards = np.where(last, totals[dialogues] + turns, -np.diff(turns, append=0))
    scaled = (rewards / REWARD_SCALE).astype(np.float32)
    return Steps(features[order], masks[order], actions[order], likelihoods[order], scaled, last)
