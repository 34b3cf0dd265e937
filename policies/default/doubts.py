"""Wishes that the parser was unsure of. Each is checked before anything is offered.

The likeliest reading is taken up at once. A "no" takes it back, and brings on the next.
"""

from collections import defaultdict

from msgspec.structs import replace

from dialogue_core.acts import DONTCARE, MAX_VALUE_LENGTH, NAME, THIS, Act, Acts
from dialogue_core.domain import Domain
from dialogue_core.facets import condition_of
from dialogue_core.query import acts_about
from dialogue_core.state import Doubt, SearchState
from policies.common.evidence import Evidence
from policies.default.obligations import CLEAR
from policies.default.revisions import revise

CHECK = "check_reading"
_MOST_DOUBTS, _MOST_READINGS = 4, 3
_WORTH_CHECKING = 0.3
_LIKELY_A_WISH = {True: 0.35, False: 0.6}
"""When typed, and when spoken."""
_WORTH_A_SECOND_TRY = 0.1

_Changes = dict[str, str]
_Informed = dict[str, dict[str, float]]
_Reading = tuple[_Changes, frozenset[int], float]
"""With the hypotheses that hold it, and their probability."""


def with_doubts(domain: Domain, state: SearchState, evidence: Evidence) -> Evidence:
    """The evidence without any reading but the likeliest, and with what is left to check."""
    heard = evidence.heard
    is_ours = heard.typed or heard.quote is not None
    is_unsure = is_ours and bool(evidence.informed) and evidence.score_at(0) < CLEAR
    if not (is_unsure or state.doubts):
        return evidence
    informed = {facet: dict(masses) for facet, masses in evidence.informed.items()}
    doubts, given_up = ([], ()) if state.was_overruled else _after_answer(state, evidence, informed)
    for rivals in _rivals(_readings(domain, state, evidence)) if is_unsure else ():
        readings = [changes for changes, _, p in rivals if p > _WORTH_A_SECOND_TRY]
        mass = sum(p for _, _, p in rivals)
        if heard.typed:
            for facet, candidate in (change for each, _, _ in rivals for change in each.items()):
                informed.get(facet, {}).pop(candidate, None)
            if readings and mass > 0.5:
                informed |= {facet: {candidate: 1.0} for facet, candidate in readings[0].items()}
        elif all(
            facet in domain.informable and facet != NAME for each in readings for facet in each
        ):
            continue  # The tracker and the policy have learned to weigh misheard values.
        if readings and (mass > _WORTH_CHECKING or not heard.typed):
            before = {facet: state.constraints.get(facet, "") for facet in readings[0]}
            words = _quote(evidence, readings[0]) if mass > _LIKELY_A_WISH[heard.typed] else ""
            doubts.append(Doubt(readings[:_MOST_READINGS], before, words))
    return replace(
        evidence,
        informed={facet: masses for facet, masses in informed.items() if masses},
        doubts=doubts[:_MOST_DOUBTS],
        passed_over=evidence.passed_over + given_up,
    )


def check(doubt: Doubt) -> Acts:
    return _stating(doubt.readings[0], "expl-conf")


def _stating(changes: _Changes, kind: str = "") -> Acts:
    return acts_about(kind, (condition_of(f, c) for f, c in changes.items() if c != DONTCARE))


def _quote(evidence: Evidence, changes: _Changes) -> str:
    quote = evidence.heard.quote
    return " ".join(quote(_stating(changes)[0]).split())[:MAX_VALUE_LENGTH] if quote else ""


def _after_answer(
    state: SearchState, evidence: Evidence, informed: _Informed
) -> tuple[list[Doubt], Acts]:
    """The doubts that remain, and the wish that no reading has fitted, if there is one."""
    doubts, mass, given_up = list(state.doubts), evidence.kinds.get, Acts()
    wished = {facet for facet, heard in informed.items() if heard.keys() != {DONTCARE}}
    if doubts and state.action == CHECK:
        checked = doubts.pop(0)
        is_corrected = any(not wished.isdisjoint(reading) for reading in checked.readings)
        is_refused = mass("negate", 0.0) + mass(THIS, 0.0) > 0.5
        if is_refused and (is_corrected or not wished):
            _take_back(state, checked, informed)
            if not (is_corrected or THIS in evidence.kinds):
                doubts[:0] = _next_reading(state, checked)
                is_lost = bool(checked.words) and len(checked.readings) == 1
                given_up = (Act("want", "", checked.words),) * is_lost
        elif mass("affirm", 0.0) <= 0.5:
            # In "no, make it a Ford", the no may be about anything. The reading stays for now.
            for facet in checked.readings[0].keys() - wished if is_refused else ():
                informed.pop(facet, None)
            doubts[:0] = [replace(checked, unanswered=1)] * (not checked.unanswered)
    return [doubt for doubt in doubts if wished.isdisjoint(doubt.readings[0])], given_up


def _next_reading(state: SearchState, doubt: Doubt) -> list[Doubt]:
    if not (rest := doubt.readings[1:]):
        return []
    in_force = state.constraints | doubt.before
    return [Doubt(rest, {facet: in_force.get(facet, "") for facet in rest[0]}, doubt.words)]


def _take_back(state: SearchState, doubt: Doubt, informed: _Informed) -> None:
    for facet, candidate in doubt.before.items():
        if informed.get(facet, {DONTCARE: 1.0}).keys() == {DONTCARE}:  # No new wish replaces it.
            state.goals.pop(facet, None)
            state.memory.pop(facet, None)
            state.firm = [other for other in state.firm if other != facet]
            informed.pop(facet, None)
            if candidate:
                informed[facet] = {candidate: 1.0}


def _readings(domain: Domain, state: SearchState, evidence: Evidence) -> list[_Reading]:
    """Changes that stand or fall together, as the two ends of a range do, are one reading."""
    holders: dict[tuple[str, str], set[int]] = defaultdict(set)
    for rank, revision in enumerate(revise(domain, state, evidence)):
        for change in revision.changes.items():
            holders[change].add(rank)
    together: dict[frozenset[int], _Changes] = defaultdict(dict)
    for (facet, candidate), ranks in holders.items():
        together[frozenset(ranks)][facet] = candidate
    readings = [
        (changes, ranks, p)
        for ranks, changes in together.items()
        if (p := sum(evidence.guesses[rank].score for rank in ranks)) < CLEAR
        and set(changes.values()) != {DONTCARE}
    ]
    return sorted(readings, key=lambda reading: -reading[2])


def _rivals(readings: list[_Reading]) -> list[list[_Reading]]:
    """Readings of the same words never share a hypothesis."""
    groups: list[list[_Reading]] = []
    for reading in readings:
        apart = (group for group in groups if all(reading[1].isdisjoint(each[1]) for each in group))
        if group := next(apart, None):
            group.append(reading)
        else:
            groups.append([reading])
    return groups
