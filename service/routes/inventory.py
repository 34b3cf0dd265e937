"""What the service has to offer: domains and policies."""

import asyncio
from contextlib import suppress
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response
from msgspec.structs import replace

from dialogue_core.domain import Domain
from dialogue_core.errors import InputError, unknown
from dialogue_engine.problems import ProblemType
from dialogue_engine.turn_schema import turn_schema
from policies.common.options import popular_values
from policies.registry import RULES
from service.http.problems import RefusalError
from service.http.schema import DomainExport, DomainView, ModelView, SlotView, TaskView
from service.loading.domains import ServedDomain
from service.routes.lean import json_response, may_fail, runtime_of
from service.runtime import Runtime

router = APIRouter(tags=["inventory"])


@router.get("/domains", responses=may_fail())
async def list_domains(request: Request) -> list[DomainView]:
    """The domains being served. The first is the default."""
    served = list(runtime_of(request).domains.served.values())
    return [await asyncio.to_thread(_describe, each) for each in served]


@router.get("/domains/{name}", response_model=DomainExport, responses=may_fail(404, 422))
async def export_domain(name: str, request: Request) -> Response:
    """A whole domain, as a simulator needs it."""
    return await runtime_of(request).in_background(_export, _find(name, request).domain)


@router.get("/domains/{name}/schema", responses=may_fail(404, 422))
async def domain_schema(name: str, request: Request) -> dict[str, Any]:
    """A JSON Schema whose instances are turns in this domain, for a language model to fill in."""
    served = _find(name, request)
    return await asyncio.to_thread(turn_schema, served.domain, served.presenter.speaker)


@router.get("/models", responses=may_fail())
async def list_models(request: Request) -> list[ModelView]:
    """The policies that a session can ask for."""
    runtime = runtime_of(request)
    return [await _inspect(runtime, name) for name in (*runtime.registry.folder.names(), *RULES)]


def _find(name: str, request: Request) -> ServedDomain:
    served = runtime_of(request).domains.served
    if name not in served:
        raise RefusalError(ProblemType.NOT_FOUND, unknown("domain", name, served))
    return served[name]


def _describe(served: ServedDomain) -> DomainView:
    domain, speaker = served.domain, served.presenter.speaker
    catalogue, about = domain.catalogue, domain.description
    slots = {
        name: SlotView(
            slot.role,
            speaker.label(name),
            len(domain.values(name)) if name in domain.informable else 0,
            popular_values(catalogue, name, catalogue.everything) if name in domain.search else [],
            slot.type,
            slot.unit,
        )
        for name, slot in domain.slots.items()
    }
    tasks = {
        name: TaskView(
            task.label or name, {k: f.type for k, f in task.fields.items()}, bool(task.url)
        )
        for name, task in about.tasks.items()
    }
    size = catalogue.size
    return DomainView(domain.name, about.noun, about.about, domain.revision, size, slots, tasks)


def _export(domain: Domain) -> Response:
    # Item by item: one call to encode them all would keep the GIL for as long.
    encode, rows = msgspec.json.Encoder().encode, range(domain.catalogue.size)
    items = b"[%b]" % b",".join([encode(domain.catalogue.item(row)) for row in rows])
    # A task's URL may hold a secret, and a copy of the domain must not call it.
    tasks = {name: replace(task, url="") for name, task in domain.description.tasks.items()}
    return json_response(
        {"description": replace(domain.description, tasks=tasks), "items": msgspec.Raw(items)}
    )


async def _inspect(runtime: Runtime, name: str) -> ModelView:
    registry = runtime.registry
    view = ModelView(name, registry.folder.versions(name), None, {}, {})
    for domain_name, served in list(runtime.domains.served.items()):
        with suppress(InputError):
            view.serving[domain_name] = (await registry.find(name, served.domain)).label
        try:
            promotions = registry.folder.promotions(name)
            view.promoted = promotions.history[-1] if promotions.history else None
            if promotions.damage:
                raise InputError(promotions.damage)
            await registry.find(f"{name}@{view.promoted}" if view.promoted else name, served.domain)
        except InputError as error:
            view.rejected[domain_name] = str(error)
    return view
