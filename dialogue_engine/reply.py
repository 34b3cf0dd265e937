"""What a frontend gets back for a turn."""

from dataclasses import dataclass, field

from typing_extensions import TypedDict

from dialogue_core.catalogue import Item
from dialogue_core.notation import JsonAct
from dialogue_core.tasks.fields import FieldValue


class Call(TypedDict):
    """A task that the user has confirmed. Whoever does it must do so once for each `id`."""

    id: str
    domain: str
    task: str
    item: Item
    fields: dict[str, FieldValue]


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
    """The catalogue row under discussion, until another takes its place."""
    options: list[str]
    """A few values that would answer the question asked, and still match something."""
    option_labels: list[str]
    """What to write on their buttons. Each can be sent back as `text`."""
    stuck: bool
    """Whether the user has asked for a person, or several turns have made no progress."""
    items: list[Item] = field(default_factory=list)
    """The rows of a list, best first."""
    ignored: list[str] = field(default_factory=list)
    """The user's own words for each of this turn's wishes that was not applied."""
    domain: str = ""
    """Where the conversation is."""
    call: Call | None = None
    """It stays, with the same id, until a `result` answers it."""


@dataclass(slots=True)
class Belief:
    goals: dict[str, dict[str, float]]
    """A slot's remaining mass means "not stated"."""
    method: dict[str, float]
    requested: dict[str, float]
    conditions: dict[str, float] = field(default_factory=dict)
    """All that is more than one wanted value, by the acts that would state it."""


class HeardGuess(TypedDict):
    acts: list[JsonAct]
    score: float


@dataclass(slots=True)
class Wish:
    kind: str
    """The user's act that states it."""
    slot: str
    values: list[str]
    text: str
    drop: list[JsonAct]
    """The acts that would take it back."""


@dataclass(slots=True)
class Goal:
    conditions: list[Wish] = field(default_factory=list)
    order: Wish | None = None


@dataclass(slots=True)
class Matching:
    constraints: dict[str, str]
    """The slots that have one wanted value."""
    count: int
    items: list[Item]
    """The first few."""
    query: Goal = field(default_factory=Goal)


@dataclass(slots=True, kw_only=True)
class ExplainedReply(Reply):
    belief: Belief
    heard: list[HeardGuess]
    features: list[float]
    action: str
    action_scores: dict[str, float]
    """Q-values for DQN and logits for A2C. Rules give their choice 1."""
    allowed_actions: list[str]
    matches: Matching
