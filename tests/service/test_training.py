"""The training job, alone and against a service."""

import os
import signal
import subprocess

import pytest
import torch

from askback import Client
from askback.commands.connection import connect
from askback.training.job import Plan, run_job
from dialogue_core.errors import InputError
from policies.learning.recipes import recipe_for
from policies.models.folder import ModelFolder
from policies.models.policy import load_model
from tests.servers import ASKBACK, Service, wait_for
from tests.service.calling import THAI, assert_refused, post, say, saying
from tests.service.model_files import release, simulation, untrained


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("training"), training=True) as service:
        yield service


def train(folder, name, features="dip", algorithm=None, dialogues=64, url=None, force=False):
    plan = Plan(name, recipe_for(features, algorithm), "ser-15", dialogues, 0, "", force=force)
    with connect(url) as client:
        return run_job(plan, simulation(), ModelFolder(folder), lambda *_: None, client)


@pytest.mark.parametrize(
    ("features", "algorithm"), [("bs", "a2c"), ("dip", "dqn"), ("rich", "a2c")]
)
def test_http_changes_nothing_that_is_learned(service, tmp_path, session, features, algorithm):
    here = train(tmp_path, features, features, algorithm, 200)
    there = train(service.models, features, features, algorithm, 200, service.url)
    ours, theirs = (load_model(job.model).networks.state_dict() for job in (here, there))
    torch.testing.assert_close(theirs, ours, rtol=0, atol=0)
    assert say(service.http, session, THAI, policy=features)["policy"] == there.model.label
    assert not list(service.models.glob("*/candidate-*"))


def test_a_worse_model_is_published_but_not_promoted_unless_forced(tmp_path):
    folder = ModelFolder(tmp_path)
    release(folder, "mine", untrained().archive())
    assert train(tmp_path, "mine", dialogues=1000).held_back == ""
    assert "mine@2 has the higher reward" in train(tmp_path, "mine", dialogues=1).held_back
    assert (folder.versions("mine"), folder.promoted("mine")) == ([1, 2, 3], 2)
    train(tmp_path, "mine", dialogues=1, force=True)
    assert folder.promoted("mine") == 4


def test_a_model_for_one_domain_does_not_displace_one_for_any(tmp_path):
    folder = ModelFolder(tmp_path)
    shipped = folder.promoted("default")
    assert "fits any domain" in train(tmp_path, "default", "bs").held_back
    assert folder.promoted("default") == shipped


def test_a_service_that_cannot_train_says_why(service, service_url, tmp_path):
    with pytest.raises(InputError, match="--training"):
        train(tmp_path, "lost", url=service_url)
    with pytest.raises(InputError, match="the same --models"):
        train(tmp_path, "lost", url=service.url)
    assert not list(tmp_path.glob("lost/*"))


def test_candidates_and_training_sessions_are_out_of_other_clients_reach(service, session):
    exploration = {"epsilon": 1, "sample": False, "seed": 0}
    with ModelFolder(service.models).candidates("secret") as share, Client(service.url) as client:
        turn = saying(THAI, policy=share(untrained().archive()))
        assert_refused(post(service.http, session, turn), 422, "only training sessions")
        answer = client.training_turns(
            {"turns": [turn | {"session": session}], "exploration": exploration}
        )
    assert 0 < answer["decisions"][0]["likelihood"] < 1
    assert_refused(service.http.get(f"/sessions/{session}"), 404)


def interrupt(service, name, how):
    command = [*ASKBACK, "train", "--name", name, "--features", "dip", "--dialogues", "100000"]
    command += ["--models", service.models, "--url", service.url]
    home = service.models / name
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as job:
        try:
            wait_for(lambda: list(home.glob("candidate-*")) or job.poll() is not None)
            assert job.poll() is None
            job.send_signal(how)
            assert job.wait(60) != 0
        finally:
            job.kill()
    return home


def test_an_interrupted_job_leaves_nothing(service):
    assert not list(interrupt(service, "stopped", signal.SIGTERM).iterdir())


def test_what_a_killed_job_leaves_is_never_served_and_is_pruned_later(service, session):
    home = interrupt(service, "killed", signal.SIGKILL)
    assert "killed" not in ModelFolder(service.models).names()
    assert_refused(post(service.http, session, saying(THAI, policy="killed")), 422)
    (home / ".half-written.tmp").touch()
    (home / "candidate-older-0.pt").touch()
    for path in home.iterdir():
        os.utime(path, (0, 0))
    (home / "candidate-running-0.pt").touch()
    train(service.models, "next")
    assert [path.name for path in home.iterdir()] == ["candidate-running-0.pt"]
