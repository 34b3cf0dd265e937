"""Every hyperparameter of a training run, and the two papers' choices of them."""

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.errors import InputError, unknown


class Recipe(Struct, frozen=True, kw_only=True):
    algorithm: str
    features: str
    actions: str = "summary"
    tracker: str = "focus-pydial"
    hidden: tuple[int, int]
    initial_spread: float | None = 0.01
    """The standard deviation of the first weights. None leaves torch's default."""

    round_size: int = 32
    """How many dialogues are played with the same weights."""
    updates: int = 64
    """Gradient steps after each round."""
    batch_size: int = 64
    pool_size: int = 6000
    """How many turns the replay pool holds."""
    learning_rate: float = 0.001
    final_learning_rate: float = 0.0002
    weight_decay: float = 0.0
    discount: float = 0.99

    first_epsilon: float = 0.5
    last_epsilon: float = 0.0
    exploring_share: float = 1.0
    """The share of the run over which epsilon falls. It is zero after that."""

    tolls: dict[str, float] = {}
    """What some actions cost beyond their turn, on the scale where success is 1."""
    trace_decay: float = 0.3
    """The λ of the returns. At 0 a target looks one turn ahead."""
    entropy_bonus: float = 0.02
    """A2C only."""
    target_period: int = 32
    """DQN only: the updates between copies to the target network."""

    def epsilon(self, progress: float) -> float:
        if progress >= self.exploring_share:
            return 0.0
        fall = (self.first_epsilon - self.last_epsilon) * progress / self.exploring_share
        return self.first_epsilon - fall

    def rate(self, progress: float) -> float:
        return self.learning_rate + (self.final_learning_rate - self.learning_rate) * progress


_BINARY = Recipe(algorithm="a2c", features="binlin", hidden=(250, 75), pool_size=1000)

RECIPES = {
    # The belief-state paper, section 3.
    "bs": Recipe(algorithm="a2c", features="bs", hidden=(130, 50)),
    "dip": Recipe(
        algorithm="a2c", features="dip", hidden=(200, 150), batch_size=70, pool_size=1000
    ),
    "binlin": _BINARY,
    "binaux": replace(_BINARY, features="binaux"),
    # The deep-Q paper, section III.E.
    "nbest": Recipe(
        algorithm="dqn",
        features="nbest",
        actions="composite",
        tracker="focus",
        hidden=(100, 100),
        initial_spread=None,
        pool_size=150_000,
        batch_size=256,
        updates=20,
        target_period=50,
        final_learning_rate=0.00003,
        weight_decay=0.5,
        discount=0.95,
        first_epsilon=1.0,
        last_epsilon=0.1,
        exploring_share=0.5,
    ),
    # For fine-tuning the default model.
    "rich": Recipe(
        algorithm="dqn",
        features="rich",
        actions="rich",
        tracker="learned",
        hidden=(64, 64),
        initial_spread=None,
        round_size=128,
        updates=6,
        batch_size=512,
        pool_size=100_000,
        learning_rate=0.0001,
        final_learning_rate=0.00001,
        first_epsilon=0.05,
        trace_decay=0.5,
        target_period=24,
        # Simulated users never tire of hearing an item described again. Real ones do.
        tolls={"restate": 0.008, "restate_probing": 0.008},
    ),
}


def recipe_for(features: str, algorithm: str | None = None) -> Recipe:
    if features not in RECIPES:
        raise InputError(unknown("feature set", features, RECIPES))
    return replace(RECIPES[features], algorithm=algorithm or RECIPES[features].algorithm)
