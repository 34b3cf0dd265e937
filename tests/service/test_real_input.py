"""The commands, a service and Redis, on the real Cambridge restaurants and real calls."""

import json

import pytest

from askback.public_data import DOMAIN_FILES, DSTC2_CALLS, find_file
from tests.servers import Service
from tests.service.calling import askback, metric


@pytest.fixture(scope="module")
def service(tmp_path_factory, data, redis_server):
    folder = tmp_path_factory.mktemp("cambridge")
    files = [find_file(data, name) for name in DOMAIN_FILES["CamRestaurants"]]
    askback("domain", "import", *files, "--out", folder / "cambridge")
    settings = {"domain": folder / "cambridge", "store": redis_server.url, "training": True}
    with Service(folder, **settings) as service:
        yield service


@pytest.mark.parametrize("algorithm", ["a2c", "dqn"])
def test_4000_dialogues_over_http_teach_a_policy_that_succeeds(service, algorithm):
    setting = ("--env", "ser-15", "--url", service.url)
    recipe = ("--algorithm", algorithm, "--features", "bs", "--dialogues", 4000)
    askback("train", "--name", algorithm, *recipe, *setting, "--models", service.models)
    test = ("--policy", algorithm, "--dialogues", 1000, "--seed", 1, "--json")
    scores = json.loads(askback("evaluate", *test, *setting))
    assert scores["success"] >= 90
    assert metric(service.http, "turns_total", policy=f"{algorithm}@1") > 3000


def test_replaying_the_development_calls_gives_the_focus_baselines_figures(service, data):
    calls = find_file(data, DSTC2_CALLS)
    options = ("--split", "dev", "--policy", "rules", "--url", service.url, "--json")
    scores = json.loads(askback("replay", calls, *options))
    assert scores["calls"] == 506
    assert metric(service.http, "turns_total", policy="rules") == scores["turns"]
    expected = {"accuracy": 0.613, "l2": 0.627, "cases": 3836}
    assert scores["joint_goal"] == pytest.approx(expected, abs=0.003)
