"""Units and currencies: how they are spelled, and how one converts to another."""

import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

if TYPE_CHECKING:
    from pint import UnitRegistry


class _Words(Struct, forbid_unknown_fields=True):
    """All of `units.toml`."""

    zero: list[str]
    ignored: list[str]
    up_to: list[str]
    over: list[str]
    and_over: list[str]
    to: list[str]
    out_of: list[str]
    remainders: list[str]
    multiples: dict[str, float]
    currencies: dict[str, list[str]]
    measures: dict[str, dict[str, list[str]]]
    counts: dict[str, list[str]]


class Unit(Struct, frozen=True):
    symbol: str
    kind: str
    """Units of one kind convert to each other. Each currency is a kind of its own."""
    pint_name: str = ""

    @property
    def is_currency(self) -> bool:
        return self.symbol in WORDS.currencies


WORDS = msgspec.convert(
    tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")), _Words
)


def _index_spellings() -> dict[str, list[Unit]]:
    units = {
        Unit(symbol, kind, names[0]): names
        for kind, measures in WORDS.measures.items()
        for symbol, names in measures.items()
    }
    units |= {Unit(s, kind=s): names for s, names in (WORDS.currencies | WORDS.counts).items()}
    spellings = defaultdict(list)
    for unit, names in units.items():
        for name in (unit.symbol, *names):
            spellings[name.casefold()].append(unit)
    return dict(spellings)


SPELLINGS = _index_spellings()


@lru_cache(maxsize=1024)
def meanings(written: str) -> list[Unit]:
    """What a unit may mean, likeliest first. An unknown one, such as `beds`, is its own kind."""
    folded = written.casefold()
    return SPELLINGS.get(folded) or [Unit(written, kind=folded.removesuffix("s"))]


def is_known(written: str) -> bool:
    return written.casefold() in SPELLINGS


def convert(number: float, source: str, target: str) -> float | None:
    """A number of `source` units in `target` units. None if they measure different things."""
    pair = _pair(source, target)
    if pair is None:
        return None
    if pair[0].pint_name == pair[1].pint_name:
        return number
    factor, offset = _line(pair[0].pint_name, pair[1].pint_name)
    # Rounded, so that 12 inches are neither more nor less than a foot.
    return float(f"{number * factor + offset:.12g}")


def converts(source: str, target: str) -> bool:
    return _pair(source, target) is not None


def prepare_conversions(unit: str) -> None:
    """Load now what the first conversion to this unit would otherwise wait for."""
    if any(meaning.pint_name for meaning in meanings(unit)):
        _registry()


@lru_cache(maxsize=1024)
def _pair(source: str, target: str) -> tuple[Unit, Unit] | None:
    pairs = ((a, b) for b in _as_target(target) for a in meanings(source) if a.kind == b.kind)
    pair = next(pairs, None)
    if pair is None and "/" in target:
        # A bound on `mg/100g` may leave out what it is per.
        amount, _, per = target.partition("/")
        return _pair(source.removesuffix(f"/{per}"), amount)
    return pair


def _as_target(written: str) -> list[Unit]:
    """A symbol means only itself: a slot in `$` takes no `HK$`, and one in `m` no hours."""
    units = meanings(written)
    return [unit for unit in units if unit.symbol == written] or units


@cache
def _line(source: str, target: str) -> tuple[float, float]:
    """The factor and offset of a conversion, as Pint is too slow to call for every cell."""
    zero, one = (float(_registry().convert(number, source, target)) for number in (0.0, 1.0))
    return one - zero, zero


@cache
def _registry() -> "UnitRegistry[float]":
    # Imported late: Pint takes a quarter of a second to load, and most catalogues never need it.
    from pint import UnitRegistry

    return UnitRegistry()
