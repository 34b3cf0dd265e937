"""Which domain a turn, or each part of it, is about."""

import math
from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import (
    DONTCARE,
    MAX_VALUE_LENGTH,
    NAME,
    UNSERVED_KINDS,
    Act,
    Acts,
    Heard,
    Hypothesis,
    NBest,
    ranked,
)
from dialogue_core.conversation import ConversationState, Unrouted
from dialogue_core.domain import Domain
from dialogue_engine.desk import Desk
from dialogue_engine.listener import Clause, Input, Itinerary
from dialogue_engine.tasks.sorting import COURTESIES, substance

# Log-odds, for a domain, of what is understood in it.
_NAMED, _VALUE, _OTHER_WISH, _QUESTION, _UNKNOWN_VALUE = 4.5, 3.0, 2.0, 1.5, 0.3
_CALLED, _UNSERVED = 7.0, -1.2
_STAYING, _ANSWERING, _FINISHED, _RETURNING = 3.2, 4.2, 1.0, 0.4
_TIE = 0.3
"""Domains whose log-odds differ by less are asked about."""
_KEPT_READINGS = 3


class Leg(Struct, gc=False):
    """The part of a turn that one domain hears."""

    domain: str
    heard: Heard


_Routes = list[tuple[float, list[Leg]]]
"""Each with its log-odds."""


def route(desks: Mapping[str, Desk], conversation: ConversationState, given: Input) -> list[Leg]:
    """None if the user has to say. The turn then waits in `unrouted`."""
    if not (given.clauses or given.itineraries):
        return [Leg(conversation.domain, _hear(given, conversation, conversation.domain))]
    waiting = conversation.unrouted
    if given.itineraries:
        routes = _by_acts(conversation, given.itineraries)
    else:
        routes = _by_words(desks, conversation, given.clauses or [], waiting)
    conversation.unrouted = None
    routes.sort(key=lambda each: -each[0])
    odds, legs = routes[0]
    rivals = {found[-1].domain: found[-1] for each, found in routes[::-1] if each > odds - _TIE}
    if len(rivals) > 1 and len(legs) == 1:
        conversation.unrouted = _to_ask(desks, list(rivals.values()), given, waiting)
        return []
    return [*legs[:-1], _resumed(legs[-1], waiting)] if waiting else legs


def _hear(given: Input, conversation: ConversationState, domain: str) -> Heard:
    return given.hear(conversation.last_said_in(domain) if given.words else (), conversation.turn)


def _by_acts(conversation: ConversationState, itineraries: list[Itinerary]) -> _Routes:
    """Acts before any `switch` are for where the conversation is, if they can be."""
    here = conversation.domain
    guesses: dict[tuple[str, ...], list[tuple[list[Acts], float]]] = defaultdict(list)
    for each in itineraries:
        starts = [here] if here in each.opening else list(each.opening)
        for start in starts:
            stops = [(start, each.opening[start]), *each.switches]
            stops = stops[1:] if stops[1:] and not stops[0][1] else stops
            names, acts = zip(*stops, strict=True)
            guesses[names].append((list(acts), each.score / len(starts)))

    def leg(domain: str, place: int, found: list[tuple[list[Acts], float]]) -> Leg:
        return Leg(domain, Heard(ranked([Hypothesis(acts[place], p) for acts, p in found])))

    return [
        (
            math.log(sum(p for _, p in found) + 1e-9),
            [leg(domain, place, found) for place, domain in enumerate(names)],
        )
        for names, found in guesses.items()
    ]


def _by_words(
    desks: Mapping[str, Desk],
    conversation: ConversationState,
    clauses: list[Clause],
    waiting: Unrouted | None,
) -> _Routes:
    """The first clause is the whole text. Any other two are its halves."""

    def routes(clause: Clause) -> _Routes:
        found: _Routes = []
        for name, given in clause.inputs.items():
            heard = _arriving(_hear(given, conversation, name), name, conversation, clause.source)
            odds = _fit(desks[name].domain, heard.nbest) + _CALLED * clause.calls.get(name, 0.0)
            found.append((odds + _prior(conversation, name, waiting), [Leg(name, heard)]))
        return found

    whole = routes(clauses[0])
    if waiting and (picked := _picked(list(waiting.readings), whole)):
        return [(0.0, [Leg(picked, Heard([], None, True))])]
    if not clauses[1:]:
        return whole
    (second_odds, second), *_ = routes(clauses[2])
    # Without a sign of its own, the first half belongs with the second.
    _, first = max(
        routes(clauses[1]),
        key=lambda each: each[0] + (_FINISHED + _TIE) * (each[1][0].domain == second[0].domain),
    )
    if first[0].domain == second[0].domain:
        return whole
    said = first[0].heard.nbest
    is_answer = first[0].domain == conversation.domain and _is_asking(conversation)
    is_worth_a_visit = (sum(guess.score for guess in said) if is_answer else substance(said)) > 0.5
    return [(second_odds, first * is_worth_a_visit + second)]


