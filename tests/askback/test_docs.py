"""The examples in the docs, run as they are printed."""

import json
import re
import subprocess
import sys
from dataclasses import fields
from typing import get_type_hints

import httpx
import msgspec
import pytest

from askback import ExplainedReply
from dialogue_core.acts import PARTS, SYSTEM_KINDS, USER_KINDS
from dialogue_core.description import Description
from dialogue_core.domain import Domain
from dialogue_core.notation import parse_short
from dialogue_engine.problems import ProblemType
from dialogue_engine.request import TurnRequest
from tests.conftest import ROOT
from tests.programs import find_program

HTTP_API, PYTHON, GOALS, TASKS = (
    (ROOT / "docs" / name).read_text(encoding="utf-8")
    for name in ("http-api.md", "python.md", "goals.md", "tasks.md")
)
DEFAULT_URL = "http://127.0.0.1:8000"
PHONE = "01632 960924"


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def run(command, code, url, lines=""):
    command = [*command, code.replace(DEFAULT_URL, url)]
    return subprocess.check_output(command, input=lines, text=True, timeout=120).splitlines()


def test_the_curl_frontend(service_url):
    find_program("curl")
    (code,) = examples(HTTP_API, "sh")
    replies = list(map(json.loads, run([find_program("sh"), "-ec"], code, service_url)))
    assert [reply["turn"] for reply in replies] == [1, 2, 3, 4]
    assert replies[2]["item"]["food"] == "thai"
    assert replies[3]["done"]


@pytest.mark.parametrize("language", ["python", "js"])
def test_the_frontends_that_read_lines(service_url, language):
    is_python = language == "python"
    command = (
        [sys.executable, "-c"] if is_python else [find_program("node"), "--input-type=module", "-e"]
    )
    (code,) = examples(HTTP_API, language)
    lines = "tell me about Baan Mali\nphone number?\nbye\n"
    offer, answer, goodbye = run(command, code, service_url, lines)
    assert "Baan Mali" in offer
    assert PHONE in answer
    assert goodbye == "Goodbye!"


def test_the_python_page(service_url):
    assistant, refusal, client = (
        run([sys.executable, "-c"], code, service_url) for code in examples(PYTHON, "python")
    )
    assert f"is {PHONE}" in assistant[1]
    assert "nearest known: area" in refusal[0]
    assert "'pub'" in refusal[1]
    assert PHONE in client[0]


def test_requests_get_replies_of_the_shape_shown(service_url):
    def post(path, body):
        return httpx.post(service_url + path, json=body).json()

    turn, batch = (
        post(request.split()[1], json.loads(request.partition("\n\n")[2]))
        for request in examples(HTTP_API, "http")
    )
    reply, problem = map(json.loads, examples(HTTP_API, "json"))
    assert [list(answer) for answer in (turn, *batch["results"])] == [list(reply)] * 3
    refusal = post("/sessions/refused/turn", {"nbest": [{"acts": "inform(fod=thai)"}]})
    assert refusal | {"title": problem["title"]} == problem  # Python 3.13 renamed the status.


def test_the_two_notations_agree():
    rows = re.findall(r"^\| `(.*?)` \| `(\[\{.*)` \|$", HTTP_API, re.MULTILINE)
    assert len(rows) == 4
    for short, written in rows:
        assert json.dumps(parse_short(short)) == written


def test_every_field_act_and_route_is_described(service_url):
    names = [*get_type_hints(TurnRequest), *(field.name for field in fields(ExplainedReply))]
    routes = httpx.get(f"{service_url}/openapi.json").json()["paths"]
    public = [route for route in routes if not route.startswith("/training")]
    mentioned = set(
        re.findall(r"[` ](?:[A-Z]+ )?([\w./{}-]+?)(?:\.…)?[`(]", HTTP_API + GOALS + TASKS)
    )
    # An act about a wish is described by its two parts.
    kinds = {PARTS.get(kind, ("",))[0] or kind for kind in (*USER_KINDS, *SYSTEM_KINDS)}
    assert {*names, *kinds, *public} - mentioned == set()


def test_the_goals_page():
    (code,) = examples(GOALS, "python")
    listed, answer = run([sys.executable, "-c"], code, "")
    assert "cheapest first. Here are 3" in listed
    assert "phone number" in answer


def test_a_task_as_a_python_function():
    (said,) = run([sys.executable, "-c"], examples(TASKS, "python")[1], "")
    assert re.match(r"Confirmed: Baan Mali, on .*, at 20:00, 2 people. The reference is 2-", said)


def test_the_task_that_is_shown_can_be_declared():
    (declared,) = examples(TASKS, "toml")
    text = f'format = 2\nname = "x"\nslots.name.role = "name"\n{declared}'
    domain = Domain(msgspec.toml.decode(text, type=Description), [{"name": "a"}])
    assert len(domain.fields) == 7


def test_every_kind_of_problem_is_described():
    for kind in ProblemType:
        name = kind.removeprefix("urn:askback:")
        assert re.search(rf"^\| {kind.status} \|.*`{name}`", HTTP_API, re.MULTILINE), name
