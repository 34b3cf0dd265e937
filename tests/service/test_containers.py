"""The containers' own commands and settings, as processes. Only addresses and paths differ."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from policies.models.folder import ModelFolder
from service.settings import read_settings
from tests.conftest import ROOT
from tests.programs import find_program
from tests.servers import RedisServer, Server, Service, free_port
from tests.service.calling import THAI, assert_refused, metric, say
from tests.service.crowd import Crowd
from tests.service.deployment import (
    REDIS_OPTIONS,
    SERVICES,
    command_of,
    instruction,
    settings_of,
)


@pytest.fixture(autouse=True)
def _commands_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def container(name, folder, redis=None):
    settings = settings_of(name)
    assert settings.pop("port") == "8000"
    # With the image's address, the same settings would have to be accepted.
    assert read_settings(**settings).host == "0.0.0.0"
    local = {"host": "127.0.0.1"} | {
        setting: settings[setting].replace("/data", str(folder)) for setting in ("models", "store")
    }
    if redis:
        assert settings["store"] == "redis://redis:6379"
        local["store"] = redis.url
    return Service(folder, command_of(name), **settings | local)


def is_healthy(service):
    command = json.loads(instruction("HEALTHCHECK").partition(" CMD ")[2])
    environment = os.environ | {"ASKBACK_PORT": str(service.port)}
    return subprocess.run(command, env=environment, capture_output=True).returncode == 0


def test_nothing_runs_as_root_or_is_published_beyond_loopback():
    assert int(instruction("USER")) > 0
    ports = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert ports == {"service": ["127.0.0.1:8000:8000"], "proxy": ["127.0.0.1:8080:8080"]}
    started_by_up = {name for name, service in SERVICES.items() if "profiles" not in service}
    assert started_by_up == {"service", "redis"}
    assert SERVICES["redis"]["volumes"] == ["sessions:/data"]


def test_the_train_profile_publishes_to_the_running_service(tmp_path, session):
    for name in ("service", "training", "train"):
        assert SERVICES[name]["volumes"] == [f"models:{settings_of(name)['models']}"]
    with (
        RedisServer(tmp_path, *REDIS_OPTIONS) as redis,
        container("service", tmp_path, redis) as service,
        container("training", tmp_path) as training,
    ):
        assert is_healthy(service)
        assert is_healthy(training)
        assert training.http.get("/domains", headers={"Host": "training:8000"}).is_success
        assert_refused(service.http.post("/training/turns"), 404)
        folder = ModelFolder(service.models)
        label = f"default@{max(folder.versions('default')) + 1}"
        command = [
            part.replace("http://training:8000", training.url) for part in command_of("train")
        ]
        subprocess.run(command, env=os.environ | {"ASKBACK_MODELS": str(folder.path)}, check=True)
        assert say(service.http, session, THAI, policy=label)["policy"] == label
        redis.kill()
        assert not is_healthy(service)


class Proxy(Server):
    def __init__(self, folder, replicas):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        site = (ROOT / "deploy" / "nginx.conf").read_text()
        site = site.replace("listen 8080", f"listen 127.0.0.1:{port}").replace(
            "server replica:8000;", " ".join(f"server 127.0.0.1:{r.port};" for r in replicas)
        )
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
        main = f"daemon off; pid pid; events {{}} http {{ access_log off; {scratch}\n{site} }}"
        (folder / "nginx.conf").write_text(main)
        command = (find_program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr")
        super().__init__(command, folder, port)

    def answers(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/readyz", trust_env=False).is_success
        return False


def test_all_works_under_the_proxys_prefix(tmp_path, http, session):
    with (
        Proxy(tmp_path, [http.base_url]) as proxy,
        httpx.Client(base_url=f"{proxy.url}/askback/", trust_env=False) as prefixed,
    ):
        assert prefixed.get(f"{proxy.url}/askback").headers["location"] == "/askback/"
        assert "url: 'openapi.json'" in prefixed.get("docs").text
        assert prefixed.get("openapi.json").json()["servers"] == [{"url": "."}]
        assert prefixed.get("static/scripts/main.js").is_success
        assert say(prefixed, session, THAI, explain=True)["belief"]
        assert_refused(prefixed.get(f"sessions/a%2F..%2F{session}"), 422, "slash")


def test_replicas_behind_one_port_outlive_one_of_their_number(tmp_path):
    with (
        RedisServer(tmp_path, *REDIS_OPTIONS) as redis,
        container("replica", tmp_path, redis) as first,
        container("replica", tmp_path, redis) as second,
        Proxy(tmp_path, (first, second)) as proxy,
    ):
        with Crowd([proxy.url]) as crowd:
            crowd.talk()
            assert all(metric(replica.http, "turns_total") for replica in (first, second))
            first.kill()
            crowd.talk()
        crowd.assert_one_process_would_agree()
