"""Taking turns, one at a time or in batches."""

from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response
from msgspec import Raw, Struct

from dialogue_core.errors import InputError
from dialogue_engine.reply import ExplainedReply, Reply
from dialogue_engine.request import TurnRequest
from dialogue_engine.validation import Validator
from policies.common.decisions import Exploration
from service.http.middleware import MAX_BODY_BYTES
from service.http.problems import RefusalError, refusal_of
from service.http.schema import (
    MAX_BATCH_TURNS,
    MAX_ID_LENGTH,
    BatchReply,
    BatchRequest,
    BatchTurn,
    ExplorationRequest,
    Failure,
    TrainingRequest,
)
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


class _Envelope(Struct, forbid_unknown_fields=True):
    """A batch whose turns are still unread, so that each can be refused by itself."""

    turns: list[Raw]


class _TrainingEnvelope(_Envelope):
    exploration: Raw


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
    turn = _turns.from_json(request.scope["body"])
    job = new_job(session_id(request), turn, key, flag(request, "explain"))
    runtime_of(request).batcher.submit([job])
    result = await job.done
    return result.response() if isinstance(result, RefusalError) else json_response(result)


@router.post(
    "/turns",
    response_model=BatchReply,
    responses=may_fail(422, 503),
    openapi_extra={"parameters": [_EXPLAIN], **takes(BatchRequest, {"Two sessions": _BATCH})},
)
async def take_turns(request: Request) -> Response:
    """Many turns in one request, with a reply or an error for each."""
    jobs = _submit(request, _open(request, _Envelope).turns, None)
    return json_response(BatchReply([await _result(job) for job in jobs]))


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
    envelope = _open(request, _TrainingEnvelope)
    exploration = Exploration(**_explorations.from_json(bytes(envelope.exploration)))
    jobs = _submit(request, envelope.turns, exploration)
    results = [await _result(job) for job in jobs]
    decisions = [job.decision if isinstance(job, Job) else None for job in jobs]
    return json_response({"results": results, "decisions": decisions})


def _open(request: Request, shape: type[_Envelope]) -> Any:
    try:
        envelope = msgspec.json.decode(request.scope["body"], type=shape)
    except (ValueError, RecursionError) as error:
        raise InputError(f'a batch is {{"turns": […]}}: {str(error)[:200]}') from None
    if len(envelope.turns) > MAX_BATCH_TURNS:
        raise InputError(f"a batch may have at most {MAX_BATCH_TURNS} turns")
    return envelope


def _submit(
    request: Request, turns: list[Raw], exploration: Exploration | None
) -> list[Job | Failure]:
    explain, prefix = flag(request, "explain"), "training/" if exploration else ""
    jobs: list[Job | Failure] = []
    for written in turns:
        try:
            if len(written) > MAX_BODY_BYTES:
                raise InputError(f"a turn may have at most {MAX_BODY_BYTES} bytes")
            turn: Any = _batch_turns.from_json(bytes(written))
        except InputError as error:
            jobs.append(Failure(refusal_of(error).problem))
        else:
            session, key = prefix + turn.pop("session"), turn.pop("idempotency_key", None)
            jobs.append(new_job(session, turn, key, explain, exploration))
    runtime_of(request).batcher.submit([job for job in jobs if isinstance(job, Job)])
    return jobs


async def _result(job: Job | Failure) -> Reply | Failure:
    if isinstance(job, Failure):
        return job
    result = await job.done
    return Failure(result.problem) if isinstance(result, RefusalError) else result
