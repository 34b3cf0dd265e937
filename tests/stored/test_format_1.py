"""What release 0.1.0 stored opens, and carries on."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from askback import Assistant
from dialogue_core.domain_folder import load_domain
from policies.models.folder import ModelFolder
from policies.models.policy import load_policy
from service.turns.codec import FORMAT
from tests.servers import RedisServer, Service
from tests.service.calling import askback, post, read, say
from tests.talking import score

STORED = Path(__file__).parent / "format-1"
SESSIONS = json.loads((STORED / "sessions.json").read_bytes())
PROBE, MODELS = json.loads((STORED / "models.json").read_bytes()).values()


@pytest.fixture(scope="module")
def inns():
    return load_domain(STORED / "inns")


def stored_values(path):
    with closing(sqlite3.connect(path)) as database:
        return dict(database.execute("SELECT id, value FROM sessions"))


@pytest.fixture(scope="module", params=["sqlite", "redis"])
def http(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    shutil.copytree(STORED, folder, dirs_exist_ok=True)
    with RedisServer(folder) as redis:
        for name, value in stored_values(folder / "sessions.db").items():
            redis.call("SET", f"askback:session:{name}", value)
        settings = {"store": redis.url} if request.param == "redis" else {}
        with Service(folder, domain=folder / "inns", **settings) as service:
            yield service.http


@pytest.mark.parametrize("name", SESSIONS)
def test_a_session_reads_as_it_did_and_still_knows_a_retry(http, name):
    request, before = SESSIONS[name].values()
    now = read(http, name)
    for field, value in before.items():  # A later release may add fields.
        is_nested = isinstance(value, dict)
        assert value.items() <= now[field].items() if is_nested else value == now[field]
    if request:
        assert post(http, name, request, key=f"key-{request['turn']}").json() == now["reply"]


def test_sessions_go_on_where_they_were(http):
    reply = say(http, "offered", "request(phone)", turn=4)
    assert (reply["policy"], reply["item"]["name"]) == ("default@1", "Copper Yard")
    another = say(http, "offered", "reqalts()")["item"]
    assert (another["area"], another["parking"]) == ("hills", "yes")
    assert another["name"] not in ("Alder Lodge", "Copper Yard")

    assert say(http, "namesake", "request(phone)")["item"]["phone"] == "01632 960220"
    assert say(http, "excluding", "reqalts()")["item"]["area"] != "station"
    assert say(http, "doubtful", "inform(parking=yes)")["policy"] == "rich@1"
    paper = say(http, "paper", "inform(parking=yes)", explain=True)
    assert paper["matches"]["constraints"] == {"area": "station", "stars": "3", "parking": "yes"}
    assert say(http, next(iter(SESSIONS)), "inform(area=hills)")["turn"] == 1


def test_only_a_session_that_takes_a_turn_is_rewritten(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    before = stored_values(tmp_path / "sessions.db")
    with Service(tmp_path, domain=tmp_path / "inns") as service:
        read(service.http, "paper")
        say(service.http, "offered", "request(phone)")
    after = stored_values(tmp_path / "sessions.db")
    assert (before.pop("offered")[0], after.pop("offered")[0]) == (1, FORMAT.number)
    assert after == before


def test_the_domain_opens_whole_and_takes_new_rows(inns, tmp_path):
    lines = (STORED / "inns" / "catalogue.jsonl").read_bytes().splitlines()
    assert list(map(inns.catalogue.item, range(inns.catalogue.size))) == list(
        map(json.loads, lines)
    )
    shutil.copytree(STORED / "inns", tmp_path / "inns")
    askback("domain", "import", STORED / "inns.csv", "--out", tmp_path / "inns", "--catalogue-only")
    assert load_domain(tmp_path / "inns").catalogue.item(7) == inns.catalogue.item(7)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_sees_the_inputs_that_it_was_trained_on(inns, name):
    reply = Assistant(inns, name, STORED / "models").start().explain_turn(**PROBE)
    assert len(reply.features) == MODELS[name]["inputs"]
    assert reply.action_scores == pytest.approx(MODELS[name]["action_scores"], abs=1e-3)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_keeps_its_scores(inns, name):
    scores = score(load_policy(name, ModelFolder(STORED / "models")), inns, "ser-15", 500, seed=1)
    # Another processor may round differently, and so play a few dialogues differently.
    assert scores.success >= MODELS[name]["success"] - 1
    assert scores.reward >= MODELS[name]["reward"] - 0.25
    assert scores.false_statements == 0


def test_an_old_model_can_be_fine_tuned(tmp_path):
    options = ("--domain", STORED / "inns", "--models", tmp_path, "--dialogues", "256")
    askback("train", "--name", "mine", "--base", "default@1", *options)
    tuned = load_policy("mine", ModelFolder(tmp_path))
    assert tuned.manifest.scores["inns, ser-15"]["reward"] > 14
