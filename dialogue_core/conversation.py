"""All that askback remembers of a conversation. No part of it grows with the turns."""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct

from dialogue_core.acts import GREETING, NAME, Act, Acts
from dialogue_core.domain import Domain
from dialogue_core.state import SearchState
from dialogue_core.tasks.state import Form, PendingCall, Receipt


class Unrouted(Struct, array_like=True, gc=False):
    """A turn that waits for the user to say which domain it was about."""

    readings: dict[str, list[tuple[Acts, float]]]
    words: str


class ConversationState(Struct, array_like=True, gc=False):
    domain: str = ""
    """Where the conversation is."""
    turn: int = 0
    searches: dict[str, SearchState] = {}
    """For each domain that it has been in, the latest last."""
    domains: list[str] = []
    """All that it may move among, if there are several."""
    forms: dict[str, Form] = {}
    call: PendingCall | None = None
    receipts: dict[str, Receipt] = {}
    unrouted: Unrouted | None = None
    said: Acts = ()
    """The latest reply, unless it was only the search's."""
    said_action: str = ""

    @classmethod
    def in_domains(cls, domains: Sequence[Domain]) -> Self:
        conversation = cls(domains=[domain.name for domain in domains] if domains[1:] else [])
        conversation.enter(domains[0])
        return conversation

    @property
    def search(self) -> SearchState:
        return self.searches[self.domain]

    @property
    def system(self) -> Acts:
        return self.said or self.search.system

    @property
    def action(self) -> str:
        return self.said_action or self.search.action

    @property
    def form_prompt(self) -> Acts:
        """The question with which a form ended the latest reply, if one did."""
        kinds = [act.kind for act in self.said]
        return self.said[kinds.index("task") :] if "task" in kinds else ()

    def last_said_in(self, domain: str) -> Acts:
        """What the user's words may answer there. Elsewhere, an old question has lapsed."""
        search = self.searches.get(domain)
        if domain == self.domain and search and not self.unrouted:
            return self.form_prompt or search.system
        return (Act("offer", NAME, search.item.name),) if search and search.item else GREETING

    def awaits(self, call_id: str) -> bool:
        return self.call is not None and self.call.id == call_id and not self.call.result

    def enter(self, domain: Domain) -> SearchState:
        """Move to a domain, and take up its search where it was left."""
        self.domain = domain.name
        search = self.searches.pop(domain.name, None) or SearchState(revision=domain.revision)
        self.searches[domain.name] = search
        if search.revision != domain.revision:
            search.fit_to(domain)
        return search
