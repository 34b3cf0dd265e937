"""Progress, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TaskID

Report = Callable[[str, int, int], object]
"""Told a stage's name, how much of it is done, and its size."""


@contextmanager
def progress_bars() -> Iterator[Report]:
    """Bars on a terminal. A log gets a line for each tenth."""
    console, tasks, tenths = Console(stderr=True), dict[str, TaskID](), dict[str, int]()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, disable=not console.is_terminal, redirect_stdout=False
    ) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if console.is_terminal:
                if stage not in tasks:
                    tasks[stage] = bars.add_task(stage)
                bars.update(tasks[stage], completed=done, total=total)
            elif tenths.get(stage) != 10 * done // total:
                tenths[stage] = 10 * done // total
                print(f"{stage}: {done} of {total}", file=sys.stderr)

        yield report
