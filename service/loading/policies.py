"""The policies being served. They follow the model folder, so all replicas agree on them."""

import asyncio
from collections.abc import Callable, Container
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from cachetools import LRUCache
from msgspec import Struct

from dialogue_core.domain import Domain
from dialogue_core.errors import InputError
from policies.manager import Manager
from policies.models.folder import (
    DEFAULT_POLICY,
    PROMOTIONS,
    ModelFolder,
    ModelPath,
    Promotions,
    UnknownModelError,
)
from policies.models.manifest import Needs
from policies.models.policy import Model, Policy, RulePolicy, load_model
from policies.registry import RULES
from service.loading.domains import Domains
from service.loading.sources import Signature, signature
from service.telemetry.logs import log
from service.telemetry.metrics import Metrics

_Found = TypeVar("_Found")

_SPARE_POLICIES = 12
"""How many stay loaded beside those that a bare name leads to."""


class NotLoadedError(Exception):
    """The answer depends on a file that has yet to be read. See `PolicyRegistry.once_loaded`."""

    def __init__(self, label: str, domain: Domain) -> None:
        self.label, self.domain = label, domain


class Agent(Struct, eq=False):
    """A policy at work in a domain."""

    label: str
    digest: str
    manager: Manager


class _Loaded(Struct):
    policy: Policy | str
    """Or why its file was rejected."""
    path: str = ""
    signature: Signature = None
    agents: dict[Domain, Agent | str] = {}
    """For each domain, its agent or why it has none."""

    def is_current(self) -> bool:
        return not self.path or signature(self.path) == self.signature


