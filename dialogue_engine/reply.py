"""What a frontend gets back for a turn."""

from dataclasses import dataclass

from typing_extensions import TypedDict

from dialogue_core.catalogue import Item
from dialogue_core.notation import JsonAct


@dataclass(slots=True)
class Reply:
    session: str
    turn: int
    """From 1, so a 1 shows that the session has started afresh. The greeting is turn 0."""
    acts: list[JsonAct]
    text: str
    done: bool
    """Whether the system said goodbye. Later turns are still served."""
    policy: str
    item: Item | None
    """The catalogue row on offer."""
    options: list[str]
    """A few values that would answer the question asked, and still match something."""
    option_labels: list[str]
    """What to write on their buttons. Each can be sent back as `text`."""
    stuck: bool
    """Whether several turns have gone by without progress."""


@dataclass(slots=True)
class Belief:
    goals: dict[str, dict[str, float]]
    """A slot's remaining mass means "not stated"."""
    method: dict[str, float]
    requested: dict[str, float]


class HeardGuess(TypedDict):
    acts: list[JsonAct]
    score: float


@dataclass(slots=True)
class Matching:
    constraints: dict[str, str]
    count: int
    items: list[Item]
    """The first few."""


@dataclass(slots=True)
class ExplainedReply(Reply):
    belief: Belief
    heard: list[HeardGuess]
    features: list[float]
    action: str
    action_scores: dict[str, float]
    """Q-values for DQN and logits for A2C. Rules give their choice 1."""
    allowed_actions: list[str]
    matches: Matching
