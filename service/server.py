"""Runs the application under uvicorn, in one process or several."""

import os
import tempfile
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from dialogue_core.domain_folder import load_domain
from service.settings import Settings
from service.stores import open_store
from service.telemetry.logs import LOG_CONFIG

_HANDOVER = "_ASKBACK_WORKER_SETTINGS"

UVICORN_OPTIONS: dict[str, Any] = {
    "access_log": False,
    "log_config": LOG_CONFIG,
    "proxy_headers": False,
    "server_header": False,
    "ws": "none",
    "timeout_graceful_shutdown": 8,
    # Longer than a proxy's idle time, so that it never sends down a connection being closed.
    "timeout_keep_alive": 75,
    # Time to load torch's libraries, but no more: a worker that dies as it is asked takes this
    # long to be replaced.
    "timeout_worker_healthcheck": 15,
}


def serve(settings: Settings) -> None:
    options: dict[str, Any] = UVICORN_OPTIONS | {"host": settings.host, "port": settings.port}
    if settings.workers == 1:
        from service.app import create_app

        return uvicorn.run(create_app(settings), **options)

    # A mistake is reported once and plainly here, not by each worker as it crashes.
    open_store(settings.store)
    for domain in settings.domain:
        load_domain(domain)
    with tempfile.TemporaryDirectory(prefix="askback-metrics-") as metrics:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
        os.environ[_HANDOVER] = settings.model_dump_json()
        return uvicorn.run(
            f"{__name__}:worker_app", factory=True, workers=settings.workers, **options
        )


def worker_app() -> ASGIApp:
    from service.app import create_app  # The supervisor has no need of torch.

    return create_app(Settings.model_validate_json(os.environ[_HANDOVER]))
