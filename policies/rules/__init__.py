"""Handwritten policies, which fit any domain."""

from policies.rules.algorithm_one import AlgorithmOne
from policies.rules.base import Rules
from policies.rules.eager import Eager
from policies.rules.handcrafted import Handcrafted

RULES: dict[str, type[Rules]] = {"handcrafted": Handcrafted, "rules": AlgorithmOne, "eager": Eager}
