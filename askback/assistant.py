"""Conversations in your own process, with no server."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from dialogue.domain import Domain
from dialogue.domain_folder import DEFAULT_DOMAIN, load_domain
from dialogue.errors import InputError
from dialogue.listening import Listener
from dialogue.reply import ExplainedReply, Reply
from dialogue.request import UserInput
from dialogue.state import State
from dialogue.validation import Validator
from policies.manager import Turns
from policies.models.folder import DEFAULT_POLICY, ModelFolder
from policies.models.policy import load_policy
from policies.presenting import Presenter, explain, to_reply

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
        self._manager = loaded.manager(self.domain)
        self._listener = Listener(self.domain)
        self._presenter = Presenter(self.domain)

    def start(self, session: str = "") -> "Conversation":
        """`session` only labels the replies."""
        return Conversation(self, session)

    def explain_turns(
        self, conversations: Sequence["Conversation"], inputs: Sequence[UserInput]
    ) -> list[ExplainedReply]:
        """One turn in each of several conversations, which is faster than one at a time.

        If any input is refused, no conversation changes.
        """
        if not (conversations or inputs):
            return []
        turns = self._take_turns(conversations, inputs)
        return [explain(c.reply, self._manager, turns, i) for i, c in enumerate(conversations)]

    def _take_turns(
        self, conversations: Sequence["Conversation"], inputs: Sequence[UserInput]
    ) -> Turns:
        own = {conversation for conversation in conversations if conversation._assistant is self}
        if not len(own) == len(conversations) == len(inputs):
            raise InputError("give one input each for different conversations of this assistant")
        # Hearing can change a state, and a later input may yet be refused.
        states = [copy.copy(conversation.state) for conversation in conversations]
        heard = list(map(self._listener.hear, map(_inputs.from_python, inputs), states))
        turns = self._manager.take_turns(states, heard)
        for conversation, state in zip(conversations, states, strict=True):
            conversation.state = state
            conversation.reply = self._reply(conversation.reply.session, state)
        return turns

    def _reply(self, session: str, state: State) -> Reply:
        # The presenter shares its displays, and the caller may change a reply.
        return to_reply(session, self.policy, state, copy.deepcopy(self._presenter.display(state)))


class Conversation:
    """One user's dialogue. `Assistant.start` makes it."""

    def __init__(self, assistant: Assistant, session: str) -> None:
        self._assistant = assistant
        self.state = State()
        self.reply = assistant._reply(session, self.state)
        """The latest reply: at first, the greeting."""

    def turn(self, **said: Unpack[UserInput]) -> Reply:
        """Takes `text`, `nbest`, `asr`, `system_acts` and `noise` as the HTTP API does."""
        self._assistant._take_turns([self], [said])
        return self.reply

    def explain_turn(self, **said: Unpack[UserInput]) -> ExplainedReply:
        """As `turn`, with what led to the reply."""
        return self._assistant.explain_turns([self], [said])[0]
