"""Labelled dialogues for the tracker: real calls, and simulated episodes labelled alike."""

from collections.abc import Iterable
from typing import Literal

from dialogue_core.act_reader import ActReader
from dialogue_core.acts import DONTCARE, THIS, Acts, Heard, Hypothesis, blend
from dialogue_core.domain import Domain
from dialogue_core.state import SearchState
from dialogue_text.parsing import TextParser
from policies.common.evidence import QUESTION, Evidence, gather
from policies.default.revisions import with_conditions
from policies.trackers.training import LabelledTurn
from simulator_client.dstc.calls import Call
from simulator_client.simulation import Episode

Channel = Literal["slu", "slu+asr", "asr", "best slu", "transcript"]
"""The ways in which a frontend might have passed on a real call."""


def label_calls(
    domain: Domain, calls: Iterable[Call], channel: Channel
) -> list[list[LabelledTurn]]:
    reader, parser = ActReader(domain), TextParser(domain)
    dialogues = []
    for call in calls:
        turns = []
        for turn in call.turns:
            system, slu = reader.system_acts(turn.system), reader.nbest(turn.slu)
            if channel == "slu":
                heard = Heard(slu)
            elif channel == "best slu":
                heard = Heard([Hypothesis(guess.acts, 1.0) for guess in slu[:1]])
            elif channel == "transcript":
                heard = Heard(parser.parse([(turn.transcript, 1.0)], system), typed=True)
            else:
                words = parser.parse(turn.asr, system)
                heard = Heard(words) if channel == "asr" else blend(slu, words)
            goals = {
                slot: domain.find_value(slot, value) or value for slot, value in turn.goals.items()
            }
            turns.append(LabelledTurn(system, heard, goals, turn.method, turn.requested))
        dialogues.append(turns)
    return dialogues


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
    truth = with_conditions(domain.catalogue, state, certain)
    changes = {facet: candidate for facet, heard in truth.informed.items() for candidate in heard}
    state.constraints = state.constraints | changes
    return truth
