"""The FastAPI application."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from pydantic import TypeAdapter
from starlette.exceptions import HTTPException

from dialogue_core.domain_folder import find_folder
from dialogue_core.errors import InputError
from dialogue_engine.problems import ProblemType
from dialogue_engine.request import SessionRequest, TurnRequest
from service.http.middleware import RequestMiddleware
from service.http.problems import Problem, RefusalError, refusal_of
from service.http.schema import BatchRequest, TrainingRequest
from service.loading.sources import DomainSource
from service.routes import health, inventory, page, sessions, turns
from service.routes.lean import SCHEMAS
from service.runtime import Runtime
from service.settings import Settings


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """Adds the schemas that lean routes refer to."""
        document = super().openapi()
        shapes = (TurnRequest, SessionRequest, BatchRequest, TrainingRequest, Problem)
        _, schemas = TypeAdapter.json_schemas(
            [(shape, "validation", TypeAdapter(shape)) for shape in shapes],
            ref_template=SCHEMAS + "{model}",
        )
        document["components"]["schemas"] |= schemas["$defs"]
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{}, {"key": []}]
        return document


def create_app(settings: Settings, sources: Sequence[DomainSource] = ()) -> FastAPI:
    """`sources` are the settings' domains, if a supervisor has found them already."""
    runtime = Runtime(settings, sources or [DomainSource(find_folder(d)) for d in settings.domain])
    routers = [turns.router, sessions.router, inventory.router, health.router, page.router]
    if settings.training:
        routers.append(turns.training_router)
    app = _Application(
        title="askback",
        summary="Post what your user may have said, and get what to say next.",
        version=version("askback"),
        routes=[route for router in routers for route in router.routes],
        lifespan=runtime.running,
        exception_handlers=dict.fromkeys((RefusalError, InputError, HTTPException), _refuse),
        # Relative to the document, so that it holds under any proxy's prefix.
        servers=[{"url": "."}],
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.runtime = runtime
    app.mount("/static", page.PageFiles())
    app.add_middleware(RequestMiddleware, settings, runtime.metrics, runtime.access_log)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["Authorization", "Idempotency-Key", "X-Request-ID"],
            expose_headers=["Retry-After", "X-Request-ID"],
        )
    return app


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        kind = ProblemType.WRONG_METHOD if error.status_code == 405 else ProblemType.NO_ROUTE
        error = RefusalError(kind, f"{error.detail}; see /docs", error.headers)
    return (error if isinstance(error, RefusalError) else refusal_of(error)).response()
