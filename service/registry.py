"""The policies being served. They follow the model folder, so all replicas agree on them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct

from dialogue.domain import Domain
from dialogue.errors import InputError
from policies.manager import Manager
from policies.models.folder import DEFAULT_POLICY, PROMOTIONS, RULE_NAMES, ModelFolder
from policies.models.policy import Policy, RulePolicy, load_model
from service.domains import Signature, signature
from service.logs import log
from service.metrics import Metrics

_LOADED_POLICIES = 12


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
    agents: dict[str, tuple[Domain, Agent | str]] = {}


class Registry:
    def __init__(self, folder: ModelFolder, metrics: Metrics) -> None:
        self.folder = folder
        self._metrics = metrics
        self._loaded: dict[str, _Loaded] = {}
        self._histories: dict[str, tuple[str, Signature, list[int]]] = {}
        # Off the event loop, and always the same thread, which keeps the allocator's memory flat.
        self._loader = ThreadPoolExecutor(max_workers=1)

    async def find(self, reference: str, domain: Domain) -> Agent:
        """The agent for `name@version`, or for the last promoted version of `name` that works."""
        if "@" in reference or reference in RULE_NAMES:
            return await self._agent(reference, domain)
        refusal = None
        for version in reversed(self._history(reference)):
            try:
                return await self._agent(f"{reference}@{version}", domain)
            except InputError as error:
                refusal = refusal or error
        raise refusal or InputError(f"no version of {reference} is promoted; name one, with @")

    async def resume(self, label: str, digest: str, domain: Domain) -> Agent:
        """The agent that a session began with or, if that is gone, the nearest thing to it."""
        for reference in (label, label.partition("@")[0]):
            try:
                agent = await self.find(reference, domain)
            except InputError:
                continue
            if agent.digest == digest or reference != label:
                return agent
        return await self.find(DEFAULT_POLICY, domain)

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
            history = self.folder.history(name)
        except (InputError, OSError) as error:
            if not known:
                raise InputError(f"the promotions of {name} cannot be read: {error}") from None
            history = known[2]
            self._reject(error)
        self._histories[name] = path, seen, history
        return history

    async def _agent(self, label: str, domain: Domain) -> Agent:
        loop, loaded = asyncio.get_running_loop(), self._loaded.get(label)
        if loaded is None or (loaded.path and signature(loaded.path) != loaded.signature):
            loaded = await loop.run_in_executor(self._loader, self._load, label, loaded)
        self._loaded.pop(label, None)
        self._loaded[label] = loaded  # The least recently used is first.
        if len(self._loaded) > _LOADED_POLICIES:
            del self._loaded[next(iter(self._loaded))]
        if isinstance(loaded.policy, str):
            raise InputError(loaded.policy)

        made_for, agent = loaded.agents.get(domain.name, (None, ""))
        if made_for is not domain:
            agent = await loop.run_in_executor(self._loader, self._employ, loaded.policy, domain)
            loaded.agents[domain.name] = domain, agent
        if isinstance(agent, str):
            raise InputError(agent)
        return agent

    def _load(self, label: str, before: _Loaded | None) -> _Loaded:
        if label in RULE_NAMES:
            return _Loaded(RulePolicy(label))
        file = self.folder.find(label)
        seen = signature(file.path)
        try:
            return _Loaded(load_model(file), str(file.path), seen)
        except InputError as error:
            reason = self._reject(error)
            # A good file that was overwritten with a bad one goes on serving from memory.
            kept = before.policy if before and not isinstance(before.policy, str) else reason
            return _Loaded(kept, str(file.path), seen)

    def _employ(self, policy: Policy, domain: Domain) -> Agent | str:
        try:
            return Agent(policy.label, policy.digest, policy.manager(domain))
        except InputError as error:
            return self._reject(error)

    def _reject(self, error: Exception) -> str:
        self._metrics.rejections.inc()
        log.error("a model is rejected", extra={"fields": {"cause": str(error)}})
        return str(error)
