import json
import signal
import subprocess
import sys
import time

import msgspec
import pytest

from askback.experiments.grid import run_grid
from askback.experiments.runs import Run
from tests.servers import ASKBACK


def reproduce(out, *arguments):
    return [*ASKBACK, "reproduce", *arguments, "--out", str(out), "--scale", "0.002"]


@pytest.mark.parametrize(
    ("paper", "published"),
    [
        ("deep-q", "(99.38 / 5.84)"),
        ("benchmark", "(97.3 / 11.0)"),
        ("ablation", "| learned | rich | any allowed action |"),
        ("shopping", "| used_cars |"),
    ],
)
def test_a_study_writes_its_tables(tmp_path, data, paper, published):
    subprocess.run(reproduce(tmp_path, paper, "--data", str(data)), check=True, capture_output=True)
    markdown = (tmp_path / f"{paper}.md").read_text()
    assert published in markdown
    assert "stand in" not in markdown
    assert all(run["scores"] for run in json.loads((tmp_path / f"{paper}.json").read_text()))


def test_an_interrupted_grid_resumes_and_says_that_domains_stand_in(tmp_path):
    command = reproduce(tmp_path, "belief-state")
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and len(list(tmp_path.glob("runs/*.json"))) < 3:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("runs/*.json")}
    assert kept
    assert not (tmp_path / "belief-state.md").exists()

    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert "`restaurants` for CamRestaurants" in printed
    assert "(94.8 / 12.9)" in printed
    assert (tmp_path / "belief-state.png").read_bytes().startswith(b"\x89PNG")
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


ON_RAY = """
import pathlib, sys, msgspec
from ray.cluster_utils import Cluster
from askback.experiments.grid import run_grid
from askback.experiments.runs import Run

head = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "include_dashboard": False}
cluster = Cluster(initialize_head=True, head_node_args=head)
runs = msgspec.json.decode(sys.argv[1], type=list[Run])
run_grid("", runs, None, pathlib.Path(sys.argv[2]), cluster.address, lambda *_: None)
cluster.shutdown()
"""


def test_ray_gives_the_same_results_as_local_cores(tmp_path, monkeypatch):
    # Ray's own switches: stay on loopback, and report nothing to its makers.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_worker_niceness", "0")  # Or a busy machine starves its workers.
    # Without this file, Ray asks the cloud providers' metadata addresses where it is running.
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    runs = [Run("dqn-binaux", (("restaurants", "ser-15"),), 50, 200, seed) for seed in (0, 1)]
    subprocess.run(
        [sys.executable, "-c", ON_RAY, msgspec.json.encode(runs), tmp_path / "ray"],
        check=True,
        timeout=180,
    )
    assert len(list((tmp_path / "ray").glob("*.json"))) == 2
    on_ray, local = (
        run_grid("", runs, None, tmp_path / place, None, lambda *_: None)
        for place in ("ray", "local")
    )
    assert [(r.curve, r.scores[0].reward) for r in on_ray] == [
        (r.curve, r.scores[0].reward) for r in local
    ]
