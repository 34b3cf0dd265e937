"""Small untrained models."""

from askback.training.rounds import Trainee
from dialogue_core.domain_folder import load_domain
from policies.learning.recipes import recipe_for
from simulator_client.environments import find_environment
from simulator_client.simulation import Simulation


def simulation(domain="restaurants"):
    return Simulation(load_domain(domain), find_environment("ser-15"))


def untrained(features="dip", domain="restaurants", seed=0):
    return Trainee(recipe_for(features), simulation(domain), seed)


def release(folder, name, archive):
    model = folder.publish(name, archive, "")
    folder.promote(model)
    return model
