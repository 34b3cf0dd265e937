"""What every study has."""

from collections.abc import Callable

from msgspec import Struct

from askback.experiments.runs import Run, Setting
from askback.experiments.tables import Results

Panel = dict[str, tuple[str, Setting]]
"""The learning curves of one plot: for each label, a system and where it was trained."""


class Study(Struct, frozen=True):
    title: str
    legend: str
    """How to read its tables."""
    runs: Callable[[bool], list[Run]]
    """Told whether the real data is there."""
    tables: Callable[[Results], list[str]]
    panels: dict[str, Panel] = {}
