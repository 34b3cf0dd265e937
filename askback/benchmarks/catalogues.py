"""What a catalogue's size costs: in a turn with bounds, in memory, and at the start."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import msgspec
import tomli_w
from msgspec.structs import replace

from askback.benchmarks.load import put_under_load
from askback.benchmarks.processes import redis_server, service
from askback.benchmarks.rows import Row
from askback.benchmarks.workload import Body, Workload
from dialogue_core.acts import NAME
from dialogue_core.description import Slot
from dialogue_core.domain_folder import CATALOGUE_FILE, DESCRIPTION_FILE

_SMALL, _LARGE, _HUGE = 100, 100_000, 1_000_000
_SHOPPERS = 4000
_CONNECTIONS = 32


def catalogues(workload: Workload) -> Iterator[Row]:
    scratch, requests = workload.scratch, workload.write("shopping", _shopping_turns(workload))
    with redis_server(scratch) as store:
        url = f"redis://127.0.0.1:{store.port}"
        with (
            service(_priced(workload, _SMALL), url, scratch) as small,
            service(_priced(workload, _LARGE), url, scratch) as large,
        ):
            costs = [
                [
                    put_under_load(s, requests, _CONNECTIONS, workload.seconds).cpu
                    for s in (large, small)
                ]
                for _ in workload.repeats
            ]
        on_large, on_small = zip(*costs, strict=True)
        work = f"A turn with new bounds and an order, on {_LARGE:,} rows"
        yield Row(work, "CPU µs", on_large, f"{_SMALL} rows", on_small)

        rows = round(_HUGE * min(1, workload.seconds / 5) ** 2)
        folder, seconds, megabytes = _priced(workload, rows), [], []
        for _ in workload.repeats:
            with service(folder, url, scratch) as server:
                seconds.append(server.cpu_seconds())
                megabytes.append(server.megabytes())
    yield Row(f"Starting on {rows:,} rows", "CPU s", seconds)
    yield Row("Resident memory then", "MB", megabytes)


def _priced(workload: Workload, rows: int) -> Path:
    """The domain's cells, mixed. Each row has its own name, phone number, price and rating."""
    domain, random, folder = workload.domain, Random(0), workload.scratch / f"priced-{rows}"
    folder.mkdir(exist_ok=True)
    numbers = dict.fromkeys(("cost", "rating"), Slot("filter", "number"))
    description = replace(domain.description, slots=domain.slots | numbers)
    text = tomli_w.dumps(msgspec.to_builtins(description))
    (folder / DESCRIPTION_FILE).write_text(text, encoding="utf-8")
    originals = list(map(domain.catalogue.item, range(domain.catalogue.size)))
    with (folder / CATALOGUE_FILE).open("wb") as file:
        for number in range(rows):
            item = {s: cell for s in domain.slots if (cell := random.choice(originals).get(s))}
            item |= {NAME: f"{item[NAME]} {number}", "phone": f"01632 {number:07}"}
            item |= {
                "cost": f"{random.uniform(5, 300):.2f}",
                "rating": f"{random.uniform(1, 5):.1f}",
            }
            file.write(msgspec.json.encode(item) + b"\n")
    return folder


def _shopping_turns(workload: Workload) -> list[tuple[str, Body]]:
    """Every turn has a budget of its own, so that no search is answered from a cache."""
    random, areas = Random(0), workload.domain.values("area")

    def budget() -> str:
        return f"at-most(cost={random.uniform(60, 300):.2f})"

    def turns() -> list[str]:
        order = random.choice(("lowest(cost)", "highest(rating)"))
        return [
            f"inform(area={random.choice(areas)}) {budget()} {order}",
            f"{budget()} at-least(rating={random.uniform(1, 4):.1f})",
            f"{budget()} highest(cost)",
        ]

    return [
        (f"/sessions/PASS-{number}/turn", {"nbest": [{"acts": acts}]})
        for wave in zip(*(turns() for _ in range(_SHOPPERS)), strict=True)
        for number, acts in enumerate(wave)
    ]
