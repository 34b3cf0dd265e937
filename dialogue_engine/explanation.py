"""What led to a reply."""

from itertools import compress, islice

from dialogue_core.acts import DONTCARE, Act
from dialogue_core.catalogue import Catalogue
from dialogue_core.conversation import ConversationState
from dialogue_core.facets import condition_of, is_slot, is_value
from dialogue_core.notation import to_json, to_short
from dialogue_core.query import Condition
from dialogue_core.state import SearchState
from dialogue_engine.engine import Turn
from dialogue_engine.reply import Belief, ExplainedReply, Goal, HeardGuess, Matching, Reply, Wish
from dialogue_text.protocols import Speaker
from policies.common.situation import Situation

_SHOWN_MATCHES = 8


def belief_of(state: SearchState) -> Belief:
    belief = Belief({}, dict(state.method), dict(state.requested))
    for facet, candidates in state.goals.items():
        for candidate, p in candidates.items():
            if not is_value(candidate):
                belief.conditions[to_short(condition_of(facet, candidate).acts())] = p
            elif is_slot(facet):
                belief.goals.setdefault(facet, {})[candidate] = p
    return belief


def explain(reply: Reply, turn: Turn, conversation: ConversationState) -> ExplainedReply:
    assert turn.desk.presenter
    manager, speaker, position = turn.desk.manager, turn.desk.presenter.speaker, turn.position
    turns = turn.searches or manager.review(conversation.search, turn.heard)
    situation, network_pass = turns.situations[position], turns.decisions.network_pass
    state, names = situation.state, manager.actions.names
    if network_pass:
        features = network_pass.features[position].tolist()
        scores = dict(
            zip(network_pass.actions, network_pass.scores[position].tolist(), strict=True)
        )
        allowed = list(compress(network_pass.actions, network_pass.masks[position]))
    else:
        features, allowed = [], names
        scores = {name: float(name == conversation.action) for name in names}
    heard = turn.heard.nbest
    return ExplainedReply(
        **{field: getattr(reply, field) for field in Reply.__dataclass_fields__},
        belief=belief_of(state),
        heard=[HeardGuess(acts=to_json(guess.acts), score=guess.score) for guess in heard],
        features=features,
        action=conversation.action,
        action_scores=scores,
        allowed_actions=allowed,
        matches=_matching(manager.domain.catalogue, speaker, situation),
    )


def _matching(catalogue: Catalogue, speaker: Speaker, situation: Situation) -> Matching:
    def wish(condition: Condition) -> Wish:
        slot, drop = condition.slot, condition.acts("drop")
        if condition.is_plain and [other.slot for other in matches.query].count(slot) == 1:
            drop = (Act("inform", slot, DONTCARE),)  # Which every policy understands.
        text = speaker.wish(condition)
        return Wish(condition.kind, slot, list(condition.values), text, to_json(drop))

    matches, order = situation.matches, situation.matches.query.order
    rows = islice(catalogue.each(matches.rows, order), _SHOWN_MATCHES)
    return Matching(
        {slot: value for slot, value in situation.constraints.items() if is_value(value)},
        matches.count,
        list(map(catalogue.item, rows)),
        Goal(list(map(wish, matches.query.conditions)), wish(order) if order else None),
    )
