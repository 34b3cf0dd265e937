import json

from tests.programs import find_program
from tests.service.calling import askback


def test_pretraining_makes_a_model_for_any_domain(tmp_path, data):
    askback("pretrain", "--name", "mine", "--data", data, "--scale", "0.01", "--models", tmp_path)
    assert "Henderson" in (tmp_path / "mine" / "1.md").read_text()
    printed = askback(
        "evaluate",
        "--policy",
        "mine@1",
        "--domain",
        "tourist",
        "--env",
        "pydial-1",
        "--models",
        tmp_path,
        "--json",
    )
    assert json.loads(printed)["success"] > 80


def test_fine_tuning_starts_from_the_default_model(tmp_path):
    askback(
        "train", "--name", "tuned", "--domain", "tourist", "--dialogues", 256, "--models", tmp_path
    )
    printed = askback(
        "evaluate", "--policy", "tuned", "--domain", "tourist", "--models", tmp_path, "--json"
    )
    assert json.loads(printed)["success"] > 95


def test_evaluate_shows_dialogues():
    printed = askback("evaluate", "--policy", "handcrafted", "--dialogues", 5, "--show", 2)
    assert printed.count("Final goal") == 2


def test_bench_sets_each_figure_beside_its_baseline():
    for needed in ("wrk", "redis-server"):
        find_program(needed)
    printed = askback(
        "bench", "latency", "sessions", "simulation", "--seconds", 1, "--repeats", 1, "--json"
    )
    rows = {row["work"]: row for row in json.loads(printed)["rows"]}
    assert rows["Median latency for one client, Redis"]["theirs"][0] > 0
    assert 200 < rows["A stored session after 8 turns, mean"]["ours"][0] <= 1400
