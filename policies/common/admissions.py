"""What every policy owns up to: wishes that it passed over, and those that its item fails."""

from msgspec.structs import replace

from dialogue_core.acts import ANYTHING_ELSE, GOODBYE, UNSERVED_KINDS, Act, Acts, about
from dialogue_core.catalogue import Catalogue
from dialogue_core.query import acts_about
from policies.common.action_set import Response
from policies.common.evidence import Evidence
from policies.common.situation import Situation


def own_up(catalogue: Catalogue, situation: Situation, response: Response) -> Response:
    acts, row = response.acts, response.row
    if row >= 0 and not catalogue.contains(situation.matches.rows, row):
        acts += acts_about("unmet", catalogue.unmet(situation.conditions(), row))
    unserved = unserved_in(situation.evidence)
    if unserved and acts == GOODBYE:  # "Book it, bye" must not end as if it had been done.
        acts = ANYTHING_ELSE
    if (unserved or situation.evidence.passed_over) and acts != GOODBYE:
        acts = ignoring(tuple(dict.fromkeys(situation.evidence.passed_over + unserved))) + acts
    return response if acts is response.acts else replace(response, acts=acts)


def unserved_in(evidence: Evidence) -> Acts:
    """What no slot serves, as the likeliest hypothesis that has any of it words it."""
    if not evidence.beyond_dstc or evidence.kinds.keys().isdisjoint(UNSERVED_KINDS):
        return ()
    found = [
        (guess.score, acts)
        for guess in evidence.guesses
        if (acts := tuple(act for act in guess.acts if act.kind in UNSERVED_KINDS))
    ]
    return found[0][1] if sum(score for score, _ in found) >= 0.5 else ()


def ignoring(wishes: Acts) -> Acts:
    return tuple(Act(about("ignore", wish.kind), wish.slot, wish.value) for wish in wishes)


def ignored_in(acts: Acts) -> Acts:
    """The user's acts that a reply says it has passed over."""
    return tuple(
        Act(act.kind.partition(".")[2] or "inform", act.slot, act.value)
        for act in acts
        if act.kind.startswith("ignore")
    )


def unmet_in(acts: Acts, said: Acts) -> Acts:
    """The user's acts of this turn that a reply says its item fails."""
    return tuple(act for act in said if Act(about("unmet", act.kind), act.slot, act.value) in acts)
