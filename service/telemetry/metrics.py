"""Prometheus metrics. Several workers share theirs through files."""

import os
from functools import lru_cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5)


class Metrics:
    def __init__(self) -> None:
        registry = self._registry = CollectorRegistry()
        latency = Histogram(
            "askback_request_seconds", "Time to answer a request", ["route", "status"],
            buckets=_BUCKETS, registry=registry,
        )  # fmt: skip
        turns = Counter(
            "askback_turns", "Turns applied", ["domain", "policy", "action"], registry=registry
        )
        # Finding a label's series costs more than counting in it.
        self.latency = lru_cache(maxsize=256)(latency.labels)
        self.turns = lru_cache(maxsize=1024)(turns.labels)
        self.retries = Counter("askback_retries", "Retries given a stored reply", registry=registry)
        self.conflicts = Counter(
            "askback_conflicts", "Turns redone because another came first", registry=registry
        )
        self.calls = Counter(
            "askback_calls", "Calls posted to a task's URL", ["domain", "task", "outcome"],
            registry=registry,
        )  # fmt: skip
        self.store_errors = Counter("askback_store_errors", "Failed store calls", registry=registry)
        self.rejections = Counter(
            "askback_rejected_files", "Models and domains that failed to load", registry=registry
        )

    def render(self) -> bytes:
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        everyone = CollectorRegistry()
        multiprocess.MultiProcessCollector(everyone)  # type: ignore[no-untyped-call]
        return generate_latest(everyone)
