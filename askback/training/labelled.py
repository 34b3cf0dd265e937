"""Labelled dialogues for the tracker: real calls, and simulated episodes labelled alike."""

from collections.abc import Iterable
from typing import Literal, cast

from askback.evaluation.replay import as_request
from dialogue_core.act_reader import ActReader
from dialogue_core.acts import DONTCARE, THIS, Acts, Heard, Hypothesis
from dialogue_core.domain import Domain
from dialogue_core.facets import is_slot
from dialogue_core.state import SearchState
from dialogue_engine.language import in_english
from dialogue_engine.request import UserInput
from policies.common.evidence import QUESTION, Evidence, gather
from policies.default.revisions import with_conditions
from policies.trackers.training import LabelledTurn
from simulator_client.dstc.calls import Call, CallTurn
from simulator_client.simulation import Episode

Channel = Literal["slu", "slu+asr", "asr", "best slu", "transcript"]
"""The ways in which a frontend might have passed on a real call."""


def label_calls(
    domain: Domain, calls: Iterable[Call], channel: Channel
) -> list[list[LabelledTurn]]:
    """Each turn is heard as it would be if a frontend posted it."""
    (listener, _), reader = in_english(domain), ActReader(domain)
    dialogues = []
    for call in calls:
        turns, truth = [], SearchState()
        for turn in call.turns:
            given = listener.read(_as_posted(turn, channel))
            system = given.system_acts or ()
            heard = given.hear(system)
            goals = {
                slot: domain.find_value(slot, value) or value for slot, value in turn.goals.items()
            }
            # The calls' labels have no exclusions, so those come from what was really said.
            truth.system = system
            _follow(domain, truth, reader.user_acts(turn.semantics))
            goals |= {facet: c for facet, c in truth.constraints.items() if not is_slot(facet)}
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


def label_episode(domain: Domain, episode: Episode) -> list[LabelledTurn]:
    """As in DSTC2, the label is what the user has truly said so far."""
    turns, state, method = [], SearchState(), "none"
    requested: list[str] = []
    for exchange in episode.exchanges:
        system, truth = state.system, _follow(domain, state, exchange.said.acts())
        # These users ask only about values that they want. People who type are often just curious.
        if not exchange.heard.typed:
            state.constraints |= dict(truth.confirmed.keys())
        if truth.context.topic and THIS in truth.kinds:
            state.constraints[truth.context.topic] = DONTCARE
        method = next((name for name in truth.methods if name != QUESTION), method)
        requested = [slot for slot in requested if slot not in truth.context.stated]
        requested += truth.requested
        turns.append(LabelledTurn(system, exchange.heard, state.constraints, method, requested))
        state.system = exchange.reply
    return turns


def _follow(domain: Domain, state: SearchState, said: Acts) -> Evidence:
    """Give `state` the constraints of a listener who never mishears."""
    state.note_system_acts(domain)
    certain = gather(state.system, Heard([Hypothesis(said, 1.0)]))
    truth = with_conditions(domain, state, certain)
    changes = {facet: candidate for facet, heard in truth.informed.items() for candidate in heard}
    state.constraints = state.constraints | changes
    return truth
