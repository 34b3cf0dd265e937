"""From a finished turn to the reply that a frontend gets."""

import copy
from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import ANYTHING_ELSE, GOODBYE, GREETING, LISTED, NAME, Act, Acts
from dialogue_core.catalogue import Item
from dialogue_core.conversation import ConversationState
from dialogue_core.domain import Domain
from dialogue_core.notation import to_json
from dialogue_core.query import Query
from dialogue_core.tasks.state import PendingCall
from dialogue_engine.reply import Call, Reply
from dialogue_text.protocols import Speaker
from policies.common.admissions import ignored_in, unmet_in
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

    def greeting(self, domains: Sequence[Domain] = ()) -> Display:
        """`domains` are all those of the conversation."""
        if len(domains) < 2:
            return self._display(GREETING, -1, None)
        return Display(self.speaker.greet([domain.noun for domain in domains]))

    def display_acts(self, acts: Acts, row: int) -> Display:
        return self._display(acts, row, None)

    def display(
        self, situation: Situation, quote: Callable[[Act], str], part: Acts | None = None
    ) -> Display:
        """How to show what the search has just said, or a `part` of that which more will follow.

        `quote` gives the user's words for an act.
        """
        state, catalogue = situation.state, self._domain.catalogue
        acts = part or state.system
        if not part and acts == (Act("offer", NAME, state.venue),):  # It has nothing to add.
            acts += ANYTHING_ELSE
        last = acts[-1]
        asking = last.kind in ("request", "select") and last.slot not in self._domain.details
        display = self._display(acts, state.row, situation.matches.query if asking else None)
        if state.listed and any(act.kind == LISTED for act in acts):
            display = replace(display, items=[catalogue.item(item.row) for item in state.listed])
        if acts[0].kind.startswith("ignore") or last.kind.startswith("unmet"):
            passed_over = ignored_in(acts) + unmet_in(acts, situation.evidence.best_acts())
            display = replace(display, ignored=list(dict.fromkeys(map(quote, passed_over))))
        return display

    def _compose(self, acts: Acts, row: int, query: Query | None) -> Display:
        """`query` is given only with a question that has options."""
        text, catalogue = self.speaker.say(acts), self._domain.catalogue
        item = catalogue.item(row) if row >= 0 else None
        if query is None:
            return Display(text, item)
        slot = acts[-1].slot
        rows = catalogue.matching(
            c for c in query.conditions if (c.kind, c.slot) != ("inform", slot)
        )
        named = [act.value for act in acts if act.kind in ("select", "available")]
        options = [value for value in named if rows & catalogue.having(slot, value)]
        options = options or popular_values(catalogue, slot, rows)
        return Display(text, item, options, [self.speaker.option(slot, v) for v in options])


def to_reply(session: str, policy: str, conversation: ConversationState, display: Display) -> Reply:
    state, system = conversation.search, conversation.system
    return Reply(
        session,
        conversation.turn,
        to_json(system),
        display.text,
        system[-1:] == GOODBYE,
        policy,
        display.item,
        display.options,
        display.option_labels,
        state.stalled >= STUCK_AFTER,
        display.items,
        display.ignored,
        conversation.domain,
        open_call(conversation) if conversation.call else None,
    )


def open_call(conversation: ConversationState) -> Call | None:
    call = conversation.call
    return as_call(call) if call and not call.result else None


def as_call(call: PendingCall) -> Call:
    item, fields = copy.deepcopy(call.item), dict(call.fields)
    return Call(id=call.id, domain=call.domain, task=call.task, item=item, fields=fields)
