"""Taking turns, one at a time or in batches."""

import asyncio
from collections.abc import Iterator
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response
from msgspec import Raw

from dialogue_core.errors import InputError
from dialogue_engine.reply import ExplainedReply, Reply
from dialogue_engine.request import TurnRequest
from dialogue_engine.validation import Validator
from policies.common.decisions import Exploration
from policies.learning.wire import Decision
from service.http.envelope import Envelope, TrainingEnvelope, open_envelope
from service.http.middleware import MAX_BODY_BYTES
from service.http.problems import RefusalError, refusal_of
from service.http.schema import (
    BatchReply,
    BatchRequest,
    BatchTurn,
    ExplorationRequest,
    Failure,
    TrainingRequest,
)
from service.http.session_ids import MAX_ID_LENGTH
from service.routes.lean import (
    SESSION_ID,
    LeanRoute,
    flag,
    json_response,
    may_fail,
    runtime_of,
    session_id,
    takes,
)
from service.turns.job import Job, new_job

router = APIRouter(route_class=LeanRoute, tags=["turns"])
training_router = APIRouter(route_class=LeanRoute, tags=["training"])

_turns, _batch_turns, _explorations = (
    Validator(TurnRequest),
    Validator(BatchTurn),
    Validator(ExplorationRequest),
)

_NBEST = [
    {"acts": [{"act": "inform", "slots": [["food", "indian"]]}], "score": 0.6},
    {"acts": "inform(food=italian) inform(area=north)", "score": 0.3},
]
_EXAMPLES = {
    "SLU hypotheses": {"nbest": _NBEST},
    "Typed text": {"text": "somewhere cheap in the centre"},
    "A task's result": {"result": {"id": "call_1", "ok": True, "facts": {"reference": "B17"}}},
    "A recogniser's hypotheses": {"asr": [{"text": "thai food", "score": 0.8}]},
}
_BATCH = {"turns": [{"session": "a", "nbest": _NBEST}, {"session": "b", "text": "hello"}]}
_EXPLAIN = {
    "name": "explain",
    "in": "query",
    "description": "Add the belief, what was heard, the features, scores and matches.",
    "schema": {"type": "boolean", "default": False},
}
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A message's id. It makes a retry safe.",
    "schema": {"type": "string", "maxLength": MAX_ID_LENGTH},
}


@router.post(
    "/sessions/{id}/turn",
    response_model=ExplainedReply | Reply,
    responses=may_fail(404, 409, 410, 422, 503),
    openapi_extra={"parameters": [SESSION_ID, _EXPLAIN, _KEY], **takes(TurnRequest, _EXAMPLES)},
)
async def take_turn(request: Request) -> Response:
    """Say what the user said, and get the system's reply. The first turn creates the session."""
    key = request.headers.get("idempotency-key")
    if key and len(key) > MAX_ID_LENGTH:
        raise InputError(f"an Idempotency-Key may have at most {MAX_ID_LENGTH} characters")
    body = request.scope["body"]
    turn = _turns.from_json(body)
    job = new_job(session_id(request), turn, len(body), key, flag(request, "explain"))
    result = await runtime_of(request).scheduler.take(job)
    if job.outgoing:
        result = await runtime_of(request).courier.see_through(job)
    return result.response() if isinstance(result, RefusalError) else json_response(result)


@router.post(
    "/turns",
    response_model=BatchReply,
    responses=may_fail(422, 503),
    openapi_extra={"parameters": [_EXPLAIN], **takes(BatchRequest, {"Two sessions": _BATCH})},
)
async def take_turns(request: Request) -> Response:
    """Many turns in one request, with a reply or an error for each."""
    results, _ = await _take_all(request, open_envelope(request.scope["body"], Envelope).turns)
    return json_response({"results": results})


@training_router.post(
    "/training/turns",
    responses=may_fail(422, 503),
    openapi_extra=takes(
        TrainingRequest,
        {"Exploring": _BATCH | {"exploration": {"epsilon": 0.1, "sample": False, "seed": 0}}},
    ),
)
async def take_training_turns(request: Request) -> Response:
    """As `/turns`, but in short-lived sessions of their own that explore and report decisions."""
    envelope = open_envelope(request.scope["body"], TrainingEnvelope)
    exploration = Exploration(**_explorations.from_json(bytes(envelope.exploration)))
    results, decisions = await _take_all(request, envelope.turns, exploration)
    return json_response({"results": results, "decisions": decisions})


async def _take_all(
    request: Request, turns: list[Raw], exploration: Exploration | None = None
) -> tuple[list[Raw], list[Decision | None]]:
    """Turns are checked, and results encoded, a portion at a time: all at once would take long."""
    scheduler = runtime_of(request).scheduler
    jobs = _jobs(turns, flag(request, "explain"), exploration)
    results, decisions, calling = list[Raw](), list[Decision | None](), dict[int, Job]()
    with scheduler.room_for(len(turns)):
        async for portion in scheduler.take_all(jobs):
            for turn in portion:
                if isinstance(turn, Job) and turn.outgoing:
                    calling[len(results)] = turn
                results.append(_encoded(turn.done.result() if isinstance(turn, Job) else turn))
                decisions.append(turn.decision if isinstance(turn, Job) else None)
    outcomes = await asyncio.gather(*map(runtime_of(request).courier.see_through, calling.values()))
    for position, outcome in zip(calling, outcomes, strict=True):
        results[position] = _encoded(outcome)
    return results, decisions


def _encoded(result: Reply | RefusalError) -> Raw:
    shown = Failure(result.problem) if isinstance(result, RefusalError) else result
    return Raw(msgspec.json.encode(shown))


def _jobs(
    turns: list[Raw], explain: bool, exploration: Exploration | None
) -> Iterator[Job | RefusalError]:
    prefix = "training/" if exploration else ""
    for written in turns:
        try:
            if len(written) > MAX_BODY_BYTES:
                raise InputError(f"a turn may have at most {MAX_BODY_BYTES} bytes")
            turn: Any = _batch_turns.from_json(bytes(written))
        except InputError as error:
            yield refusal_of(error)
        else:
            session, key = prefix + turn.pop("session"), turn.pop("idempotency_key", None)
            yield new_job(session, turn, len(written), key, explain, exploration)
