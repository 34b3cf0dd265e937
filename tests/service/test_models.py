"""Models change under running replicas."""

import msgspec
import psutil
import pytest
from torch import nn

from dialogue_torch.torchscript import compile_networks, to_archive
from policies.models.folder import ModelFolder
from policies.models.manifest import MANIFEST_FILE
from tests.service.calling import (
    NORTH,
    THAI,
    askback,
    assert_refused,
    events,
    metric,
    post,
    read,
    say,
    saying,
)
from tests.service.crowd import Crowd
from tests.service.model_files import release, untrained

TRAINEE = untrained()
GOOD, OTHER = TRAINEE.archive(), untrained(seed=1).archive()


@pytest.fixture(scope="module")
def replicas(start_replicas):
    return start_replicas(domain="restaurants,tourist")


@pytest.fixture
def http(replicas):
    return replicas[0].http


@pytest.fixture
def folder(replicas):
    return ModelFolder(replicas[0].models)


@pytest.fixture
def name(session):
    return f"model-{session}"


def served(replicas, name, domain="restaurants"):
    """What new sessions get, on any replica."""
    wishes = {"policy": name, "domain": domain}
    return {replica.http.post("/sessions", json=wishes).json()["policy"] for replica in replicas}


def listed(http, name):
    return next(model for model in http.get("/models").json() if model["name"] == name)


def test_promote_and_rollback_reach_every_replica_and_spare_conversations(
    replicas, http, folder, name
):
    release(folder, name, GOOD)
    folder.publish(name, OTHER, "")
    assert served(replicas, name) == {f"{name}@1"}
    assert served(replicas, f"{name}@2") == {f"{name}@2"}
    say(http, name + "-old", THAI, policy=name)

    askback("models", "promote", f"{name}@2", "--models", folder.path)
    assert served(replicas, name) == {f"{name}@2"}
    assert f"* {name}@2" in askback("models", "list", "--models", folder.path)
    assert say(replicas[1].http, name + "-old", NORTH, policy=name)["policy"] == f"{name}@1"
    say(http, name + "-new", THAI, policy=name)

    askback("models", "rollback", name, "--models", folder.path)
    assert served(replicas, name) == {f"{name}@1"}
    assert say(replicas[1].http, name + "-new", NORTH)["policy"] == f"{name}@2"


def test_a_session_whose_file_is_gone_moves_on_with_its_goal(http, folder, name, session):
    first = release(folder, name, GOOD)
    say(http, session, THAI, policy=name)
    second = release(folder, name, OTHER)
    first.path.write_bytes(untrained(seed=2).archive())
    assert say(http, session, NORTH)["policy"] == second.label
    first.path.unlink()
    second.path.unlink()
    assert say(http, session, "hello", policy=name)["policy"].startswith("default@")
    assert read(http, session)["belief"]["goals"].keys() == {"food", "area"}


def test_100_swaps_fail_no_turn_and_leave_memory_flat(replicas, folder, name):
    def swap(times):
        for _ in range(times):
            model = release(folder, name, GOOD)
            assert served(replicas, name) == {model.label}
        return psutil.Process(replicas[0].process.pid).memory_info().rss

    swap(1)
    with Crowd([replica.url for replica in replicas], name, retries=0) as crowd:
        swap(20)
        crowd.talk()
    versions = [{reply.policy for _, reply in turns} for turns in crowd.histories.values()]
    assert {len(used) for used in versions} == {1}
    assert len(set().union(*versions)) > 1
    before = swap(20)
    assert swap(100) - before < 30 * len(GOOD)  # A leak would keep 100 sets of weights.


class Picky(nn.Module):
    def forward(self, features):
        assert features.size(1) == 1, "only one feature will do"
        return features


def repackaged(networks=TRAINEE.model.networks, **changes):
    manifest = msgspec.to_builtins(TRAINEE.model.manifest) | changes
    return to_archive(networks, {MANIFEST_FILE: msgspec.json.encode(manifest)})


BAD_FILES = {
    "truncated": lambda: GOOD[: len(GOOD) // 2],
    "not a TorchScript archive": lambda: b"<html>",
    "fails its checksum": lambda: GOOD[:50_000] + b"rot" + GOOD[50_003:],
    "manifest is unreadable": lambda: to_archive(TRAINEE.model.networks, {MANIFEST_FILE: b"{}}"}),
    "wrote it in format 99": lambda: repackaged(format=99),
    "unknown feature set 'dipp'": lambda: repackaged(features="dipp"),
    "does not fit restaurants": lambda: repackaged(features="binlin"),
    "only one feature will do": lambda: repackaged(compile_networks({"actor": Picky()})),
}


@pytest.mark.parametrize("reason", BAD_FILES)
def test_a_bad_file_is_rejected_while_the_old_model_serves(replicas, http, folder, name, reason):
    good = release(folder, name, GOOD)
    rejections = metric(http, "rejected_files_total")
    bad = release(folder, name, BAD_FILES[reason]())
    assert served(replicas, name) == served(replicas, name) == {good.label}
    assert metric(http, "rejected_files_total") == rejections + 1
    assert reason in events(replicas[0], "a model is rejected")[-1]["cause"]
    assert reason in listed(http, name)["rejected"]["restaurants"]
    assert_refused(post(http, name, saying(THAI, policy=bad.label)), 422, reason)


def test_damage_to_served_files_is_logged_and_outlived(replicas, http, folder, name):
    first, second = release(folder, name, GOOD), release(folder, name, OTHER)
    assert served(replicas, name) == {second.label}
    second.path.write_bytes(b"")
    (second.path.parent / "promoted.json").write_text("{")
    assert served(replicas, name) == {second.label}
    second.path.unlink()
    assert served(replicas, name) == served(replicas, name) == {first.label}
    causes = [line["cause"] for line in events(replicas[0], "a model is rejected")[-3:]]
    for cause, word in zip(causes, ("unreadable", "truncated", "gone"), strict=True):
        assert word in cause
    assert listed(http, name)["serving"]["tourist"] == first.label


def test_a_model_for_one_served_domain_is_no_fault_in_another(replicas, http, folder, name):
    http.get("/models")
    rejections = metric(http, "rejected_files_total")
    model = release(folder, name, untrained("bs", "tourist").archive())
    assert listed(http, name)["serving"] == {"tourist": model.label}
    assert_refused(post(http, name, saying(THAI, policy=name)), 422, "trained on tourist")
    assert metric(http, "rejected_files_total") == rejections


def test_many_names_do_not_push_each_other_out_of_memory(http, folder, name):
    for n in range(15):
        release(folder, f"{name}-{n}", GOOD)
        release(folder, f"{name}-{n}", b"broken")
    http.get("/models")
    rejections = metric(http, "rejected_files_total")
    http.get("/models")
    assert metric(http, "rejected_files_total") == rejections  # So no file was read again.


def test_the_commands_never_put_a_broken_file_into_service(tmp_path):
    folder = ModelFolder(tmp_path)
    release(folder, "mine", b"broken")
    release(folder, "mine", GOOD)
    for command in (("promote", "mine@1"), ("rollback", "mine")):
        assert "truncated" in askback("models", *command, "--models", tmp_path, fails=True)
    assert folder.history("mine") == [1, 2]
