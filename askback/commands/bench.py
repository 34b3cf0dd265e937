"""`askback bench`."""

import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from askback.commands.options import DataOption, JsonOption
from dialogue_core.errors import InputError, unknown


def bench(
    parts: Annotated[
        list[str] | None,
        Argument(
            help="throughput, latency, sessions, footprint, catalogues, simulation, training "
            "or commands. By default, all."
        ),
    ] = None,
    data: DataOption = None,
    seconds: Annotated[int, Option(min=1, help="The length of each load.")] = 5,
    repeats: Annotated[int, Option(min=1)] = 3,
    json: JsonOption = False,
) -> None:
    """Measure speed, each figure beside its baseline. Serving needs wrk and redis-server."""
    import msgspec

    from askback.benchmarks import catalogues, offline, serving
    from askback.benchmarks.rows import Row
    from askback.benchmarks.workload import Workload

    benchmarks = {
        benchmark.__name__: benchmark
        for benchmark in (
            *(serving.throughput, serving.latency, serving.sessions, serving.footprint),
            *(catalogues.catalogues, offline.simulation, offline.training, offline.commands),
        )
    }
    for part in parts or ():
        if part not in benchmarks:
            raise InputError(unknown("part", part, benchmarks))
    if data is None:
        print("No --data was given, so domains and N-best lists are invented.", file=sys.stderr)

    rows: list[Row] = []
    complete = True
    with tempfile.TemporaryDirectory(prefix="askback-bench-") as scratch:
        workload = Workload(data, Path(scratch), seconds, repeats)
        for part in parts or benchmarks:
            print(f"Measuring {part}", file=sys.stderr)
            try:
                rows += benchmarks[part](workload)
            except InputError as error:
                complete = False
                print(f"askback: {error}", file=sys.stderr)
    if json:
        print(msgspec.json.encode({"rows": rows}).decode())
    else:
        header = [["Work", "Median (range)", "Baseline", "Ratio"], ["---"] * 4]
        for cells in (*header, *(row.cells() for row in rows)):
            print(f"| {' | '.join(cells)} |")
    if not complete:
        raise typer.Exit(1)
