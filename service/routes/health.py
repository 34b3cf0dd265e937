"""What orchestrators and monitors ask."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from dialogue_core.errors import InputError
from dialogue_engine.problems import ProblemType
from policies.models.folder import DEFAULT_POLICY
from service.http.problems import RefusalError
from service.routes.lean import may_fail, runtime_of

router = APIRouter(tags=["health"])


@router.get("/healthz", responses=may_fail())
async def alive() -> dict[str, str]:
    """Whether the process answers."""
    return {"status": "ok"}


@router.get("/readyz", responses=may_fail(503))
async def ready(request: Request) -> dict[str, str]:
    """Whether a turn would be served: a trial one is stored, and the default policy is loaded."""
    runtime = runtime_of(request)
    await runtime.guard.check()
    try:
        await runtime.registry.find(
            DEFAULT_POLICY, runtime.domains.get(runtime.domains.first).domain
        )
    except InputError as error:
        raise RefusalError(ProblemType.NO_POLICY, str(error)) from None
    return {"status": "ready"}


@router.get("/metrics", response_class=Response, responses=may_fail())
async def metrics(request: Request) -> Response:
    """Prometheus metrics, summed over all workers."""
    return Response(runtime_of(request).metrics.render(), media_type=CONTENT_TYPE_LATEST)
