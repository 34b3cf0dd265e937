"""What the HTTP interface promises of a turn."""

import pytest

from dialogue_core.domain_folder import load_domain
from tests.service.calling import (
    CHEAP,
    JSON,
    NORTH,
    THAI,
    assert_refused,
    batch,
    post,
    read,
    say,
    saying,
)

CATALOGUE = load_domain().catalogue
ITEM = CATALOGUE.item(1)


def explained(http, session, **body):
    return post(http, session, body, explain=True).raise_for_status().json()


def kinds(reply):
    return [act["act"] for act in reply["acts"]]


def test_the_first_turn_creates_the_session(http, session):
    nbest = [
        {"acts": "inform(food=indian) request(phone)", "score": 0.2},
        {"slu-hyp": [{"act": "inform", "slots": [["food", "thai"]]}], "score": 0.7},
    ]
    assert_refused(http.get(f"/sessions/{session}"), 404)
    reply = explained(http, session, nbest=nbest)
    assert (reply["session"], reply["turn"], reply["done"]) == (session, 1, False)
    assert reply["policy"].startswith("default@")
    assert reply["text"]
    assert [guess["score"] for guess in reply["heard"]] == [0.7, 0.2]
    assert reply["heard"][0]["acts"] == nbest[1]["slu-hyp"]
    assert reply["features"]
    assert reply["action"] in reply["action_scores"]
    view = read(http, session)
    assert (view["domain"], view["belief"]) == ("restaurants", reply["belief"])
    assert view["belief"].keys() == {"goals", "method", "requested", "conditions"}


def test_scores_above_1_are_scaled_and_a_remainder_is_left(http, session):
    nbest = [{"acts": THAI, "score": 0.9}, {"acts": NORTH, "score": 0.6}]
    reply = explained(http, session, nbest=nbest, policy="rules")
    goals = {"food": {"thai": pytest.approx(0.6)}, "area": {"north": pytest.approx(0.4)}}
    assert reply["belief"]["goals"] == goals
    reply = explained(http, session, nbest=[{"acts": CHEAP, "score": 0.3}])
    assert reply["belief"]["goals"] == goals | {"pricerange": {"cheap": 0.3}}


@pytest.mark.parametrize(
    "body",
    [
        {"text": "Somewhere in the city centre"},
        {"asr": [{"text": "in the centre", "score": 0.9}]},
        {"asr": [{"asr-hyp": "in the centre", "score": -0.1}], "nbest": []},
        saying("inform(area=  CENTRE )"),
        saying("inform(Area=Town  Centre)"),
    ],
)
def test_every_form_of_input_reaches_the_belief(http, session, body):
    reply = explained(http, session, policy="rules", **body)
    assert list(reply["belief"]["goals"]["area"]) == ["centre"]


@pytest.mark.parametrize("body", [{"text": ""}, {"nbest": []}, {"asr": []}])
def test_empty_input_is_nothing_understood(http, session, body):
    reply = explained(http, session, **body)
    assert (reply["turn"], reply["belief"]["goals"], reply["done"]) == (1, {}, False)


def test_system_acts_stand_in_for_the_last_reply(http, session):
    asked = {"system_acts": "request(pricerange)", "policy": "rules"}
    reply = say(http, session, "inform(this=dontcare)", explain=True, **asked)
    assert reply["heard"][0]["acts"] == [{"act": "inform", "slots": [["this", "dontcare"]]}]
    assert reply["belief"]["goals"] == {"pricerange": {"dontcare": 1}}


def test_domain_and_policy_may_be_repeated_but_not_changed(http, session):
    say(http, session, "hello", domain="tourist", policy="rules")
    assert say(http, session, "hello", domain="tourist", policy="rules")["turn"] == 2
    assert_refused(post(http, session, saying("hello", domain="restaurants")), 409, "tourist")
    assert_refused(post(http, session, saying("hello", policy="default")), 409, "rules")
    assert say(http, session, "hello")["policy"] == "rules"


def test_an_offer_comes_with_its_row_and_in_its_spelling(http, session):
    reply = say(http, session, f"inform(name={ITEM['name'].upper()}) request(phone)")
    assert reply["item"] == ITEM
    assert ITEM["name"] in reply["text"]
    assert {"act": "inform", "slots": [["phone", ITEM["phone"]]]} in reply["acts"]


def test_repeat_restart_and_help(http, session):
    first = say(http, session, f"{THAI} {NORTH}")
    assert say(http, session, "repeat")["acts"] == first["acts"]
    assert say(http, session, "restart", explain=True)["belief"]["goals"] == {}
    reply = say(http, session, "help")
    assert kinds(reply)[-1] in ("request", "select")
    assert reply["options"]


def test_options_still_match_something(http, session):
    reply = say(http, session, "inform(food=italian)", policy="handcrafted", explain=True)
    ((_, slot),) = reply["acts"][-1]["slots"]
    assert reply["matches"]["count"] == CATALOGUE.having("food", "italian").bit_count()
    assert reply["options"]
    assert all(CATALOGUE.having_all([("food", "italian"), (slot, v)]) for v in reply["options"])


def test_an_unknown_value_is_a_constraint_that_nothing_meets(http, session):
    reply = say(http, session, "inform(food=Martian)")
    assert reply["acts"] == [{"act": "canthelp", "slots": [["food", "martian"]]}]


