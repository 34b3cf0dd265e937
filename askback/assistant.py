"""Conversations in your own process, with no server."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from dialogue_core.domain import Domain
from dialogue_core.domain_folder import DEFAULT_DOMAIN, load_domain
from dialogue_core.errors import InputError
from dialogue_core.state import ConversationState
from dialogue_engine.engine import Engine, Turns
from dialogue_engine.explanation import explain
from dialogue_engine.language import in_english
from dialogue_engine.presenter import Display, to_reply
from dialogue_engine.reply import ExplainedReply, Reply
from dialogue_engine.request import UserInput
from dialogue_engine.turn_schema import Schema, turn_schema
from dialogue_engine.validation import Validator
from policies.models.folder import DEFAULT_POLICY, ModelFolder
from policies.models.policy import load_policy

_inputs = Validator(UserInput)


class Assistant:
    """A policy at work in a domain. Make one, and start any number of conversations from it."""

    def __init__(
        self,
        domain: str | Path | Domain = DEFAULT_DOMAIN,
        policy: str = DEFAULT_POLICY,
        models: str | Path | None = None,
    ) -> None:
        self.domain = domain if isinstance(domain, Domain) else load_domain(domain)
        loaded = load_policy(policy, ModelFolder(Path(models) if models else None))
        self.policy = loaded.label
        self._listener, self._presenter = in_english(self.domain)
        self._engine = Engine(loaded.manager(self.domain), self._presenter)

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
        if not (conversations or inputs):
            return []
        searches, manager = self._take_turns(conversations, inputs).searches, self._engine.manager
        return [
            explain(c.reply, manager, self._presenter.speaker, searches, i)
            for i, c in enumerate(conversations)
        ]

    def _take_turns(
        self, conversations: Sequence["Conversation"], inputs: Sequence[UserInput]
    ) -> Turns:
        own = {conversation for conversation in conversations if conversation._assistant is self}
        if not len(own) == len(conversations) == len(inputs):
            raise InputError("give one input each for different conversations of this assistant")
        read = [self._listener.read(_inputs.from_python(given)) for given in inputs]
        turns = self._engine.take_turns([c.state for c in conversations], read)
        for conversation, display in zip(conversations, turns.displays, strict=True):
            conversation.reply = conversation._reply(conversation.reply.session, display)
        return turns


class Conversation:
    """One user's dialogue. `Assistant.start` makes it."""

    def __init__(self, assistant: Assistant, session: str) -> None:
        self._assistant = assistant
        self.state = ConversationState()
        self.state.enter(assistant.domain)
        self.reply = self._reply(session, assistant._presenter.greeting())
        """The latest reply: at first, the greeting."""

    def turn(self, **said: Unpack[UserInput]) -> Reply:
        """Takes `text`, `nbest`, `asr`, `system_acts`, `now` and `noise` as the HTTP API does."""
        self._assistant._take_turns([self], [said])
        return self.reply

    def explain_turn(self, **said: Unpack[UserInput]) -> ExplainedReply:
        """As `turn`, with what led to the reply."""
        return self._assistant.explain_turns([self], [said])[0]

    def _reply(self, session: str, display: Display) -> Reply:
        # The presenter shares its displays, and the caller may change a reply.
        return to_reply(session, self._assistant.policy, self.state, copy.deepcopy(display))
