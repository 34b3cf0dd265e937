"""Learners, and the networks and experience that they work with."""

from policies.learning.a2c import A2C
from policies.learning.dqn import DQN
from policies.learning.learner import Learner

LEARNERS: dict[str, type[Learner]] = {"a2c": A2C, "dqn": DQN}
