"""Takes a batch of turns, each of another session: read, compute, compare-and-set."""

import asyncio
from collections.abc import Sequence

from msgspec import Struct

from dialogue.acts import Heard
from dialogue.errors import InputError
from dialogue.reply import Reply
from dialogue.request import TurnRequest
from policies.choices import GREEDY, Exploration
from policies.models.folder import CANDIDATE, DEFAULT_POLICY
from policies.presenting import explain, to_reply
from policies.wire import Decision, pack
from service.domains import Domains, ServedDomain
from service.guard import UNCERTAIN, UNCHANGED, Guard
from service.logs import log
from service.metrics import Metrics
from service.problems import RefusalError
from service.registry import Agent, Registry
from service.session import Session, decode, encode, fingerprint
from service.stores.base import STAMP_BYTES, Store, Write

_TRAINING_TTL_SECONDS = 300


class Job(Struct):
    """One turn on its way through the service."""

    session_id: str
    request: TurnRequest
    turn: int | None
    key: bytes
    body: bytes
    explain: bool
    done: asyncio.Future[Reply | RefusalError]
    exploration: Exploration | None = None
    """Set for training sessions only."""
    decision: Decision | None = None
    attempts: int = 0

    def finish(self, result: Reply | RefusalError) -> None:
        if not self.done.done():
            self.done.set_result(result)


def new_job(
    session_id: str,
    request: TurnRequest,
    key: str | None,
    explain: bool,
    exploration: Exploration | None = None,
) -> Job:
    turn = request.pop("turn", None)
    key_hash = fingerprint(key) if key else b""
    done = asyncio.get_running_loop().create_future()
    return Job(
        session_id, request, turn, key_hash, fingerprint(request), explain, done, exploration
    )


class _Opened(Struct):
    job: Job
    session: Session
    stamp: bytes
    heard: Heard


_Cast = tuple[ServedDomain, Agent]
_Taken = tuple[_Opened, Reply, Write]


