"""From a finished turn to the reply that a frontend gets."""

from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import ANYTHING_ELSE, GOODBYE, GREETING, LISTED, NAME, Act, Acts
from dialogue_core.catalogue import Item
from dialogue_core.domain import Domain
from dialogue_core.notation import to_json
from dialogue_core.query import Query
from dialogue_core.state import ConversationState
from dialogue_engine.reply import Reply
from dialogue_text.protocols import Speaker
from policies.common.admissions import ignored_in
from policies.common.options import popular_values
from policies.common.progress import STUCK_AFTER
from policies.common.situation import Situation


class Display(Struct, array_like=True, frozen=True, gc=False):
    """The parts of a reply that come from the domain, which may have changed by a retry."""

    text: str
    item: Item | None = None
    options: list[str] = []
    option_labels: list[str] = []
    items: list[Item] = []
    ignored: list[str] = []


class Presenter:
    def __init__(self, domain: Domain, speaker: Speaker) -> None:
        self._domain = domain
        self.speaker = speaker
        self._display = lru_cache(maxsize=4096)(self._compose)

    def greeting(self) -> Display:
        return self._display(GREETING, -1, None)

    def display(self, situation: Situation, quote: Callable[[Act], str]) -> Display:
        """How to show what the system has just said. `quote` gives the user's words for an act."""
        state, catalogue = situation.state, self._domain.catalogue
        acts, last = state.system, state.system[-1]
        if acts == (Act("offer", NAME, state.venue),):  # There is nothing to add about the item.
            acts += ANYTHING_ELSE
        asking = last.kind in ("request", "select") and last.slot not in self._domain.details
        display = self._display(acts, state.row, situation.matches.query if asking else None)
        if state.listed and any(act.kind == LISTED for act in acts):
            display = replace(display, items=[catalogue.item(item.row) for item in state.listed])
        if acts[0].kind.startswith("ignore"):
            display = replace(display, ignored=list(dict.fromkeys(map(quote, ignored_in(acts)))))
        return display

    def _compose(self, acts: Acts, row: int, query: Query | None) -> Display:
        """`query` is given only with a question that has options."""
        text, catalogue, slot = self.speaker.say(acts), self._domain.catalogue, acts[-1].slot
        item = catalogue.item(row) if row >= 0 else None
        if query is None:
            return Display(text, item)
        rows = catalogue.matching(
            c for c in query.conditions if (c.kind, c.slot) != ("inform", slot)
        )
        named = [act.value for act in acts if act.kind in ("select", "available")]
        options = [value for value in named if rows & catalogue.having(slot, value)]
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
        display.items,
        display.ignored,
    )
