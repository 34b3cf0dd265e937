"""From a finished turn to the reply that a frontend gets."""

from functools import lru_cache

from msgspec import Struct

from dialogue_core.acts import ANYTHING_ELSE, GOODBYE, NAME, Act, Acts
from dialogue_core.catalogue import Item
from dialogue_core.domain import Domain
from dialogue_core.notation import to_json
from dialogue_core.state import ConversationState, SearchState
from dialogue_engine.reply import Reply
from dialogue_text.protocols import Speaker
from policies.common.options import popular_values
from policies.common.progress import STUCK_AFTER
from policies.common.search import Query


class Display(Struct, array_like=True, frozen=True, gc=False):
    """The parts of a reply that come from the domain, which may have changed by a retry."""

    text: str
    item: Item | None = None
    options: list[str] = []
    option_labels: list[str] = []


class Presenter:
    def __init__(self, domain: Domain, speaker: Speaker) -> None:
        self._domain = domain
        self.speaker = speaker
        self._display = lru_cache(maxsize=4096)(self._compose)

    def display(self, state: SearchState) -> Display:
        """How to show what the system has just said."""
        acts = state.system
        if acts == (Act("offer", NAME, state.venue),):  # There is nothing to add about the item.
            acts += ANYTHING_ELSE
        row = state.row if any(act.kind == "offer" for act in acts) else -1
        asking = (
            acts[-1].kind in ("request", "select") and acts[-1].slot not in self._domain.details
        )
        return self._display(acts, row, tuple(state.constraints.items()) if asking else None)

    def _compose(self, acts: Acts, row: int, constraints: Query | None) -> Display:
        """`constraints` are given only with a question that has options."""
        text, catalogue, slot = self.speaker.say(acts), self._domain.catalogue, acts[-1].slot
        item = catalogue.item(row) if row >= 0 else None
        if constraints is None:
            return Display(text, item)
        rows = catalogue.matching(pair for pair in constraints if pair[0] != slot)
        listed = [act.value for act in acts if act.kind == "select"]
        options = [value for value in listed if rows & catalogue.having(slot, value)]
        options = options or popular_values(catalogue, slot, rows)
        return Display(text, item, options, [self.speaker.option(slot, v) for v in options])


def to_reply(session: str, policy: str, conversation: ConversationState, display: Display) -> Reply:
    state = conversation.search
    return Reply(
        session,
        conversation.turn,
        to_json(state.system),
        display.text,
        state.system == GOODBYE,
        policy,
        display.item,
        display.options,
        display.option_labels,
        state.stalled >= STUCK_AFTER,
    )
