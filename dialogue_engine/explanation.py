"""What led to a reply."""

from itertools import compress, islice

from dialogue_core.notation import to_json
from dialogue_core.state import SearchState
from dialogue_engine.reply import Belief, ExplainedReply, HeardGuess, Matching, Reply
from policies.manager import Manager, SearchTurns

_SHOWN_MATCHES = 8


def belief_of(state: SearchState) -> Belief:
    goals = {slot: dict(belief) for slot, belief in state.goals.items()}
    return Belief(goals, dict(state.method), dict(state.requested))


def explain(reply: Reply, manager: Manager, turns: SearchTurns, position: int) -> ExplainedReply:
    situation, network_pass = turns.situations[position], turns.decisions.network_pass
    state, catalogue, names = situation.state, manager.domain.catalogue, manager.actions.names
    if network_pass:
        features = network_pass.features[position].tolist()
        scores = dict(
            zip(network_pass.actions, network_pass.scores[position].tolist(), strict=True)
        )
        allowed = list(compress(network_pass.actions, network_pass.masks[position]))
    else:
        features, allowed = [], names
        scores = {name: float(name == state.action) for name in names}
    heard = situation.evidence.heard.nbest
    rows = islice(catalogue.each(situation.matches.rows), _SHOWN_MATCHES)
    return ExplainedReply(
        **{field: getattr(reply, field) for field in Reply.__dataclass_fields__},
        belief=belief_of(state),
        heard=[HeardGuess(acts=to_json(guess.acts), score=guess.score) for guess in heard],
        features=features,
        action=state.action,
        action_scores=scores,
        allowed_actions=allowed,
        matches=Matching(
            dict(situation.constraints), situation.matches.count, list(map(catalogue.item, rows))
        ),
    )
