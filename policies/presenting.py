"""From a finished turn to the reply that a frontend gets."""

from functools import lru_cache
from itertools import islice

from msgspec import Struct

from dialogue.acts import ANYTHING_ELSE, GOODBYE, NAME, Act, Acts
from dialogue.domain import Domain
from dialogue.notation import to_json
from dialogue.reply import Belief, ExplainedReply, HeardGuess, Item, Matching, Reply
from dialogue.state import State
from dialogue.wording import Wording
from policies.manager import Manager, Turns
from policies.options import popular_values
from policies.progress import STUCK_AFTER
from policies.search import Query

_SHOWN_MATCHES = 8


class Display(Struct, array_like=True, frozen=True, gc=False):
    """The parts of a reply that come from the domain, which may have changed by a retry."""

    text: str
    item: Item | None = None
    options: list[str] = []
    option_labels: list[str] = []


class Presenter:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._wording = Wording(domain)
        self._display = lru_cache(maxsize=4096)(self._compose)

    def display(self, state: State) -> Display:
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
        text, catalogue, slot = self._wording.say(acts), self._domain.catalogue, acts[-1].slot
        item = catalogue.item(row) if row >= 0 else None
        if constraints is None:
            return Display(text, item)
        rows = catalogue.matching(pair for pair in constraints if pair[0] != slot)
        listed = [act.value for act in acts if act.kind == "select"]
        options = [value for value in listed if rows & catalogue.having(slot, value)]
        options = options or popular_values(catalogue, slot, rows)
        return Display(text, item, options, [self._wording.option(slot, v) for v in options])


def to_reply(session: str, policy: str, state: State, display: Display) -> Reply:
    return Reply(
        session,
        state.turn,
        to_json(state.system),
        display.text,
        state.system == GOODBYE,
        policy,
        display.item,
        display.options,
        display.option_labels,
        state.stalled >= STUCK_AFTER,
    )


def belief_of(state: State) -> Belief:
    goals = {slot: dict(belief) for slot, belief in state.goals.items()}
    return Belief(goals, dict(state.method), dict(state.requested))


def explain(reply: Reply, manager: Manager, turns: Turns, position: int) -> ExplainedReply:
    """`reply`, with what led to it."""
    situation, grounds, names = (
        turns.situations[position],
        turns.choices.grounds,
        manager.actions.names,
    )
    state, catalogue = situation.state, manager.domain.catalogue
    if grounds:
        features = grounds.features[position].tolist()
        scores = grounds.scores[position].tolist()
        allowed = [name for name, flag in zip(names, grounds.masks[position], strict=True) if flag]
    else:
        features, scores, allowed = [], [float(name == state.action) for name in names], names
    rows = islice(catalogue.each(situation.matches.rows), _SHOWN_MATCHES)
    return ExplainedReply(
        **{field: getattr(reply, field) for field in Reply.__dataclass_fields__},
        belief=belief_of(state),
        heard=[
            HeardGuess(acts=to_json(g.acts), score=g.score) for g in situation.evidence.heard.nbest
        ],
        features=features,
        action=state.action,
        action_scores=dict(zip(names, scores, strict=True)),
        allowed_actions=allowed,
        matches=Matching(
            dict(situation.constraints), situation.matches.count, list(map(catalogue.item, rows))
        ),
    )
