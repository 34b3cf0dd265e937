"""Takes a batch of turns, each of another session: read, compute, compare-and-set."""

from collections.abc import Sequence

from msgspec import Struct

from dialogue_core.errors import InputError
from dialogue_engine.engine import Engine
from dialogue_engine.explanation import explain
from dialogue_engine.listener import Input, Listener
from dialogue_engine.problems import ProblemType
from dialogue_engine.reply import Reply
from policies.common.decisions import GREEDY, Exploration
from policies.learning.wire import pack
from policies.models.folder import CANDIDATE, DEFAULT_POLICY
from service.http.problems import RefusalError, refusal_of
from service.loading.domains import Domains, ServedDomain
from service.loading.policies import Agent, NotLoadedError, PolicyRegistry
from service.stores.base import STAMP_BYTES, Store, StoreError, Write
from service.stores.outages import UNCERTAIN, UNCHANGED, OutageGuard
from service.telemetry.logs import log
from service.telemetry.metrics import Metrics
from service.turns.codec import decode, encode
from service.turns.job import Cast, Job, Wanted
from service.turns.session import Session

_TRAINING_TTL_SECONDS = 300


class _Opened(Struct):
    job: Job
    session: Session
    stamp: bytes
    given: Input


_Taken = tuple[_Opened, Reply, Write]


class Unfinished(Struct):
    """The jobs of a batch that have to be served again."""

    overtaken: list[Job] = []
    """Another turn of their session was committed first."""
    unread: list[tuple[Job, Listener]] = []
    unloaded: dict[Wanted, list[Job]] = {}


