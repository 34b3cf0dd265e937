"""What a frontend sends for a turn, and its limits."""

from datetime import UTC, datetime
from typing import Annotated, NotRequired

from pydantic import AliasChoices, AwareDatetime, ConfigDict, Field, StrictBool, with_config
from typing_extensions import TypedDict

from dialogue_core.acts import MAX_ACTS
from dialogue_engine.scores import MAX_PROBABILITY

MAX_HYPOTHESES = 32
MAX_TEXT_LENGTH = 1000
MAX_WRITTEN_LENGTH = 4000
_MOST_FACTS = 24

_EARLIEST, _LATEST = datetime(1900, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)

STRICT = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

_Word = Annotated[str, Field(max_length=MAX_WRITTEN_LENGTH)]
_Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
_Name = Annotated[str, Field(min_length=1, max_length=128)]


@with_config(STRICT)
class WrittenAct(TypedDict):
    """A dialogue act as DSTC2 writes it, with `slots`; or with one `slot` and `value`."""

    act: _Word
    slots: NotRequired[Annotated[list[tuple[_Word, _Word]], Field(max_length=MAX_ACTS)]]
    slot: NotRequired[_Word]
    value: NotRequired[_Word]


_Acts = Annotated[
    Annotated[list[WrittenAct], Field(max_length=MAX_ACTS)] | _Word,
    Field(union_mode="left_to_right"),
]


@with_config(STRICT)
class SluGuess(TypedDict):
    """An SLU hypothesis. Its acts are JSON, or short notation such as `inform(food=thai)`."""

    acts: Annotated[_Acts, Field(validation_alias=AliasChoices("acts", "slu-hyp"))]
    score: NotRequired[Annotated[float, Field(ge=0, le=MAX_PROBABILITY, strict=True)] | None]


@with_config(STRICT)
class AsrGuess(TypedDict):
    """A recogniser's hypothesis, with its score as the recogniser gave it, if it gave one."""

    text: Annotated[_Text, Field(validation_alias=AliasChoices("text", "asr-hyp"))]
    score: NotRequired[Annotated[float, Field(ge=-1e9, le=1e9, strict=True)] | None]


_Fact = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)] | StrictBool


@with_config(STRICT)
class TaskResult(TypedDict):
    """The outcome of a reply's `call`."""

    id: _Name
    ok: Annotated[bool, Field(strict=True)]
    facts: NotRequired[Annotated[dict[_Name, _Fact | None], Field(max_length=_MOST_FACTS)] | None]
    message: NotRequired[_Text | None]
    field: NotRequired[_Name | None]
    alternatives: NotRequired[Annotated[list[_Fact], Field(max_length=_MOST_FACTS)] | None]


@with_config(STRICT)
class UserInput(TypedDict, total=False):
    """What the user said: `text`, or `nbest`, `asr` or both. Or else a task's `result`."""

    result: TaskResult | None
    nbest: Annotated[list[SluGuess], Field(max_length=MAX_HYPOTHESES)] | None
    text: _Text | None
    asr: Annotated[list[AsrGuess], Field(max_length=MAX_HYPOTHESES)] | None
    system_acts: Annotated[
        _Acts | None, Field(description="What the system really said last, if not askback's reply.")
    ]
    now: Annotated[
        Annotated[AwareDatetime, Field(gt=_EARLIEST, lt=_LATEST)] | None,
        Field(description='What "tomorrow" counts from. By default, the clock of the server.'),
    ]
    noise: Annotated[
        float,
        Field(ge=0, le=1, strict=True, description="Mishear this share of acts, to try recovery."),
    ]


@with_config(STRICT)
class SessionRequest(TypedDict, total=False):
    """Fixed by the first turn. They may be repeated, but not changed."""

    domain: Annotated[
        Annotated[str, Field(min_length=1, max_length=MAX_TEXT_LENGTH)] | None,
        Field(description="One, or several joined by commas."),
    ]
    policy: _Name | None


@with_config(STRICT)
class TurnRequest(UserInput, SessionRequest, total=False):
    """What the user said: `text`, or `nbest`, `asr` or both."""

    turn: Annotated[
        Annotated[int, Field(ge=1, le=2**31, strict=True)] | None,
        Field(description="The number that this turn should get. It makes a retry safe."),
    ]
