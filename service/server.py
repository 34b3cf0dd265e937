"""Runs the application under uvicorn, in one process or several."""

import logging
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from pydantic import BaseModel
from starlette.types import ASGIApp

from dialogue_core.domain_folder import find_folder
from dialogue_core.errors import InputError
from service.http.protocol import NoUpgradeProtocol
from service.loading.sources import DomainSource
from service.settings import Settings
from service.stores import open_store
from service.telemetry.logs import LOG_CONFIG, log

_HANDOVER = "_ASKBACK_HANDOVER"
# For this status uvicorn's supervisor stops, where it would start another worker for any other.
_CANNOT_START = 3

UVICORN_OPTIONS: dict[str, Any] = {
    "access_log": False,
    "http": NoUpgradeProtocol,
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


class _Handover(BaseModel):
    settings: Settings
    sources: list[DomainSource]
    failure_note: Path
    """Where a worker that cannot start says why."""


def serve(settings: Settings) -> None:
    options: dict[str, Any] = UVICORN_OPTIONS | {"host": settings.host, "port": settings.port}
    logging.captureWarnings(True)
    if settings.workers == 1:
        from service.app import create_app

        return uvicorn.run(create_app(settings), **options)

    # A mistake is reported once and plainly here, not by each worker as it crashes.
    open_store(settings.store)
    with tempfile.TemporaryDirectory(prefix="askback-") as scratch:
        handover = _Handover(
            settings=settings,
            sources=[
                DomainSource.with_spare(find_folder(domain), Path(scratch, f"domain-{n}.zip"))
                for n, domain in enumerate(settings.domain)
            ],
            failure_note=Path(scratch, "failure.txt"),
        )
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = scratch
        os.environ[_HANDOVER] = handover.model_dump_json()
        uvicorn.run(f"{__name__}:worker_app", factory=True, workers=settings.workers, **options)
        if handover.failure_note.exists():
            raise InputError(handover.failure_note.read_text(encoding="utf-8"))
    return None


def worker_app() -> ASGIApp:
    threading.Thread(target=_stop_with_supervisor, name="orphan", daemon=True).start()
    logging.captureWarnings(True)
    handover = _Handover.model_validate_json(os.environ[_HANDOVER])
    try:
        from service.app import create_app  # The supervisor has no need of torch.

        return create_app(handover.settings, handover.sources)
    except Exception as error:
        log.exception("a worker cannot start")
        with suppress(OSError):
            handover.failure_note.write_text(f"a worker cannot start: {error}", encoding="utf-8")
        sys.exit(_CANNOT_START)


def _stop_with_supervisor() -> None:
    """Or workers would go on holding the port after it was killed."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        signal.raise_signal(signal.SIGTERM)
