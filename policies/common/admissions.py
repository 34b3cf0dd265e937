"""What every policy owns up to: wishes that it passed over, and those that its item fails."""

from msgspec.structs import replace

from dialogue_core.acts import GOODBYE, PARTS, Act, Acts, about
from dialogue_core.catalogue import Catalogue
from dialogue_core.query import acts_about
from policies.common.action_set import Response
from policies.common.situation import Situation


def own_up(catalogue: Catalogue, situation: Situation, response: Response) -> Response:
    acts, row = response.acts, response.row
    if row >= 0 and not catalogue.contains(situation.matches.rows, row):
        acts += acts_about("unmet", catalogue.unmet(situation.conditions(), row))
    if situation.evidence.passed_over and acts != GOODBYE:
        acts = ignoring(situation.evidence.passed_over) + acts
    return response if acts is response.acts else replace(response, acts=acts)


def ignoring(wishes: Acts) -> Acts:
    return tuple(Act(about("ignore", wish.kind), wish.slot, wish.value) for wish in wishes)


def ignored_in(acts: Acts) -> Acts:
    """The user's acts that a reply says it has passed over."""
    return tuple(
        Act(PARTS[act.kind][1], act.slot, act.value)
        for act in acts
        if act.kind.startswith("ignore")
    )
