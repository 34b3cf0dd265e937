"""Starting, reading and ending sessions."""

import secrets

from fastapi import APIRouter, Request, Response

from dialogue_engine.explanation import belief_of
from dialogue_engine.problems import ProblemType
from dialogue_engine.reply import Reply
from dialogue_engine.request import SessionRequest
from dialogue_engine.validation import Validator
from service.http.problems import RefusalError
from service.http.schema import SessionView
from service.routes.lean import (
    SESSION_ID,
    LeanRoute,
    json_response,
    may_fail,
    runtime_of,
    session_id,
    takes,
)
from service.turns.codec import decode

router = APIRouter(route_class=LeanRoute, tags=["sessions"])

_requests = Validator(SessionRequest)
_NO_SESSION = "there is no such session; it may have expired"


@router.post(
    "/sessions",
    status_code=201,
    response_model=Reply,
    responses=may_fail(422, 503),
    openapi_extra=takes(
        SessionRequest, {"Defaults": {}, "Rules": {"policy": "handcrafted"}}, required=False
    ),
)
async def start_session(request: Request) -> Response:
    """Get a fresh id and the greeting. Optional: a first turn with any id starts a session too."""
    wishes = _requests.from_json(request.scope["body"] or b"{}")
    worker = runtime_of(request).worker
    greeting = await worker.begin(secrets.token_hex(16), wishes.get("domain"), wishes.get("policy"))
    return json_response(greeting, 201)


@router.get(
    "/sessions/{id}",
    response_model=SessionView,
    responses=may_fail(404, 409, 422, 503),
    openapi_extra={"parameters": [SESSION_ID]},
)
async def read_session(request: Request) -> Response:
    """The belief and the latest reply."""
    runtime, name = runtime_of(request), session_id(request)
    (stored,) = await runtime.guard.aside(lambda: runtime.store.read([name]))
    if stored is None:
        raise RefusalError(ProblemType.NOT_FOUND, _NO_SESSION)
    session = decode(stored)
    conversation, reply = session.conversation, session.reply(name)
    belief = belief_of(conversation.search)
    return json_response(
        SessionView(name, conversation.turn, conversation.domain, session.policy, belief, reply)
    )


@router.delete(
    "/sessions/{id}",
    status_code=204,
    responses=may_fail(404, 422, 503),
    openapi_extra={"parameters": [SESSION_ID]},
)
async def delete_session(request: Request) -> Response:
    """Forget a session."""
    runtime, name = runtime_of(request), session_id(request)
    if not await runtime.guard.aside(lambda: runtime.store.delete(name), "try again"):
        raise RefusalError(ProblemType.NOT_FOUND, _NO_SESSION)
    return Response(status_code=204)
