"""Trackers update a batch of beliefs from a turn's evidence."""

from collections.abc import Callable, Sequence

from dialogue.state import State
from policies.evidence import Evidence

Tracker = Callable[[Sequence[State], Sequence[Evidence]], None]
