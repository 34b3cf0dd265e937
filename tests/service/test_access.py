"""Who gets in, and what the logs give away."""

import psutil
import pytest

from askback import Client, ServiceError
from dialogue_core.domain_folder import BUILT_IN
from dialogue_core.errors import InputError
from service.settings import read_settings
from tests.servers import Service, wait_for
from tests.service.calling import THAI, askback, assert_refused, events, post, saying

KEY, ORIGIN = "sesame-4711", "https://shop.example"
BEARER = {"Authorization": f"Bearer {KEY}"}


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("locked"), api_key=KEY, cors_origins=ORIGIN) as service:
        yield service


def test_it_listens_on_loopback_only(locked):
    sockets = psutil.Process(locked.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "chat.example"])
def test_another_address_needs_a_key_or_an_opt_out(host):
    with pytest.raises(InputError, match="ASKBACK_API_KEY"):
        read_settings(host=host)
    assert read_settings(host=host, api_key=KEY).host == host
    assert read_settings(host=host, allow_no_key=True).host == host


def test_a_flag_comes_before_its_variable(monkeypatch):
    monkeypatch.setenv("ASKBACK_PORT", "1234")
    monkeypatch.setenv("ASKBACK_DOMAIN", "tourist, restaurants")
    settings = read_settings(port=4321, domain=None)
    assert (settings.port, settings.domain) == (4321, ["tourist", "restaurants"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--workers", 0], "ASKBACK_WORKERS"),
        (["--workers", 2, "--domain", "turist"], "tourist"),
        (["--workers", 2, "--store", "postgres://"], "redis://"),
    ],
)
def test_a_bad_setting_stops_it_with_one_plain_line(flags, cause):
    (line,) = askback("serve", *flags, fails=True).splitlines()
    assert cause in line


def test_the_key_guards_all_but_health_checks_and_the_page(locked):
    http = locked.http
    paths = http.get("/openapi.json", headers=BEARER).json()["paths"]
    guarded = [
        (method, path) for path in paths.keys() - {"/healthz", "/readyz"} for method in paths[path]
    ]
    for method, path in [*guarded, ("get", "/docs"), ("get", "/openapi.json")]:
        for wrong in ("", KEY, f"Basic {KEY}", f"Bearer {KEY}x"):
            response = http.request(method, path, headers={"Authorization": wrong})
            assert_refused(response, 401)
            assert response.headers["www-authenticate"] == "Bearer"
    for path in ("/healthz", "/readyz", "/", "/static/icon.svg"):
        assert http.get(path).status_code == 200
    assert_refused(http.get("/static/%2E%2E/settings.py"), 404)


def test_the_client_sends_the_key(locked, session):
    with Client(locked.url, api_key=KEY) as client:
        assert client.turn(session, text="hello").turn == 1
    with Client(locked.url) as client, pytest.raises(ServiceError, match="401"):
        client.turn(session, text="hello")


def test_without_a_key_only_listed_hosts_are_served(http, locked):
    for host in ("localhost", "LOCALHOST:9", "[::1]:8000"):
        assert http.get("/domains", headers={"Host": host}).status_code == 200
    for host in ("chat.example", "localhost.chat.example", ""):
        assert_refused(http.get("/domains", headers={"Host": host}), 400, "ASKBACK_ALLOWED_HOSTS")
    assert locked.http.get("/domains", headers=BEARER | {"Host": "chat.example"}).is_success


def test_cors_is_off_but_for_named_origins(http, locked):
    def allowed(client, origin):
        asking = {
            "Origin": origin,
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization, content-type, idempotency-key",
        }
        response = client.options("/turns", headers=asking)
        return response.is_success and response.headers.get("access-control-allow-origin")

    assert not allowed(http, ORIGIN)
    assert not allowed(locked.http, "https://other.example")
    assert allowed(locked.http, ORIGIN) == ORIGIN
    refusal = locked.http.get("/domains", headers={"Origin": ORIGIN})
    assert refusal.headers["access-control-allow-origin"] == ORIGIN


def test_there_is_no_training_route_unless_asked_for(http):
    assert_refused(http.post("/training/turns", json={"turns": []}), 404)
    assert "/training" not in http.get("/openapi.json").text


def test_a_request_cannot_name_a_file(http, session):
    for policy in ("../models/default", "default@../default/1", "default/1.pt", "..", "a\0b"):
        assert_refused(post(http, session, saying(THAI, policy=policy)), 422)
    for domain in ("../domains/tourist", str(BUILT_IN / "tourist")):
        assert_refused(post(http, session, saying(THAI, domain=domain)), 422, "unknown domain")


def test_logs_have_a_request_id_and_nothing_private(locked):
    headers = BEARER | {"Idempotency-Key": "private-key", "X-Request-ID": "trace-1"}
    path = "/sessions/private-id/turn?private=1"
    locked.http.post(path, json={"text": "private words"}, headers=headers).raise_for_status()
    for body in ({"private": 1}, saying("private(x=y)"), saying(THAI, policy="private")):
        last = locked.http.post(path, json=body, headers=BEARER)
    locked.http.get("/private", headers={"Authorization": "Bearer private"})
    wait_for(lambda: last.headers["x-request-id"] in locked.log())
    wait_for(lambda: events(locked, "request")[-1]["status"] == 401)
    (line,) = [line for line in events(locked, "request") if line["request_id"] == "trace-1"]
    assert (line["method"], line["route"], line["status"]) == ("POST", "/sessions/{id}/turn", 200)
    assert "private" not in locked.log()
    assert KEY not in locked.log()
