"""Performs runs on all cores or on a Ray cluster, keeping each result as it comes."""

import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec

from askback.experiments.fingerprints import code_digest
from askback.experiments.runs import Result, Run, perform, run_key
from askback.progress import Report
from dialogue_core.errors import InputError
from policies.models.folder import write_whole


def run_grid(
    title: str, runs: Sequence[Run], data: Path | None, saved: Path, ray: str | None, report: Report
) -> list[Result]:
    """What the same code left in `saved` is not computed again, so an interrupted grid resumes."""
    saved.mkdir(parents=True, exist_ok=True)
    files = {run: saved / f"{run_key(run, data)}.json" for run in runs}
    # The longest go first, so that no core idles at the end.
    waiting = sorted(
        (run for run in files if not files[run].exists()), key=lambda run: -run.train_dialogues
    )
    done = len(files) - len(waiting)
    report(title, done, len(files))
    if waiting:
        for result in _on_ray(waiting, data, ray) if ray else _on_all_cores(waiting, data):
            write_whole(files[result.run], msgspec.json.encode(result))
            report(title, done := done + 1, len(files))
    return [msgspec.json.decode(file.read_bytes(), type=Result) for file in files.values()]


def _perform_with(code: str, run: Run, data: Path | None) -> Result:
    """The result is filed under the parent's code, so a worker with other code must not make it."""
    if code_digest() != code:
        raise InputError("a worker's copy of askback differs from the one that started the study")
    return perform(run, data)


def _on_all_cores(runs: Sequence[Run], data: Path | None) -> Iterator[Result]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Ctrl-C is the parent's to handle: leaving the block ends the workers.
    deaf = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    with multiprocessing.get_context("spawn").Pool(min(cores or 1, len(runs)), deaf) as pool:
        yield from pool.imap_unordered(partial(_perform_with, code_digest(), data=data), runs)


def _on_ray(runs: Sequence[Run], data: Path | None, address: str) -> Iterator[Result]:
    """Every node needs askback, and `data` at the same path."""
    try:
        import ray
    except ImportError:
        raise InputError('--ray needs the extra: pip install ".[ray]"') from None

    with ray.init(address=address, log_to_driver=False):
        task = ray.remote(_perform_with)
        pending = [task.remote(code_digest(), run, data) for run in runs]
        while pending:
            (finished,), pending = ray.wait(pending)
            yield ray.get(finished)
