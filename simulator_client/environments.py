"""Named settings of user, noise and reward, so that results can be compared."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from dialogue_core.errors import InputError, unknown
from simulator_client.users.habits import PROFILES, Habits

Probability = Annotated[float, Meta(ge=0, le=1)]
Positive = Annotated[int, Meta(ge=1, le=1000)]

_FITTED = "fitted:"


class Environment(Struct, frozen=True, forbid_unknown_fields=True):
    user: Literal["default", "standard", "unfriendly", "shopper"] = "default"
    # Checked below: msgspec 0.23 crashes on a union of a bounded float and a tuple.
    habits: dict[str, float | list[float]] = {}
    """Overrides of the user's habits: a probability, or [least, most] to draw it from."""
    patience: tuple[Positive, Positive] = (5, 5)
    constraints: Positive = 3
    goals_from_rows: Probability = 0.0
    """The share of goals that copy a row's values, however many rows then match."""
    unchecked_goals: Probability = 0.0
    """The share of goals that need not match anything."""

    lists: Literal["uniform", "set1", "set3", "two-rate", "fitted"] = "uniform"
    confusions: Literal["random", "levenshtein"] = "random"
    error_rate: Probability = 0.0
    missing_rate: Probability = 0.0
    """For `two-rate` lists: how often the truth is in none of the hypotheses."""
    copies: Positive = 1
    """The length of `uniform` lists."""
    calls: str = ""
    """For `fitted` lists: the real calls to fit them to."""
    split: str | None = None

    typed: bool = False
    """Whether the manager is told that the user typed. This does not reach it over HTTP."""

    masks: bool = True
    """Whether a policy trained here has action masks."""
    max_turns: Positive = 30
    deadline: Positive | None = None
    """The turns within which the user must be served, not counting the goodbye."""
    success_reward: float = 20.0
    failure_reward: float = 0.0

    def habit_ranges(self) -> dict[str, Sequence[float]]:
        given = {n: c if isinstance(c, list) else (c, c) for n, c in self.habits.items()}
        return {**PROFILES[self.user], **given}

    def __post_init__(self) -> None:
        for name, chances in self.habit_ranges().items():
            if len(chances) != 2 or not 0 <= chances[0] <= chances[1] <= 1:
                raise InputError(f"the habit {name} must be a probability, or [least, most]")
            if name not in Habits.__struct_fields__:
                raise InputError(unknown("habit", name, Habits.__struct_fields__))
        if self.missing_rate > self.error_rate:
            raise InputError("missing_rate cannot exceed error_rate")
        if self.patience[0] > self.patience[1]:
            raise InputError("patience is [least, most]")
        if self.user == "shopper" and self.lists == "fitted":
            raise InputError("real calls have no budgets or lists to fit a shopper's noise to")
        if self.lists == "fitted" and not self.calls:
            raise InputError("fitted lists need the path of some calls")


_CLEAN = Environment(user="standard", patience=(4, 5), max_turns=25)
_NOISY = replace(_CLEAN, lists="set1", confusions="levenshtein", error_rate=0.15)

_SHOPPING = replace(_NOISY, user="shopper", constraints=4)
# The deep-Q paper's user has a fixed agenda, and its actions have no way to offer an alternative.
_DEEP_Q = Environment(habits={"alternative": 0.0, "change": 0.0}, deadline=10, failure_reward=-10.0)
_DEEP_Q_RATES = {
    "dstc2-low": (0.2902, 0.1669),
    "dstc2-high": (0.3698, 0.2371),
    "dstc3-low": (0.1617, 0.0678),
    "dstc3-high": (0.3122, 0.1943),
}

ENVIRONMENTS = {
    **{f"ser-{rate}": Environment(error_rate=rate / 100) for rate in (0, 15, 30, 45)},
    "dstc2-none": _DEEP_Q,
    "dstc3-none": _DEEP_Q,
    **{
        name: replace(_DEEP_Q, lists="two-rate", error_rate=top_1, missing_rate=top_10)
        for name, (top_1, top_10) in _DEEP_Q_RATES.items()
    },
    "pydial-1": _CLEAN,
    "pydial-2": replace(_CLEAN, masks=False),
    "pydial-3": _NOISY,
    "pydial-4": replace(_NOISY, masks=False),
    "pydial-5": replace(_NOISY, user="unfriendly"),
    "pydial-6": replace(_NOISY, lists="set3", error_rate=0.3),
    "shop-0": replace(_SHOPPING, lists="uniform", error_rate=0.0),
    "shop-15": _SHOPPING,
    "shop-15-flat": replace(_SHOPPING, lists="uniform"),
    "shop-30": replace(_SHOPPING, lists="set3", error_rate=0.3),
}


def find_environment(name: str) -> Environment:
    """A named environment, a TOML file, or `fitted:CALLS` and optionally `#SPLIT`."""
    if name in ENVIRONMENTS:
        return ENVIRONMENTS[name]
    if name.startswith(_FITTED):
        calls, _, split = name.removeprefix(_FITTED).partition("#")
        return replace(_CLEAN, lists="fitted", calls=calls, split=split or None)
    path = Path(name)
    if not path.is_file():
        raise InputError(
            f"there is no such file, and it is an {unknown('environment', name, ENVIRONMENTS)}"
        )
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        base = str(written.pop("base", "ser-0"))
        if base not in ENVIRONMENTS:
            raise InputError(unknown("base", base, ENVIRONMENTS))
        if "calls" in written:
            written["calls"] = str(path.parent / str(written["calls"]))
        return msgspec.convert(msgspec.to_builtins(ENVIRONMENTS[base]) | written, Environment)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
