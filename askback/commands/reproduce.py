"""`askback reproduce`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from askback.commands.options import DataOption
from dialogue_core.errors import InputError, unknown


def reproduce(
    paper: Annotated[
        str | None,
        Argument(help="belief-state, deep-q, benchmark, ablation or shopping. By default, all."),
    ] = None,
    data: DataOption = None,
    out: Annotated[Path, Option(metavar="DIR", help="Run it again to resume.")] = Path("results"),
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster.")] = None,
    scale: Annotated[float, Option(min=0.0001, help="A share of each run's dialogues.")] = 1.0,
) -> None:
    """Rerun a paper's tables on all cores, and write JSON, Markdown and plots."""
    from askback.experiments import studies
    from askback.progress import progress_bars

    if paper and paper not in studies.STUDIES:
        raise InputError(unknown("paper", paper, studies.STUDIES))
    if data is None:
        print("No --data was given, so the built-in fictional domains stand in.", file=sys.stderr)
    for name in [paper] if paper else studies.STUDIES:
        with progress_bars() as report:
            markdown = studies.reproduce(name, data and data.resolve(), out, scale, ray, report)
        print(markdown)
    print(f"Written to {out}", file=sys.stderr)
