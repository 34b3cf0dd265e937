"""Labelled dialogues for the tracker: real calls, and simulated episodes labelled alike."""

from collections.abc import Iterable
from typing import Literal, cast

from askback.evaluation.replay import as_request
from dialogue_core.acts import DONTCARE, GREETING, THIS, Heard, Hypothesis
from dialogue_core.domain import Domain
from dialogue_core.state import SearchState
from dialogue_engine.language import in_english
from dialogue_engine.request import UserInput
from policies.common.evidence import QUESTION, gather
from policies.trackers.training import LabelledTurn
from simulator_client.dstc.calls import Call, CallTurn
from simulator_client.simulation import Episode

Channel = Literal["slu", "slu+asr", "asr", "best slu", "transcript"]
"""The ways in which a frontend might have passed on a real call."""


def label_calls(
    domain: Domain, calls: Iterable[Call], channel: Channel
) -> list[list[LabelledTurn]]:
    """Each turn is heard as it would be if a frontend posted it."""
    listener, _ = in_english(domain)
    dialogues = []
    for call in calls:
        turns = []
        for turn in call.turns:
            given = listener.read(_as_posted(turn, channel))
            system = given.system_acts or ()
            heard = given.hear(SearchState(system=system))
            goals = {
                slot: domain.find_value(slot, value) or value for slot, value in turn.goals.items()
            }
            turns.append(LabelledTurn(system, heard, goals, turn.method, turn.requested))
        dialogues.append(turns)
    return dialogues


def _as_posted(turn: CallTurn, channel: Channel) -> UserInput:
    request = as_request(turn, with_asr=channel in ("slu+asr", "asr"))
    if channel == "best slu":
        request["nbest"] = [{"acts": acts} for acts, _ in turn.slu[:1]]
    elif channel == "asr":
        request["nbest"] = None
    elif channel == "transcript":
        request |= {"nbest": None, "text": turn.transcript}
    return cast(UserInput, request)


def label_episode(episode: Episode) -> list[LabelledTurn]:
    """As in DSTC2, the label is what the user has truly said so far."""
    turns, system, method = [], GREETING, "none"
    goals: dict[str, str] = {}
    requested: list[str] = []
    for exchange in episode.exchanges:
        truth = gather(system, Heard([Hypothesis(exchange.said.acts(), 1.0)]))
        goals = goals | {slot: value for slot, heard in truth.informed.items() for value in heard}
        # These users ask only about values that they want. People who type are often just curious.
        if not exchange.heard.typed:
            goals |= dict(truth.confirmed.keys())
        if truth.context.topic and THIS in truth.kinds:
            goals[truth.context.topic] = DONTCARE
        method = next((name for name in truth.methods if name != QUESTION), method)
        requested = [slot for slot in requested if slot not in truth.context.stated]
        requested += truth.requested
        turns.append(LabelledTurn(system, exchange.heard, goals, method, requested))
        system = exchange.reply
    return turns