def _arriving(heard: Heard, domain: str, conversation: ConversationState, source: str) -> Heard:
    """A yes or a no was said to the domain that is being left."""

    def kept(acts: Acts) -> Acts:
        acts = tuple(replace(a, value=source) if a.kind == "reuse" else a for a in acts)
        is_here = domain == conversation.domain
        return acts if is_here else tuple(act for act in acts if act.kind not in COURTESIES)

    return replace(heard, nbest=ranked([Hypothesis(kept(g.acts), g.score) for g in heard.nbest]))


def _fit(domain: Domain, nbest: NBest) -> float:
    """How much of the turn the domain has a use for."""

    def weight(act: Act) -> float:
        if act.kind in UNSERVED_KINDS or not (act.slot or act.kind == "start"):
            return 0.0
        if not act.value or act.value == DONTCARE or act.kind == "start":
            return _QUESTION
        if (
            act.kind != "inform"
            or act.slot not in domain.slots
            or act.slot in domain.catalogue.scales
        ):
            return _OTHER_WISH
        if not domain.knows(act.slot, act.value):
            return _UNKNOWN_VALUE
        return _NAMED if act.slot == NAME else _VALUE

    def by_slot(acts: Acts) -> float:
        weights: dict[str, float] = defaultdict(float)
        for act in acts:
            weights[act.slot] = max(weights[act.slot], weight(act))
        return sum(weights.values()) + _UNSERVED * any(act.kind == "want" for act in acts)

    return sum(guess.score * by_slot(guess.acts) for guess in nbest)


def _prior(conversation: ConversationState, domain: str, waiting: Unrouted | None) -> float:
    if waiting:
        return _FINISHED * (domain in waiting.readings)
    search = conversation.searches.get(domain)
    if not (search and search.turn):
        return 0.0
    if domain != conversation.domain:
        return -_RETURNING if domain in conversation.receipts else 0.0
    if _is_asking(conversation):
        return _ANSWERING
    has_finished = search.ended or any(act.kind == "done" for act in conversation.said)
    return _FINISHED if has_finished else _STAYING


def _is_asking(conversation: ConversationState) -> bool:
    return conversation.system[-1].kind.partition(".")[0] in ("request", "select", "expl-conf")


def _picked(names: list[str], routes: _Routes) -> str:
    """The answer "the first" to the question which domain was meant."""
    acts = (act for _, legs in routes for guess in legs[0].heard.nbest[:1] for act in guess.acts)
    place = next((int(act.value) for act in acts if act.kind in ("pick", "recall")), 0)
    return names[place - (place > 0)] if 0 < abs(place) <= len(names) else ""


def _to_ask(
    desks: Mapping[str, Desk], legs: list[Leg], given: Input, waiting: Unrouted | None
) -> Unrouted:
    by_domain = {leg.domain: _resumed(leg, waiting).heard.nbest for leg in legs}
    readings = {
        name: [(guess.acts, guess.score) for guess in by_domain[name][:_KEPT_READINGS]]
        for name in desks
        if name in by_domain
    }
    words = waiting.words if waiting else " ".join(given.written.split())[:MAX_VALUE_LENGTH]
    return Unrouted(readings, words)


def _resumed(leg: Leg, waiting: Unrouted | None) -> Leg:
    """With the turn that waited or, if the user has gone elsewhere, with an admission."""
    if not waiting:
        return leg
    earlier = waiting.readings.get(leg.domain)
    if earlier is None:
        had_wishes = any(
            substance([Hypothesis(*each[0])]) for each in waiting.readings.values() if each
        )
        earlier = [((Act("want", "", waiting.words),), 1.0)] * had_wishes
    later = [(guess.acts, guess.score) for guess in leg.heard.nbest[:_KEPT_READINGS]]

    def filled(guesses: list[tuple[Acts, float]]) -> list[tuple[Acts, float]]:
        return [*guesses, ((), max(0.0, 1 - sum(p for _, p in guesses)))]

    both = [Hypothesis(a + b, p * q) for a, p in filled(earlier) for b, q in filled(later) if a + b]
    return Leg(leg.domain, replace(leg.heard, nbest=ranked(both), words=None))
