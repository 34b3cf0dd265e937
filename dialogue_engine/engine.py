"""The turn: the one path from input to reply, for serving, simulating and training alike."""

from collections.abc import Sequence

from msgspec import Struct

from dialogue_core.state import ConversationState, SearchState
from dialogue_engine.listener import Input
from dialogue_engine.presenter import Display, Presenter
from policies.common.decisions import GREEDY, Exploration
from policies.manager import Manager, SearchTurns


class Turns(Struct):
    """A batch of finished turns."""

    searches: SearchTurns
    displays: list[Display]


class Engine:
    """A policy at work in a domain. It keeps nothing of any conversation."""

    def __init__(self, manager: Manager, presenter: Presenter | None = None) -> None:
        """Without a presenter it gives acts alone, which is all that simulated users need."""
        self.manager = manager
        self._presenter = presenter

    def take_turns(
        self,
        conversations: Sequence[ConversationState],
        inputs: Sequence[Input],
        exploration: Exploration = GREEDY,
    ) -> Turns:
        """Advance each conversation, in place, by one turn. It has no other effect."""
        states = list(map(self._open_turn, conversations, inputs))
        heard = list(map(Input.hear, inputs, states))
        searches = self.manager.take_turns(states, heard, exploration)
        if self._presenter is None:
            return Turns(searches, [])
        quotes = [given.quote for given in inputs]
        return Turns(searches, list(map(self._presenter.display, searches.situations, quotes)))

    def _open_turn(self, conversation: ConversationState, given: Input) -> SearchState:
        conversation.turn += 1
        state = conversation.enter(self.manager.domain)
        if given.system_acts is not None:
            state.overrule(given.system_acts)
        return state
