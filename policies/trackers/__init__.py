"""Trackers update a batch of beliefs from a turn's evidence."""

from collections.abc import Callable, Sequence

from dialogue_core.state import SearchState
from policies.common.evidence import Evidence

Tracker = Callable[[Sequence[SearchState], Sequence[Evidence]], None]
