"""What simulation, training and the commands cost."""

import csv
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence

import msgspec

from askback.benchmarks.processes import ASKBACK, Server, clean_environment, redis_server, service
from askback.benchmarks.rows import Row
from askback.benchmarks.workload import Workload
from askback.client import Client
from askback.evaluation.simulated import local_partner
from askback.public_data import domain_or_stand_in
from askback.training.job import Plan, run_job
from dialogue_core.domain_folder import CATALOGUE_FILE
from policies.learning.recipes import recipe_for
from policies.models.folder import ModelFolder
from simulator_client.environments import ENVIRONMENTS
from simulator_client.evaluation import evaluate
from simulator_client.simulation import Simulation

_ENVIRONMENT = "ser-15"
# PyDial's figures are published ones, from the same kind of machine.
_PYDIAL_DIALOGUES_A_SECOND = {"CamRestaurants": 39, "Laptops11": 10}
_PYDIAL_TRAINING_SECONDS = {"dqn": 108, "a2c": 156}


def simulation(workload: Workload) -> Iterator[Row]:
    for name, theirs in _PYDIAL_DIALOGUES_A_SECOND.items():
        domain = domain_or_stand_in(workload.data, name)
        arena = Simulation(domain, ENVIRONMENTS[_ENVIRONMENT]), local_partner("handcrafted", domain)
        runs = [evaluate(*arena, 1000 * workload.seconds, seed) for seed in workload.repeats]
        speeds = [run.dialogues_per_cpu_second for run in runs]
        yield Row(f"Simulating {domain.name}", "dialogues a CPU s", speeds, "PyDial", [theirs])


def training(workload: Workload) -> Iterator[Row]:
    scratch = workload.scratch
    with (
        redis_server(scratch) as store,
        service(
            workload.domain_folder(), f"redis://127.0.0.1:{store.port}", scratch, "--training"
        ) as server,
        Client(server.url) as client,
    ):
        _train(workload, "dqn", 0, dialogues=1)  # torch imports more at its first step.
        for algorithm, theirs in _PYDIAL_TRAINING_SECONDS.items():
            alone, success = zip(
                *(_train(workload, algorithm, s) for s in workload.repeats), strict=True
            )
            remote = [
                _train(workload, algorithm, s, client, (server, store))[0] for s in workload.repeats
            ]
            work = f"Training {algorithm.upper()} on BS, 2,000 dialogues"
            yield Row(work, "CPU s", alone, "PyDial", [theirs])
            yield Row("Its success", "%", success)
            yield Row("The same over HTTP: job, service and Redis", "CPU s", remote, "alone", alone)


def _train(
    workload: Workload,
    algorithm: str,
    seed: int,
    client: Client | None = None,
    servers: Sequence[Server] = (),
    dialogues: int = 2000,
) -> tuple[float, float]:
    """The CPU time of the whole job, its test and publication included, and its success."""

    def cpu_seconds() -> float:
        return time.process_time() + sum(server.cpu_seconds() for server in servers)

    plan = Plan(
        "bench",
        recipe_for("bs", algorithm),
        _ENVIRONMENT,
        dialogues,
        seed,
        "askback bench",
        force=True,
    )
    began, users = cpu_seconds(), Simulation(workload.domain, ENVIRONMENTS[_ENVIRONMENT])
    result = run_job(plan, users, ModelFolder(workload.scratch / "models"), lambda *_: None, client)
    return cpu_seconds() - began, result.scores.success


def commands(workload: Workload) -> Iterator[Row]:
    yield Row("`askback --help`", "s", [_time_command("--help") for _ in workload.repeats])
    small, medium, large = (_time_import(workload, rows) for rows in (0, 10_000, 100_000))
    yield Row("`domain import` of a small file", "s", small)
    yield Row("The same, 100,000 rows", "s", large, "10,000 rows", medium)


def _time_import(workload: Workload, rows: int) -> list[float]:
    table, out = workload.scratch / "table.csv", workload.scratch / "imported"
    lines = (workload.domain_folder(rows) / CATALOGUE_FILE).read_bytes()
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, workload.domain.slots)
        writer.writeheader()
        writer.writerows(msgspec.json.Decoder().decode_lines(lines))
    times = []
    for _ in workload.repeats:
        times.append(_time_command("domain", "import", str(table), "--out", str(out)))
        shutil.rmtree(out)
    return times


def _time_command(*arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run([*ASKBACK, *arguments], check=True, capture_output=True, env=clean_environment())
    return time.perf_counter() - began
