"""The bodies of requests and responses, beyond those of a turn itself."""

from dataclasses import dataclass
from typing import Annotated, Any, Required

from pydantic import Field, with_config
from typing_extensions import TypedDict

from dialogue_core.description import FieldType, Role, SlotType
from dialogue_engine.reply import Belief, ExplainedReply, Reply
from dialogue_engine.request import STRICT, TurnRequest
from service.http.problems import Problem
from service.http.session_ids import MAX_ID_LENGTH, SessionId

MAX_BATCH_TURNS = 1024

Key = Annotated[str, Field(min_length=1, max_length=MAX_ID_LENGTH)]


@with_config(STRICT)
class BatchTurn(TurnRequest, total=False):
    session: Required[SessionId]
    idempotency_key: Key | None


@with_config(STRICT)
class BatchRequest(TypedDict):
    """Turns of one session are applied in order."""

    turns: Annotated[list[BatchTurn], Field(max_length=MAX_BATCH_TURNS)]


@with_config(STRICT)
class ExplorationRequest(TypedDict):
    epsilon: Annotated[float, Field(ge=0, le=1)]
    sample: bool
    seed: Annotated[int, Field(ge=0, lt=2**63)]


@with_config(STRICT)
class TrainingRequest(BatchRequest):
    exploration: ExplorationRequest


@dataclass
class Failure:
    error: Problem


@dataclass
class BatchReply:
    results: list[ExplainedReply | Reply | Failure]
    """In the order of the request."""


@dataclass
class SessionView:
    session: str
    turn: int
    domain: str
    policy: str
    belief: Belief
    reply: Reply
    """The latest."""


@dataclass
class SlotView:
    role: Role
    label: str
    values: int
    examples: list[str]
    type: SlotType
    unit: str


@dataclass
class TaskView:
    label: str
    fields: dict[str, FieldType]
    has_url: bool
    """Whether askback makes the call itself. Otherwise the frontend's server must."""


@dataclass
class DomainView:
    name: str
    noun: str
    about: str
    revision: str
    items: int
    slots: dict[str, SlotView]
    tasks: dict[str, TaskView]


@dataclass
class DomainExport:
    description: dict[str, Any]
    items: list[dict[str, str | list[str]]]


@dataclass
class ModelView:
    name: str
    versions: list[int]
    promoted: int | None
    serving: dict[str, str]
    """For each domain that it fits, what a new session gets."""
    rejected: dict[str, str]
    """For each domain where the promoted version does not work, why."""


class SessionAddress(TypedDict):
    id: SessionId
