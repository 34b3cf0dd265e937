"""All that askback remembers of a conversation. No part of it grows with the turns."""

from msgspec import Struct

from dialogue_core.acts import GREETING, MISSING, NAME, Acts
from dialogue_core.domain import Domain

METHODS = ("none", "byconstraints", "byname", "finished", "byalternatives")
REMEMBERED_OFFERS = 12


class SearchState(Struct, array_like=True, gc=False):
    """The search for an item in one domain."""

    turn: int = 0
    """How many of the conversation's turns were spent here."""
    revision: str = ""
    """Of the domain, as it was at the last turn."""

    # The belief, which a tracker keeps.
    goals: dict[str, dict[str, float]] = {}
    """For each slot, its values' probabilities. The remainder means "not stated"."""
    method: dict[str, float] = {}
    requested: dict[str, float] = {}
    memory: dict[str, bytes] = {}
    """Private to the tracker, and safe to drop."""

    # What the system has said.
    system: Acts = GREETING
    action: str = ""
    """The action behind `system`."""
    repeats: int = 0
    """How many times running that action was taken again."""
    venue: str = ""
    """The item last offered."""
    row: int = -1
    """Its row, to tell apart items of one name. At -1 it is found again from the facts stated."""
    offered: list[str] = []
    fresh_offers: int = 0
    """How many of the last `offered` came after the last `canthelp`."""
    answered: list[str] = []
    """The slots stated about `venue`."""
    told: dict[str, str] = {}
    """Search values that offers stated and the user let pass."""
    asked: list[str] = []

    # How the conversation is going.
    constraints: dict[str, str] = {}
    """What the last search asked for."""
    denied: list[tuple[str, str]] = []
    wants_alternative: bool = False
    corrections: float = 0.0
    garbled: float = 0.0
    stalled: int = 0
    """Turns running without progress."""
    early_questions: list[str] = []
    """Slots that the user typed a question about before there was an item."""

    def note_system_acts(self, domain: Domain) -> None:
        """Record `system` as said. It waits for the next turn, which may overrule `system`."""
        for act in self.system:
            kind, slot = act.kind, act.slot
            if kind == "offer":
                self._note_offer(act.value)
            elif kind == "inform" or kind == MISSING:
                if slot not in self.answered:
                    self.answered.append(slot)
                if kind == "inform" and slot in domain.search:
                    self.told[slot] = act.value
            elif kind == "canthelp":
                self.fresh_offers = 0
            elif kind == "request" and slot not in self.asked:
                self.asked.append(slot)

    def offered_since_canthelp(self) -> list[str]:
        return self.offered[len(self.offered) - self.fresh_offers :]

    def _note_offer(self, name: str) -> None:
        if name != self.venue:
            self.venue, self.answered = name, []
        if self.fresh_offers and name == self.offered[-1]:
            return
        if name not in self.offered_since_canthelp():
            self.fresh_offers = min(self.fresh_offers + 1, REMEMBERED_OFFERS)
        others = [earlier for earlier in self.offered if earlier != name]
        self.offered = [*others, name][-REMEMBERED_OFFERS:]

    def overrule(self, system: Acts) -> None:
        """Take `system` as what was really said last."""
        if system != self.system:
            self.system, self.action, self.repeats, self.row = system, "", 0, -1

    def forget_goal(self) -> None:
        blank = SearchState(self.turn, self.revision)
        for field in self.__struct_fields__:
            setattr(self, field, getattr(blank, field))

    def fit_to(self, domain: Domain) -> None:
        """Follow a domain that was edited since the last turn."""

        def respell(slot: str, value: str) -> str:
            return domain.find_value(slot, value) or value

        self.revision, slots = domain.revision, domain.slots
        goals = {
            slot: {respell(slot, value): p for value, p in belief.items()}
            for slot, belief in self.goals.items()
            if slot in slots
        }
        if goals != self.goals:
            self.goals, self.memory = goals, {}
        self.requested = {slot: p for slot, p in self.requested.items() if slot in slots}
        self.early_questions = [slot for slot in self.early_questions if slot in slots]
        self.told = {slot: value for slot, value in self.told.items() if slot in domain.search}
        self.denied = [(slot, respell(slot, value)) for slot, value in self.denied if slot in slots]
        self.system = tuple(act for act in self.system if act.slot in slots or not act.slot)
        self.venue, self.row = self.venue and respell(NAME, self.venue), -1


class TaskState(Struct, array_like=True, gc=False):
    """What is to be done with an item once it is found."""

    domain: str
    task: str
    fields: dict[str, str] = {}


class ConversationState(Struct, array_like=True, gc=False):
    """A search for each domain that the user has been in, and at most one task."""

    domain: str = ""
    """Where the conversation is."""
    turn: int = 0
    searches: dict[str, SearchState] = {}
    task: TaskState | None = None

    @property
    def search(self) -> SearchState:
        return self.searches[self.domain]

    def enter(self, domain: Domain) -> SearchState:
        """Move to a domain, and take up its search where it was left."""
        self.domain = domain.name
        search = self.searches.get(domain.name)
        if search is None:
            search = self.searches[domain.name] = SearchState(revision=domain.revision)
        elif search.revision != domain.revision:
            search.fit_to(domain)
        return search
