"""A line of the benchmark report."""

from collections.abc import Sequence
from statistics import median

from msgspec import Struct


class Row(Struct):
    work: str
    unit: str
    ours: Sequence[float]
    """One figure for each repeat."""
    baseline: str = ""
    theirs: Sequence[float] = ()
    """Taken in the same repeats, or else a single published figure."""

    def cells(self) -> list[str]:
        ours = f"{_spread(self.ours)} {self.unit}"
        if not self.theirs:
            return [self.work, ours, "", ""]
        theirs = self.theirs if len(self.theirs) > 1 else [self.theirs[0]] * len(self.ours)
        ratios = [a / b for a, b in zip(self.ours, theirs, strict=True)]
        return [self.work, ours, f"{self.baseline}: {_spread(self.theirs)}", _spread(ratios)]


def _spread(numbers: Sequence[float]) -> str:
    """The median, and the range."""
    middle = median(numbers)
    digits = 0 if middle >= 30 else 1 if middle >= 10 else 2
    low, high = (f"{number:,.{digits}f}" for number in (min(numbers), max(numbers)))
    return f"{middle:,.{digits}f}" + (f" ({low} to {high})" if low != high else "")
