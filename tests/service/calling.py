"""Short ways to call the service, and to read what it reports."""

import json
import subprocess

from prometheus_client.parser import text_string_to_metric_families

from tests.servers import ASKBACK

THAI, NORTH, CHEAP = "inform(food=thai)", "inform(area=north)", "inform(pricerange=cheap)"
JSON = {"Content-Type": "application/json"}


def saying(acts, **fields):
    return {"nbest": [{"acts": acts, "score": 1}], **fields}


def post(http, session, body, key=None, explain=False):
    return http.post(
        f"/sessions/{session}/turn",
        json=body,
        headers={"Idempotency-Key": key} if key else None,
        params={"explain": "true"} if explain else None,
    )


def say(http, session, acts, key=None, explain=False, **fields):
    """The reply to a turn that must be served."""
    response = post(http, session, saying(acts, **fields), key, explain)
    assert response.status_code == 200, response.text
    return response.json()


def read(http, session):
    return http.get(f"/sessions/{session}").raise_for_status().json()


def batch(http, turns):
    return http.post("/turns", json={"turns": turns}).raise_for_status().json()["results"]


def assert_refused(response, status, *causes):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == status
    for cause in causes:
        assert cause in response.json()["detail"]
    assert ("retry-after" in response.headers) == (status == 503)


def metric(http, name, **labels):
    """The sum of the series that have these labels."""
    families = text_string_to_metric_families(http.get("/metrics").raise_for_status().text)
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == f"askback_{name}" and labels.items() <= sample.labels.items()
    )


def events(service, event):
    lines = map(json.loads, service.log().split("\n")[:-1])
    return [line for line in lines if line["event"] == event]


def askback(*arguments, fails=False, **options):
    """What a command prints: its error if it `fails`."""
    command = [*ASKBACK, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == int(fails), done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr if fails else done.stdout