def test_a_goodbye_locks_nobody_out(http, session):
    assert say(http, session, "bye")["done"]
    reply = say(http, session, THAI)
    assert (reply["turn"], reply["done"]) == (2, False)


def test_turns_without_progress_show_as_stuck(http, session):
    replies = batch(http, [{"session": session, "nbest": []}] * 8)
    assert (replies[0]["stuck"], replies[-1]["stuck"]) == (False, True)
    assert not say(http, session, "inform(food=italian)")["stuck"]


@pytest.mark.parametrize(
    ("body", "causes"),
    [
        (saying("infrom(food=thai)"), ["'infrom'", "nearest known: inform"]),
        (saying("inform(fod=thai)"), ["'fod'", "nearest known: food"]),
        (saying("request(phon)"), ["'phon'", "nearest known: phone"]),
        (saying("inform(food=thai"), ["cannot read"]),
        (saying("inform(food)"), ["needs a value"]),
        (saying("inform(fod=x)", system_acts="request(area)"), ["'fod'"]),
        (saying(THAI, system_acts="ofer(name=x)"), ["nearest known: offer"]),
        (saying(THAI, text="thai"), ["text goes alone"]),
        (saying(THAI, turn=0), ["turn"]),
        (saying(THAI, exploration={"epsilon": 1}), ["'exploration'"]),
        (saying([{"act": "inform", "slots": [["food"]]}]), ["nbest[0].acts[0].slots[0]"]),
        ({"nbests": []}, ["'nbests'", "nearest known: nbest"]),
        ({"nbest": [{"acts": THAI, "scor": 1}]}, ["nbest[0]", "nearest known: score"]),
        ({"nbest": [{"acts": THAI, "score": -0.1}]}, ["nbest[0].score"]),
        ({"nbest": [{"acts": THAI, "score": "high"}]}, ["nbest[0].score"]),
        ({}, ["one of nbest, text and asr"]),
        ([], ["object"]),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(http, session, body, causes):
    assert_refused(post(http, session, body), 422, *causes)
    assert_refused(http.get(f"/sessions/{session}"), 404)
    say(http, session, NORTH)
    before = read(http, session)
    assert_refused(post(http, session, body), 422, *causes)
    assert read(http, session) == before


@pytest.mark.parametrize("path", ["/sessions/a/turn", "/turns", "/sessions"])
@pytest.mark.parametrize(
    "content",
    [
        b"{",
        b'{"text": "\xff"}',
        b'{"text": "\\ud800"}',
        b'{"nbest": [{"acts": "bye", "score": NaN}]}',
        b'{"turns": ' + b"[" * 50_000,
    ],
    ids=["cut short", "not UTF-8", "surrogate", "NaN", "deep"],
)
def test_what_is_not_json_is_a_422(http, path, content):
    assert_refused(http.post(path, content=content, headers=JSON), 422)


def test_unknown_routes_methods_and_types_are_problems_too(http):
    assert_refused(http.get("/nowhere"), 404)
    assert_refused(http.get("/turns"), 405)
    assert_refused(http.post("/sessions/a/turn", data={"text": "hello"}), 415)
    assert_refused(http.post("/sessions/a/turn?explain=maybe", json={"text": ""}), 422, "explain")


def test_a_session_can_be_started_and_deleted(http):
    response = http.post("/sessions", json={"domain": "tourist"})
    greeting, session = response.json(), response.json()["session"]
    assert (response.status_code, greeting["turn"], kinds(greeting)) == (201, 0, ["welcomemsg"])
    assert http.post("/sessions").json()["session"] != session
    say(http, session, "hello", turn=1)
    assert read(http, session)["domain"] == "tourist"
    assert http.delete(f"/sessions/{session}").status_code == 204
    assert_refused(http.delete(f"/sessions/{session}"), 404)
    assert_refused(post(http, session, saying("hello", turn=2)), 410)


def test_a_batch_has_a_result_or_an_error_for_each_turn_in_order(http, session):
    results = batch(
        http,
        [
            saying(THAI, session=session),
            saying("inform(fod=thai)", session=session),
            saying("hello", session=session + "b", domain="tourist", policy="rules"),
            saying(NORTH, session=session, idempotency_key="m2"),
            saying(NORTH, session=session, idempotency_key="m2"),
            saying(CHEAP, session=session, turn=9),
            saying(CHEAP, session="a/b"),
            "nonsense",
        ],
    )
    outcomes = [result.get("turn") or result["error"]["status"] for result in results]
    assert outcomes == [1, 422, 1, 2, 2, 409, 422, 422]


def test_the_inventory_and_health_routes(http):
    assert [domain["name"] for domain in http.get("/domains").json()] == ["restaurants", "tourist"]
    assert http.get("/domains/restaurants").json()["items"][1] == ITEM
    assert_refused(http.get("/domains/turist"), 404, "tourist")
    models = {model["name"]: model for model in http.get("/models").json()}
    for name in ("default", "handcrafted", "rules"):
        assert models[name]["serving"].keys() == {"restaurants", "tourist"}
    for path in ("/healthz", "/readyz", "/metrics", "/docs", "/"):
        assert http.get(path).status_code == 200
