"""Conversations in your own process, with no server."""

import copy
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack

from askback.backends import Backends, TaskFunction
from dialogue_core.conversation import ConversationState
from dialogue_core.domain import Domain
from dialogue_core.domain_folder import DEFAULT_DOMAIN, load_domains
from dialogue_core.errors import InputError
from dialogue_engine.desk import Desk
from dialogue_engine.engine import Engine, Turn
from dialogue_engine.explanation import explain
from dialogue_engine.language import in_english, switchboard
from dialogue_engine.listener import Input
from dialogue_engine.presenter import Display, open_call, to_reply
from dialogue_engine.reply import ExplainedReply, Reply
from dialogue_engine.request import UserInput
from dialogue_engine.turn_schema import Schema, turn_schema
from dialogue_engine.validation import Validator
from policies.models.folder import DEFAULT_POLICY, ModelFolder
from policies.models.policy import load_policy

_inputs = Validator(UserInput)


class Assistant:
    """A policy at work in some domains. Make one, and start any number of conversations from it."""

    def __init__(
        self,
        domain: str | Path | Domain | Sequence[str | Path | Domain] = DEFAULT_DOMAIN,
        policy: str = DEFAULT_POLICY,
        models: str | Path | None = None,
        tasks: Mapping[str, TaskFunction] | None = None,
    ) -> None:
        """`tasks` has a function for each task that this process does, by its name or as
        `domain.task`. It takes the call and gives the result."""
        self.domains = load_domains(domain)
        self.domain = self.domains[0]
        loaded = load_policy(policy, ModelFolder(Path(models) if models else None))
        self.policy = loaded.label
        listeners, presenters = zip(*map(in_english, self.domains), strict=True)
        self._listener, self._presenter = switchboard(self.domains, listeners), presenters[0]
        self._engine = Engine(*map(Desk, map(loaded.manager, self.domains), presenters))
        self._backends = Backends(self.domains, tasks or {})

    def start(self, session: str = "") -> "Conversation":
        """`session` only labels the replies."""
        return Conversation(self, session)

    def schema(self) -> Schema:
        """A JSON Schema whose instances are a turn's arguments, for a language model to fill in."""
        return turn_schema(self.domain, self._presenter.speaker)

    def explain_turns(
        self, conversations: Sequence["Conversation"], inputs: Sequence[UserInput]
    ) -> list[ExplainedReply]:
        """One turn in each of several conversations, which is faster than one at a time.

        If any input is refused, no conversation changes.
        """
        turns = self._take_turns(conversations, inputs)
        return [
            explain(c.reply, turn, c.state) for c, turn in zip(conversations, turns, strict=True)
        ]

    def _take_turns(
        self, conversations: Sequence["Conversation"], inputs: Sequence[UserInput]
    ) -> list[Turn]:
        own = {conversation for conversation in conversations if conversation._assistant is self}
        if not len(own) == len(conversations) == len(inputs):
            raise InputError("give one input each for different conversations of this assistant")
        read = [self._listener.read(_inputs.from_python(given)) for given in inputs]
        for conversation in conversations:
            if (call := conversation.state.call) and not call.result:  # Its outcome is unknown.
                call.result = self._backends.result_of(open_call(conversation.state))
        turns = self._engine.take_turns([c.state for c in conversations], read)
        return list(map(self._finish, conversations, turns, read))

    def _finish(self, conversation: "Conversation", turn: Turn, given: Input) -> Turn:
        """A call that this turn has made is answered within it, if it is ours to make."""
        state = conversation.state
        is_new = state.call is not None and state.call.turn == state.turn and turn.display
        if is_new and (result := self._backends.result_of(open_call(state))):
            turn = self._engine.amend(state, Input(now=given.now, result=result))
        if turn.display:
            conversation.reply = conversation._reply(conversation.reply.session, turn.display)
        return turn


class Conversation:
    """One user's dialogue. `Assistant.start` makes it."""

    def __init__(self, assistant: Assistant, session: str) -> None:
        self._assistant = assistant
        self.state = ConversationState.in_domains(assistant.domains)
        self.reply = self._reply(session, assistant._presenter.greeting(assistant.domains))
        """The latest reply: at first, the greeting."""

    def turn(self, **said: Unpack[UserInput]) -> Reply:
        """Takes `text`, `nbest`, `asr`, `result` and the rest, as the HTTP API does."""
        self._assistant._take_turns([self], [said])
        return self.reply

    def explain_turn(self, **said: Unpack[UserInput]) -> ExplainedReply:
        """As `turn`, with what led to the reply."""
        return self._assistant.explain_turns([self], [said])[0]

    def _reply(self, session: str, display: Display) -> Reply:
        # The presenter shares its displays, and the caller may change a reply.
        return to_reply(session, self._assistant.policy, self.state, copy.deepcopy(display))