class Worker:
    def __init__(
        self,
        store: Store,
        guard: OutageGuard,
        domains: Domains,
        registry: PolicyRegistry,
        metrics: Metrics,
        ttl: int,
    ) -> None:
        self._store = store
        self._guard = guard
        self._domains = domains
        self._registry = registry
        self._metrics = metrics
        self._ttl = ttl

    def listener_for(self, job: Job) -> Listener | None:
        """The one that must read this turn, if that is known without its session."""
        served = self._domains.served
        only = self._domains.first if len(served) == 1 else ""
        name = job.request.get("domain") or only
        return served[name].listener if name in served else None

    async def serve(self, jobs: Sequence[Job]) -> Unfinished:
        """It waits for nothing but the store."""
        stored = await self._guard(self._store.read([job.session_id for job in jobs]))
        unfinished = Unfinished()
        taken = self._take(jobs, stored, unfinished)
        if not taken:
            return unfinished

        writes = [write for _, _, write in taken]
        committed = await self._guard(self._store.commit(writes), UNCERTAIN)
        for (turn, reply, _), won in zip(taken, committed, strict=True):
            if won:
                turn.job.finish(reply)
                policy = "training" if turn.job.exploration else reply.policy
                conversation = turn.session.conversation
                self._metrics.turns(conversation.domain, policy, conversation.search.action).inc()
            else:
                self._metrics.conflicts.inc()
                unfinished.overtaken.append(turn.job)
        return unfinished

    async def load(self, wanted: Wanted) -> Cast:
        return await self._registry.once_loaded(lambda: self._cast(wanted))

    async def begin(self, session_id: str, domain: str | None, policy: str | None) -> Reply:
        """Store a session that has only been greeted."""
        session = Session(asked_for=policy or DEFAULT_POLICY)
        served, agent = await self.load(_choose(session, domain, policy, self._domains.first))
        session.use_policy(agent.label, agent.digest)
        session.conversation.enter(served.domain)
        session.display = served.presenter.greeting()
        write = Write(session_id, b"", encode(session), self._ttl)

        async def create() -> None:
            if await self._store.commit([write]) != [True]:
                raise StoreError("a new session, which had no rival, was not taken")

        await self._guard.aside(create, "try again")
        return session.reply(session_id)

    def _take(
        self, jobs: Sequence[Job], stored: Sequence[bytes | None], unfinished: Unfinished
    ) -> list[_Taken]:
        """Nothing is stored yet, so after a fault each turn can start again by itself."""
        aside = Unfinished()
        try:
            groups = self._open(jobs, stored, aside)
            taken = [turn for key, group in groups.items() for turn in self._compute(*key, group)]
        except Exception:
            if len(jobs) == 1:
                log.exception("a turn failed")
                jobs[0].finish(
                    RefusalError(ProblemType.FAULT, f"askback failed on this turn; {UNCHANGED}")
                )
        else:
            unfinished.unread += aside.unread
            for wanted, waiting in aside.unloaded.items():
                unfinished.unloaded.setdefault(wanted, []).extend(waiting)
            return taken
        return [
            turn
            for job, value in zip(jobs, stored, strict=True)
            if not job.done.done()
            for turn in self._take([job], [value], unfinished)
        ]

    def _open(
        self, jobs: Sequence[Job], stored: Sequence[bytes | None], aside: Unfinished
    ) -> dict[tuple[ServedDomain, Agent, Exploration | None], list[_Opened]]:
        """Answer retries and bad requests, set aside what must wait, and group the rest."""
        groups: dict[tuple[ServedDomain, Agent, Exploration | None], list[_Opened]] = {}
        casts: dict[Wanted, Cast] = {}
        for job, value in zip(jobs, stored, strict=True):
            try:
                session = Session() if value is None else decode(value)
                if session.is_retry(job.turn, job.key, job.body):
                    self._metrics.retries.inc()
                    job.finish(session.reply(job.session_id))
                    continue
                domain, policy = job.request.get("domain"), job.request.get("policy")
                wanted = _choose(
                    session, domain, policy, self._domains.first, bool(job.exploration)
                )
                if job.loaded and job.loaded[0] == wanted:
                    served, agent = job.loaded[1]
                else:
                    served, agent = casts.get(wanted) or casts.setdefault(
                        wanted, self._cast(wanted)
                    )
                if job.read_by is not served.listener:
                    if job.slow_to_read:
                        aside.unread.append((job, served.listener))
                        continue
                    job.read(served.listener)
                if not session.conversation.turn:
                    _, session.asked_for, _ = wanted
                session.use_policy(agent.label, agent.digest)
                given = job.input()
            except NotLoadedError:
                aside.unloaded.setdefault(wanted, []).append(job)
            except RefusalError as refusal:
                job.finish(refusal)
            except InputError as error:
                job.finish(refusal_of(error))
            else:
                turn = _Opened(job, session, value[:STAMP_BYTES] if value else b"", given)
                groups.setdefault((served, agent, job.exploration), []).append(turn)
        return groups

    def _cast(self, wanted: Wanted) -> Cast:
        domain, policy, digest = wanted
        served = self._domains.get(domain)
        if digest:
            return served, self._registry.resume(policy, digest, served.domain)
        return served, self._registry.choose(policy, served.domain)

    def _compute(
        self,
        served: ServedDomain,
        agent: Agent,
        exploration: Exploration | None,
        group: list[_Opened],
    ) -> list[_Taken]:
        conversations = [turn.session.conversation for turn in group]
        turns = Engine(agent.manager, served.presenter).take_turns(
            conversations, [turn.given for turn in group], exploration or GREEDY
        )
        ttl = _TRAINING_TTL_SECONDS if exploration else self._ttl
        taken = []
        for position, turn in enumerate(group):
            job, session = turn.job, turn.session
            session.display = turns.displays[position]
            session.remember(job.key, job.body)
            reply = session.reply(job.session_id)
            if job.explain:
                reply = explain(
                    reply, agent.manager, served.presenter.speaker, turns.searches, position
                )
            if exploration:
                job.decision = pack(turns.searches.decisions, position)
            taken.append((turn, reply, Write(job.session_id, turn.stamp, encode(session), ttl)))
        return taken


def _choose(
    session: Session,
    domain: str | None,
    policy: str | None,
    first_domain: str,
    training: bool = False,
) -> Wanted:
    """The domain and policy of a session's next turn, and the digest that it is pinned to."""
    conversation = session.conversation
    if conversation.turn:
        session.check_fixed(domain, policy)
        return conversation.domain, session.policy, session.policy_digest
    if policy and f"@{CANDIDATE}" in policy and not training:
        raise InputError("only training sessions may use a candidate")
    policy = policy or session.asked_for or DEFAULT_POLICY
    return domain or conversation.domain or first_domain, policy, ""
