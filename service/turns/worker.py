"""Takes a batch of turns, each of another session: read, compute, compare-and-set."""

import time
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from dialogue_core.conversation import ConversationState
from dialogue_core.errors import InputError
from dialogue_engine.engine import Engine, Turn
from dialogue_engine.explanation import explain
from dialogue_engine.listener import Input, Reads, open_input
from dialogue_engine.presenter import as_call
from dialogue_engine.problems import ProblemType
from dialogue_engine.reply import Reply
from policies.common.decisions import GREEDY, Exploration
from policies.learning.wire import pack
from service.http.problems import RefusalError, refusal_of
from service.loading.domains import Domains
from service.loading.policies import NotLoadedError, PolicyRegistry
from service.stores.base import STAMP_BYTES, Store, StoreError, Write
from service.stores.outages import UNCERTAIN, UNCHANGED, OutageGuard
from service.telemetry.logs import log
from service.telemetry.metrics import Metrics
from service.turns.casting import Cast, Wanted, cast_for, wanted_by
from service.turns.codec import decode, encode
from service.turns.job import LEASE_SECONDS, RETRY_SECONDS, Job, Outgoing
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
    unread: list[tuple[Job, Reads]] = []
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

    def listener_for(self, job: Job) -> Reads | None:
        """The one that must read this turn, if that is known without its session."""
        only = self._domains.first if len(self._domains.served) == 1 else ""
        if names := job.request.get("domain") or only:
            with suppress(InputError):
                return self._domains.listener_of(self._domains.several(names))
        return None

    async def serve(self, jobs: Sequence[Job]) -> Unfinished:
        """It waits for nothing but the store."""
        stored = await self._guard(self._store.read([job.session_id for job in jobs]))
        unfinished = Unfinished()
        taken = self._take(jobs, stored, unfinished)
        if not taken:
            return unfinished

        # An entry without its call is harmless, and a call without its entry could be lost.
        if entries := [turn.job.outgoing.entry for turn, _, _ in taken if turn.job.outgoing]:
            await self._guard(self._store.schedule(entries, time.time() + LEASE_SECONDS))
        writes = [write for _, _, write in taken]
        committed = await self._guard(self._store.commit(writes), UNCERTAIN)
        for (turn, reply, _), won in zip(taken, committed, strict=True):
            if won:
                turn.job.finish(reply)
                policy = "training" if turn.job.exploration else reply.policy
                conversation = turn.session.conversation
                if not turn.job.result:
                    self._metrics.turns(conversation.domain, policy, conversation.action).inc()
            else:
                self._metrics.conflicts.inc()
                unfinished.overtaken.append(turn.job)
        return unfinished

    async def load(self, wanted: Wanted) -> Cast:
        return await self._registry.once_loaded(lambda: self._cast(wanted))

    async def begin(self, session_id: str, domain: str | None, policy: str | None) -> Reply:
        """Store a session that has only been greeted."""
        wanted = wanted_by(Session(), domain, policy, self._domains.first, training=False)
        session = _new_session(wanted, cast := await self.load(wanted))
        session.display = cast.served[0].presenter.greeting([each.domain for each in cast.served])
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
    ) -> dict[tuple[Cast, Exploration | None], list[_Opened]]:
        """Answer retries and bad requests, set aside what must wait, and group the rest."""
        groups: dict[tuple[Cast, Exploration | None], list[_Opened]] = {}
        casts: dict[Wanted, Cast] = {}
        for job, value in zip(jobs, stored, strict=True):
            try:
                session = Session() if value is None else decode(value)
                if self._changes_nothing(job, session):
                    job.outgoing = self._outgoing(job, session)
                    job.finish(session.reply(job.session_id))
                    continue
                domain, policy = job.request.get("domain"), job.request.get("policy")
                is_training = job.exploration is not None
                wanted = wanted_by(session, domain, policy, self._domains.first, is_training)
                if job.loaded and job.loaded[0] == wanted:
                    cast = job.loaded[1]
                else:
                    cast = casts.get(wanted) or casts.setdefault(wanted, self._cast(wanted))
                if job.read_by is not cast.listener and not job.result:
                    if job.slow_to_read:
                        aside.unread.append((job, cast.listener))
                        continue
                    job.read(cast.listener)
                if not session.conversation.turn:
                    session = _new_session(wanted, cast)
                session.use_policy(cast.agents[0].label, cast.agents[0].digest)
                given = (
                    Input(now=job.request.get("now"), result=job.result)
                    if job.result
                    else job.input()
                )
            except NotLoadedError:
                aside.unloaded.setdefault(wanted, []).append(job)
            except RefusalError as refusal:
                job.finish(refusal)
            except InputError as error:
                job.finish(refusal_of(error))
            else:
                turn = _Opened(job, session, value[:STAMP_BYTES] if value else b"", given)
                groups.setdefault((cast, job.exploration), []).append(turn)
        return groups

    def _changes_nothing(self, job: Job, session: Session) -> bool:
        """Whether it is a retry, or brings a result that no call awaits."""
        posted, call = job.request.get("result"), session.conversation.call
        if (posted or job.result) and not session.policy:
            raise RefusalError(ProblemType.SESSION_GONE, "this session has expired or was deleted")
        if job.result:
            return not (call and call.id == job.result.id)
        if posted and not session.conversation.awaits(posted["id"]):
            open_input(job.request)  # What is wrong with it is still said.
            return True
        if is_retry := session.is_retry(job.turn, job.key, job.body):
            self._metrics.retries.inc()
        return is_retry

    def _cast(self, wanted: Wanted) -> Cast:
        return cast_for(wanted, self._domains, self._registry)

    def _compute(
        self, cast: Cast, exploration: Exploration | None, group: list[_Opened]
    ) -> list[_Taken]:
        engine, spoken = cast.engine(), [opened for opened in group if not opened.job.result]
        turns = engine.take_turns(
            [opened.session.conversation for opened in spoken],
            [opened.given for opened in spoken],
            exploration or GREEDY,
        )
        for opened, turn in zip(spoken, turns, strict=True):
            opened.session.remember(opened.job.key, opened.job.body)
            if exploration and turn.searches:
                opened.job.decision = pack(turn.searches.decisions, turn.position)
        return [
            *map(self._wrap_up, spoken, turns),
            *(self._wrap_up(each, _settle(engine, each)) for each in group if each.job.result),
        ]

    def _wrap_up(self, opened: _Opened, turn: Turn | None) -> _Taken:
        job, session = opened.job, opened.session
        ttl = _TRAINING_TTL_SECONDS if job.exploration else self._ttl
        if call := session.conversation.call:
            is_new = call.turn == session.conversation.turn and not call.posted
            if is_new and not job.exploration and self._domains.url_of(call.domain, call.task):
                call.posted = time.time()
            ttl = ttl and max(ttl, RETRY_SECONDS * bool(call.posted))
        job.outgoing = self._outgoing(job, session)
        if turn and turn.display:
            session.display = turn.display
        reply = session.reply(job.session_id)
        if job.explain and turn:
            reply = explain(reply, turn, session.conversation)
        return opened, reply, Write(job.session_id, opened.stamp, encode(session), ttl)

    def _outgoing(self, job: Job, session: Session) -> Outgoing | None:
        call = session.conversation.call
        if not (call and call.posted and call.turn == session.conversation.turn) or job.result:
            return None
        return Outgoing(job.session_id, as_call(call), call.posted, call.result)


def _new_session(wanted: Wanted, cast: Cast) -> Session:
    conversation = ConversationState.in_domains([served.domain for served in cast.served])
    return Session(wanted[1], cast.agents[0].label, cast.agents[0].digest, conversation)


def _settle(engine: Engine, opened: _Opened) -> Turn | None:
    """A result that nobody is waiting for is kept, for the next turn to tell."""
    conversation = opened.session.conversation
    assert conversation.call
    if opened.job.is_awaited and conversation.call.turn == conversation.turn:
        return engine.amend(conversation, opened.given)
    conversation.call.result = opened.job.result
    return None
