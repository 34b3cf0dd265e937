"""Finished episodes, kept for replay."""

import numpy as np

from policies.learning.steps import Steps, join


class Pool:
    """The newest whole episodes that fit in `capacity` turns."""

    def __init__(self, capacity: int, seed: int) -> None:
        self._capacity = capacity
        self._steps: Steps | None = None
        self._random = np.random.default_rng(seed)

    def add(self, steps: Steps) -> None:
        steps = join([self._steps, steps]) if self._steps else steps
        starts = np.flatnonzero(np.roll(steps.last, 1))
        oldest = min(int(np.searchsorted(starts, len(steps) - self._capacity)), len(starts) - 1)
        self._steps = steps[starts[oldest] :]

    def sample(self, size: int, count: int) -> list[Steps]:
        """`count` batches of whole episodes, each of about `size` turns."""
        if not self._steps:
            return []
        ends = np.flatnonzero(self._steps.last) + 1
        lengths = np.diff(ends, prepend=0)
        per_batch = max(1, round(size / lengths.mean()))
        # Shuffled passes over the pool, so that no episode is used twice before all are used once.
        passes = -(-count * per_batch // len(ends))
        chosen = np.concatenate([self._random.permutation(len(ends)) for _ in range(passes)])
        chosen = chosen[: count * per_batch]
        stops = lengths[chosen].cumsum()
        rows = np.arange(stops[-1]) + np.repeat(ends[chosen] - stops, lengths[chosen])
        return [
            self._steps[batch] for batch in np.split(rows, stops[per_batch - 1 : -1 : per_batch])
        ]