class PolicyRegistry:
    def __init__(self, folder: ModelFolder, domains: Domains, metrics: Metrics) -> None:
        self.folder = folder
        self._domains = domains
        self._metrics = metrics
        self._spare = LRUCache[str, _Loaded](_SPARE_POLICIES)
        self._pinned: dict[str, _Loaded] = {}
        self._histories: dict[str, tuple[str, Signature, list[int]]] = {}
        self._tried: dict[tuple[str, str], list[str]] = {}
        self._missing: set[str] = set()
        self._preparing = asyncio.Lock()
        # Off the event loop, and always the same thread, which keeps the allocator's memory flat.
        self._loader = ThreadPoolExecutor(max_workers=1)

    async def once_loaded(self, lookup: Callable[[], _Found]) -> _Found:
        """The result of a call to `choose` or `resume`, after loading whatever it needs."""
        while True:
            try:
                return lookup()
            except NotLoadedError as needed:
                with suppress(UnknownModelError):  # It has just gone, as the lookup will find.
                    await self._prepare(needed.label, needed.domain)

    async def find(self, reference: str, domain: Domain) -> Agent:
        return await self.once_loaded(partial(self.choose, reference, domain))

    def choose(self, reference: str, domain: Domain) -> Agent:
        """The agent for `name@version`, or for the last promoted version of `name` that works."""
        if "@" in reference or reference in RULES:
            return self._agent(reference, domain)
        refusal, history = None, self._history(reference)
        tried = self._tried[reference, domain.name] = []
        for version in reversed(history):
            tried.append(label := f"{reference}@{version}")
            try:
                return self._agent(label, domain)
            except InputError as error:
                if isinstance(error, UnknownModelError) and label not in self._missing:
                    self._missing.add(label)
                    self._reject(f"{label} is promoted, and its file is gone")
                refusal = refusal or error
        raise refusal or InputError(f"no version of {reference} is promoted; name one, with @")

    def resume(self, label: str, digest: str, domain: Domain) -> Agent:
        """The agent that a session began with or, if that is gone, the nearest thing to it."""
        for reference in (label, label.partition("@")[0]):
            try:
                agent = self.choose(reference, domain)
            except InputError:
                continue
            if agent.digest == digest or reference != label:
                return agent
        return self.choose(DEFAULT_POLICY, domain)

    async def prepare_for(self, fresh: Domain) -> None:
        """Ready the policies at work in a domain for its next revision, before it is served."""
        for label, loaded in self._all_held().items():
            if any(domain.name == fresh.name for domain in loaded.agents):
                with suppress(UnknownModelError):
                    await self._prepare(label, fresh)

    def release_all_but(self, served: Container[Domain]) -> None:
        """Let go of the domains that have been replaced."""
        for loaded in self._all_held().values():
            loaded.agents = {d: agent for d, agent in loaded.agents.items() if d in served}

    def close(self) -> None:
        self._loader.shutdown()

    def _history(self, name: str) -> list[int]:
        known = self._histories.get(name)
        if known and signature(known[0]) == known[1]:
            return known[2]
        self.folder.check_exists(name)
        path = str(self.folder.path / name / PROMOTIONS)
        seen = signature(path)
        try:
            promotions = self.folder.promotions(name)
        except InputError as error:
            if not known:
                raise
            promotions = Promotions(known[2], str(error))
        if promotions.damage:
            self._reject(promotions.damage)
        history = known[2] if known and promotions.is_lost else promotions.history
        self._histories[name] = path, seen, history
        return history

    def _agent(self, label: str, domain: Domain) -> Agent:
        loaded = self._held(label)
        if not (loaded and loaded.is_current() and domain in loaded.agents):
            if label not in RULES:
                self.folder.find(label)  # Nobody need wait to hear that there is no such file.
            raise NotLoadedError(label, domain)
        agent = loaded.agents[domain]
        if isinstance(agent, str):
            raise InputError(agent)
        return agent

    async def _prepare(self, label: str, domain: Domain) -> None:
        file = None if label in RULES else self.folder.find(label)
        in_loader = partial(asyncio.get_running_loop().run_in_executor, self._loader)
        async with self._preparing:  # Whoever comes second finds the work done.
            loaded = self._held(label)
            if not (loaded and loaded.is_current()):
                loaded = (
                    await in_loader(self._load, file, loaded)
                    if file
                    else _Loaded(RulePolicy(label))
                )
            if domain not in loaded.agents:
                loaded.agents[domain] = await in_loader(self._employ, loaded.policy, domain)
            self._keep(label, loaded)

    def _held(self, label: str) -> _Loaded | None:
        return self._pinned.get(label) or self._spare.get(label)

    def _all_held(self) -> dict[str, _Loaded]:
        return {**self._spare, **self._pinned}

    def _keep(self, label: str, loaded: _Loaded) -> None:
        """Pin what a bare name leads to. The rest stay only while they are in use."""
        needed = set(RULES).union(*self._tried.values())
        held = self._pinned | {name: self._spare.pop(name) for name in needed & self._spare.keys()}
        held[label] = loaded
        self._pinned = {name: held[name] for name in held if name in needed}
        self._spare.update({name: held[name] for name in held if name not in needed})

    def _load(self, file: ModelPath, before: _Loaded | None) -> _Loaded:
        seen = signature(file.path)
        try:
            return _Loaded(load_model(file), str(file.path), seen)
        except Exception as error:
            reason = self._reject(_reason(file.label, error))
            # A good file that was overwritten with a bad one goes on serving from memory.
            kept = before.policy if before and not isinstance(before.policy, str) else reason
            return _Loaded(kept, str(file.path), seen)

    def _employ(self, policy: Policy | str, domain: Domain) -> Agent | str:
        if isinstance(policy, str):
            return policy
        try:
            return Agent(policy.label, policy.digest, policy.manager(domain))
        except Exception as error:
            reason = _reason(policy.label, error)
            return reason if self._is_for_another(policy, domain) else self._reject(reason)

    def _is_for_another(self, policy: Policy, domain: Domain) -> bool:
        """Whether it was laid out for another served domain, so that nothing is amiss."""
        needs = policy.manifest.domain if isinstance(policy, Model) else None
        return bool(
            needs
            and not _fits(needs, domain)
            and any(_fits(needs, served.domain) for served in self._domains.served.values())
        )

    def _reject(self, reason: str) -> str:
        self._metrics.rejections.inc()
        log.error("a model is rejected", extra={"fields": {"cause": reason}})
        return reason


def _reason(label: str, error: Exception) -> str:
    """A foreign file can make torch raise anything."""
    if isinstance(error, InputError):
        return str(error)
    last_line = str(error).strip().rpartition("\n")[2]
    return f"{label} is rejected: {type(error).__name__}: {last_line}"


def _fits(needs: Needs, domain: Domain) -> bool:
    try:
        needs.check(domain)
    except InputError:
        return False
    return True