class Worker:
    def __init__(
        self,
        store: Store,
        guard: Guard,
        domains: Domains,
        registry: Registry,
        metrics: Metrics,
        ttl: int,
    ) -> None:
        self._store = store
        self._guard = guard
        self._domains = domains
        self._registry = registry
        self._metrics = metrics
        self._ttl = ttl

    async def serve(self, jobs: Sequence[Job]) -> list[Job]:
        """Finishes the jobs, but for those returned: another replica's turn got there first."""
        stored = await self._guard(self._store.read([job.session_id for job in jobs]))
        taken = await self._take(jobs, stored)
        if not taken:
            return []

        writes = [write for _, _, write in taken]
        committed = await self._guard(self._store.commit(writes), UNCERTAIN)
        overtaken = []
        for (turn, reply, _), won in zip(taken, committed, strict=True):
            if won:
                turn.job.finish(reply)
                policy = "training" if turn.job.exploration else reply.policy
                self._metrics.turns(turn.session.domain, policy, turn.session.state.action).inc()
            else:
                self._metrics.conflicts.inc()
                overtaken.append(turn.job)
        return overtaken

    async def begin(self, session_id: str, domain: str | None, policy: str | None) -> Reply:
        """Store a session that has only been greeted."""
        session = Session()
        served, agent = await self._cast(_choose(session, domain, policy, self._domains.first))
        _assign(session, served, agent)
        session.display = served.presenter.display(session.state)
        write = Write(session_id, b"", encode(session), self._ttl)
        await self._guard.aside(lambda: self._store.commit([write]))
        return to_reply(session_id, session.policy, session.state, session.display)

    async def _take(self, jobs: Sequence[Job], stored: Sequence[bytes | None]) -> list[_Taken]:
        """Nothing is stored yet, so after a fault each turn can start again by itself."""
        try:
            groups = await self._open(jobs, stored)
            return [turn for key, group in groups.items() for turn in self._compute(*key, group)]
        except Exception:
            if len(jobs) == 1:
                log.exception("a turn failed")
                jobs[0].finish(RefusalError(500, f"askback failed on this turn; {UNCHANGED}"))
        return [
            turn
            for job, value in zip(jobs, stored, strict=True)
            if not job.done.done()
            for turn in await self._take([job], [value])
        ]

    async def _open(
        self, jobs: Sequence[Job], stored: Sequence[bytes | None]
    ) -> dict[tuple[ServedDomain, Agent, Exploration | None], list[_Opened]]:
        """Answer retries and bad requests, and group the rest by who will take the turn."""
        groups: dict[tuple[ServedDomain, Agent, Exploration | None], list[_Opened]] = {}
        casts: dict[tuple[str, str, str], _Cast] = {}
        for job, value in zip(jobs, stored, strict=True):
            try:
                session = Session() if value is None else decode(value)
                if session.is_retry(job.turn, job.key, job.body):
                    self._metrics.retries.inc()
                    job.finish(
                        to_reply(job.session_id, session.policy, session.state, session.display)
                    )
                    continue
                domain, policy = job.request.get("domain"), job.request.get("policy")
                wanted = _choose(
                    session, domain, policy, self._domains.first, bool(job.exploration)
                )
                if wanted not in casts:
                    casts[wanted] = await self._cast(wanted)
                served, agent = casts[wanted]
                _assign(session, served, agent)
                heard = served.listener.hear(job.request, session.state)
            except RefusalError as refusal:
                job.finish(refusal)
            except InputError as error:
                job.finish(RefusalError(422, str(error)))
            else:
                turn = _Opened(job, session, value[:STAMP_BYTES] if value else b"", heard)
                groups.setdefault((served, agent, job.exploration), []).append(turn)
        return groups

    async def _cast(self, wanted: tuple[str, str, str]) -> _Cast:
        domain, policy, digest = wanted
        served = self._domains.get(domain)
        if digest:
            return served, await self._registry.resume(policy, digest, served.domain)
        return served, await self._registry.find(policy, served.domain)

    def _compute(
        self,
        served: ServedDomain,
        agent: Agent,
        exploration: Exploration | None,
        group: list[_Opened],
    ) -> list[_Taken]:
        states, heard = [turn.session.state for turn in group], [turn.heard for turn in group]
        turns = agent.manager.take_turns(states, heard, exploration or GREEDY)
        ttl = _TRAINING_TTL_SECONDS if exploration else self._ttl
        taken = []
        for position, turn in enumerate(group):
            job, session = turn.job, turn.session
            session.display = served.presenter.display(session.state)
            session.remember(job.key, job.body)
            reply = to_reply(job.session_id, agent.label, session.state, session.display)
            if job.explain:
                reply = explain(reply, agent.manager, turns, position)
            if exploration:
                job.decision = pack(turns.choices, position)
            taken.append((turn, reply, Write(job.session_id, turn.stamp, encode(session), ttl)))
        return taken


def _choose(
    session: Session,
    domain: str | None,
    policy: str | None,
    first_domain: str,
    training: bool = False,
) -> tuple[str, str, str]:
    """The domain and policy of a session's next turn, and the digest that it is pinned to."""
    if session.state.turn:
        session.check_fixed(domain, policy)
        return session.domain, session.policy, session.policy_digest
    if policy and f"@{CANDIDATE}" in policy and not training:
        raise InputError("only training sessions may use a candidate")
    session.asked_for = policy or session.asked_for or DEFAULT_POLICY
    return domain or session.domain or first_domain, session.asked_for, ""


def _assign(session: Session, served: ServedDomain, agent: Agent) -> None:
    domain = served.domain
    if session.domain_revision != domain.revision:
        session.domain, session.domain_revision = domain.name, domain.revision
        if session.state.turn:
            session.state.fit_to(domain)
    if session.policy_digest != agent.digest:
        session.policy_digest, session.state.memory = agent.digest, {}
    session.policy = agent.label
