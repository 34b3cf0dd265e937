from random import Random

import numpy as np
import pytest
import torch

from askback.public_data import real_domain
from dialogue_core.act_reader import ActReader
from dialogue_core.acts import Heard
from dialogue_core.domain_folder import load_domain
from dialogue_core.notation import to_short
from dialogue_core.state import SearchState
from dialogue_core.truth import is_true
from policies.common.decisions import Decisions, observe
from policies.learning.networks import SharedSlots
from policies.learning.recipes import RECIPES
from policies.manager import Stage
from policies.registry import ACTION_SETS, FEATURE_SETS
from policies.trackers.focus import track_as_dstc
from simulator_client.invented import invent_domain, invent_environment
from simulator_client.simulation import Simulation
from tests.talking import CAFES


def features_of(name, domain):
    actions = ACTION_SETS[RECIPES[name].actions](domain)
    return FEATURE_SETS[name](actions, {s: list(domain.values(s)) for s in domain.informable})


def situation_after(features, guesses):
    heard = Heard(ActReader(features.domain).nbest(guesses.items()))
    return Stage(track_as_dstc, features.actions).listen([SearchState()], [heard])[0]


@pytest.fixture(params=["restaurants", "CamRestaurants"])
def restaurants(request):
    if request.param == "restaurants":
        return load_domain()
    return real_domain(request.getfixturevalue("data"), request.param)


def test_sizes_are_the_papers(restaurants):
    built = {name: features_of(name, restaurants) for name in RECIPES}
    sizes = {name: built[name].size for name in ("bs", "binlin", "binaux", "nbest")}
    assert sizes == {"bs": 268, "binlin": 4, "binaux": 13, "nbest": 254}
    assert sum(built["dip"].layout.widths) == 57
    assert (len(built["bs"].actions.names), len(built["nbest"].actions.names)) == (15, 51)


def test_sizes_on_other_public_domains(data):
    assert features_of("bs", real_domain(data, "SFRestaurants")).size == 636
    assert features_of("bs", real_domain(data, "Laptops11")).size == 257
    dstc2 = features_of("nbest", real_domain(data, "DSTC2"))
    assert (dstc2.size, len(dstc2.actions.names)) == (254, 51)


def test_binary_features_mark_slots_whose_top_entry_is_a_value():
    features = features_of("binaux", CAFES)
    guesses = {"inform(food=cake) request(phone)": 0.6, "inform(area=north)": 0.4}
    row = features.encode(situation_after(features, guesses))
    assert row == [0, 0, 1, 0, 0, 0, 0, 0, 1]


def test_the_belief_vector_holds_the_probabilities_and_the_match_summary():
    features = features_of("bs", CAFES)
    row = features.encode(situation_after(features, {"inform(area=south)": 0.75}))
    assert row[6:11] == [0, 0.75, 0, 0.25, 0]  # After the four names, "not stated" and dontcare.
    assert row[-25:] == [0, 0, 1, 0, 1] * 5


def test_a_composite_canthelp_leads_with_its_slot_and_is_true():
    features = features_of("nbest", CAFES)
    actions = features.actions
    said = "inform(area=north) inform(food=pies) inform(price=low)"
    situation, index = situation_after(features, {said: 1.0}), actions.index["canthelp(food)"]
    assert actions.mask(situation)[index]
    assert to_short(actions.moves[index](situation).acts) == "canthelp(food=pies, area=north)"
    assert not actions.mask(situation_after(features, {"inform(food=pies)": 1.0}))[index]


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize("seed", range(8))
def test_any_allowed_action_says_only_true_things(name, seed):
    random = Random(seed)
    features = features_of(name, invent_domain(random))
    simulation = Simulation(features.domain, invent_environment(random))
    stage = Stage(track_as_dstc, features.actions)
    for number in range(15):
        episode, state = simulation.start(seed, number), SearchState()
        while not episode.outcome:
            situations = stage.listen([state], [episode.exchanges[-1].heard])
            numbers, masks = observe(features, situations, masked=number % 2)
            assert numbers.shape == (1, features.size)
            assert np.isfinite(numbers).all()
            (acts,) = stage.speak(situations, Decisions([random.choice(np.flatnonzero(masks[0]))]))
            assert is_true(features.domain.catalogue, acts), to_short(acts)
            episode.answer(acts)


def test_a_shared_network_treats_slots_alike_and_ignores_padding():
    torch.manual_seed(0)
    network = SharedSlots((2, 3), (8, 8), (1, 2))
    general, first, second = torch.rand(1, 2), torch.rand(1, 3), torch.rand(1, 3)
    scores = network(torch.cat([general, first, second], 1))
    swapped = network(torch.cat([general, second, first, torch.zeros(1, 3)], 1))
    torch.testing.assert_close(swapped[:, [0, 3, 4, 1, 2]], scores)
