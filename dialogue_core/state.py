"""What a conversation remembers of its search in one domain."""

from itertools import chain

from msgspec import Struct

from dialogue_core.acts import (
    BOUNDS,
    CLOSEST,
    DONTCARE,
    GOODBYE,
    GRADES,
    GREETING,
    LISTED,
    MISSING,
    NAME,
    ORDERS,
    WORD_KINDS,
    Acts,
)
from dialogue_core.catalogue import Catalogue
from dialogue_core.catalogue.identity import ItemId, find_again, identify, locate
from dialogue_core.domain import Domain
from dialogue_core.facets import candidate_of, condition_of, facet_of
from dialogue_core.query import Condition

METHODS = ("none", "byconstraints", "byname", "finished", "byalternatives")
REMEMBERED_OFFERS = 12
REMEMBERED_ITEMS = 20
FIRST_ITEMS = 5
"""So many of the earliest items are remembered however many follow."""


class Doubt(Struct, frozen=True, array_like=True, gc=False):
    """A wish in words that could be read in several ways, or may have been none."""

    readings: list[dict[str, str]]
    """The candidates that each would give to some facets, likeliest first."""
    before: dict[str, str]
    """What was in force for those facets, to go back to."""
    words: str
    """To own up to if every reading is turned down. Empty if they may well have been no wish."""
    unanswered: int = 0


class SearchState(Struct, array_like=True, gc=False):
    """The search for an item in one domain."""

    turn: int = 0
    """How many of the conversation's turns were spent here."""
    revision: str = ""
    """Of the domain, as it was at the last turn."""

    # The belief, which a tracker keeps.
    goals: dict[str, dict[str, float]] = {}
    """For each facet, its candidates' probabilities. The remainder means "not stated"."""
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
    item: ItemId | None = None
    """The item under discussion, which tells it from its namesakes."""
    shown: list[ItemId] = []
    """The items that have come up, in the order of their first mention."""
    listed: list[ItemId] = []
    """The latest list, or the item that came closest."""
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
    """The candidate in force for each facet."""
    firm: list[str] = []
    """The facets that the user stated clearly and has not disputed since."""
    queried: list[str] = []
    """The slots that the user has only asked about, as in "is it furnished?"."""
    item_is_current: bool = False
    """Whether the item was chosen since the constraints last changed."""
    list_size: int = 0
    """How many items at a time the user has asked to see, until one is picked."""
    list_is_due: bool = False
    list_is_current: bool = False
    """Whether `listed` was drawn up since the constraints last changed."""
    ended: bool = False
    """Whether the system has said goodbye, and the user has not gone on about the same search."""
    wants_alternative: bool = False
    corrections: float = 0.0
    garbled: float = 0.0
    stalled: int = 0
    """Turns running without progress."""
    early_questions: list[str] = []
    """Slots that the user typed a question about before there was an item."""
    doubts: list[Doubt] = []
    """Still to be checked, one at a time."""

    @property
    def row(self) -> int:
        return self.item.row if self.item else -1

    @property
    def was_overruled(self) -> bool:
        return not self.action and self.system != GREETING

    def note_system_acts(self, domain: Domain) -> None:
        """Record `system` as said. It waits for the next turn, which may overrule `system`."""
        listed: list[ItemId] = []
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
            elif kind == LISTED:
                listed = self.listed
        if listed and self.item:
            self._note_offer(self.item.name)
        self._find_venue(domain.catalogue)
        for item in (*listed, self.item):
            if item and item not in self.shown:
                self.shown.append(item)
        del self.shown[FIRST_ITEMS : FIRST_ITEMS - REMEMBERED_ITEMS]

    def _find_venue(self, catalogue: Catalogue) -> None:
        """When someone else made the offer, the facts that they stated tell namesakes apart."""
        if not self.venue or (self.item and self.item.name == self.venue):
            return
        stated = [(act.slot, act.value) for act in self.system if act.kind == "inform"]
        clues = chain(stated, self.constraints.items(), self.told.items())
        row = locate(catalogue, self.venue, -1, clues)
        self.item = identify(catalogue, row) if row >= 0 else None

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
            unsaid, said = ({act.kind for act in acts} for acts in (self.system, system))
            if "offer" in said or (self.item and self.item.name != self.venue):
                self.item = None
            if LISTED in unsaid or CLOSEST in unsaid:
                self.listed = []
            self.system, self.action, self.repeats = system, "", 0
            self.ended = system == GOODBYE

    def forget_goal(self) -> None:
        blank = SearchState(self.turn, self.revision)
        for field in self.__struct_fields__:
            setattr(self, field, getattr(blank, field))

    def fit_to(self, domain: Domain) -> None:
        """Follow a domain that was edited since the last turn."""

        self.revision, self.doubts, slots = domain.revision, [], domain.slots
        goals: dict[str, dict[str, float]] = {}
        for facet, belief in self.goals.items():
            for candidate, p in belief.items():
                if fitted := _refit(domain, facet, candidate):
                    goals.setdefault(fitted[0], {})[fitted[1]] = p
        if goals != self.goals:
            self.goals, self.memory = goals, {}
        refitted = {facet: _refit(domain, facet, c) for facet, c in self.constraints.items()}
        self.constraints = dict(filter(None, refitted.values()))
        self.firm = [fitted[0] for facet in self.firm if (fitted := refitted.get(facet))]
        self.requested = {slot: p for slot, p in self.requested.items() if slot in slots}
        self.queried = [slot for slot in self.queried if slot in slots]
        self.early_questions = [slot for slot in self.early_questions if slot in slots]
        self.told = {slot: value for slot, value in self.told.items() if slot in domain.search}
        self.system = tuple(act for act in self.system if act.slot in slots or not act.slot)

        def respelled(name: str) -> str:
            return domain.find_value(NAME, name) or name

        def found(item: ItemId) -> ItemId:
            return find_again(domain.catalogue, respelled(item.name), item)

        self.venue = self.venue and respelled(self.venue)
        self.item, self.item_is_current = self.item and found(self.item), False
        self.shown, self.listed = list(map(found, self.shown)), list(map(found, self.listed))


def _refit(domain: Domain, facet: str, candidate: str) -> tuple[str, str] | None:
    """A facet and its candidate in the domain's present spelling, if it still has their slot."""
    if candidate == DONTCARE:
        return (facet, candidate) if facet in domain.slots else None
    condition = condition_of(facet, candidate)
    slot = condition.slot
    if condition.kind in (*BOUNDS, *ORDERS, *GRADES):
        return (facet, candidate) if slot in domain.catalogue.scales else None
    if slot not in domain.slots:
        return None
    if condition.kind not in WORD_KINDS:
        values = tuple(domain.find_value(slot, value) or value for value in condition.values)
        condition = Condition(condition.kind, slot, values)
    return facet_of(condition), candidate_of(condition)
