"""Makes the calls of tasks that have a `url`, once their turns are committed.

The store's outbox lists them until they are answered, so another worker takes up what one drops.
"""

import asyncio
import time
from contextlib import suppress

from dialogue_core.tasks.state import Result
from dialogue_engine.presenter import as_call
from dialogue_engine.reply import Reply
from dialogue_engine.request import TurnRequest
from dialogue_engine.webhooks import Webhooks
from service.http.problems import RefusalError
from service.loading.domains import Domains
from service.stores.base import Store
from service.stores.outages import UNCERTAIN, OutageGuard, unavailable
from service.telemetry.logs import log
from service.telemetry.metrics import Metrics
from service.turns.codec import decode
from service.turns.job import LEASE_SECONDS, RETRY_SECONDS, Job, Outgoing, new_job
from service.turns.scheduler import Scheduler

_MOST_RETRIED = 64
"""At a time, by one worker."""
_LONGEST_PAUSE_SECONDS = 600


class Courier:
    def __init__(
        self,
        store: Store,
        guard: OutageGuard,
        domains: Domains,
        scheduler: Scheduler,
        metrics: Metrics,
    ) -> None:
        self._store, self._guard, self._domains = store, guard, domains
        self._scheduler, self._metrics = scheduler, metrics
        self._webhooks = Webhooks()
        self._posting: dict[str, asyncio.Task[Result | None]] = {}
        self._retrying: set[asyncio.Task[None]] = set()

    async def see_through(self, job: Job) -> Reply | RefusalError:
        """The reply to a turn that has made a call: with its outcome, if that comes in time."""
        reply = job.done.result()
        if not job.outgoing or isinstance(reply, RefusalError):
            return reply
        return await self._deliver(job.outgoing, job) or reply

    async def retry_due(self) -> None:
        now, room = time.time(), _MOST_RETRIED - len(self._retrying)
        if room and self._domains.has_urls():
            with suppress(RefusalError):  # The guard has logged the outage.
                for entry in await self._guard(self._store.claim(now, now + LEASE_SECONDS, room)):
                    self._retrying.add(task := asyncio.create_task(self._retry(entry)))
                    task.add_done_callback(self._retrying.discard)

    async def close(self) -> None:
        unfinished = [*self._retrying, *self._posting.values()]
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        await self._webhooks.close()

    async def _retry(self, entry: str) -> None:
        call_id, _, session_id = entry.partition(" ")
        with suppress(RefusalError):  # It stays in the outbox.
            (stored,) = await self._guard.aside(lambda: self._store.read([session_id]))
            call = decode(stored).conversation.call if stored else None
            if call and call.id == call_id and not call.result:
                if time.time() < call.posted + RETRY_SECONDS:
                    await self._deliver(Outgoing(session_id, as_call(call), call.posted), None)
                    return
                log.error("a call is given up", extra={"fields": {"call": call_id}})
            await self._guard.aside(lambda: self._store.dismiss(entry))

    async def _deliver(self, outgoing: Outgoing, asker: Job | None) -> Reply | RefusalError | None:
        result = outgoing.result or await self._post(outgoing)
        if result is None:
            now = time.time()
            due = now + min((now - outgoing.posted) / 2 + 1, _LONGEST_PAUSE_SECONDS)
            with suppress(RefusalError):
                await self._guard.aside(lambda: self._store.schedule([outgoing.entry], due))
            return None
        request = TurnRequest(now=asker.request.get("now") if asker else None)
        job = new_job(outgoing.session_id, request, 0, None, bool(asker and asker.explain))
        job.result, job.is_awaited = result, asker is not None
        reply = await self._scheduler.take_anyway(job)
        if isinstance(reply, Reply):
            with suppress(RefusalError):
                await self._guard.aside(lambda: self._store.dismiss(outgoing.entry))
        elif reply.problem.status >= 500:  # The turn itself was applied.
            return unavailable(UNCERTAIN)
        return reply

    async def _post(self, outgoing: Outgoing) -> Result | None:
        """A retried turn joins the post that is under way."""
        call = outgoing.call
        if not (url := self._domains.url_of(call["domain"], call["task"])):
            return None
        if call["id"] not in self._posting:
            task = self._posting[call["id"]] = asyncio.create_task(self._webhooks.post(url, call))
            task.add_done_callback(lambda _: self._posting.pop(call["id"]))
        result = await asyncio.shield(self._posting[call["id"]])
        outcome = "unknown" if result is None else "done" if result.ok else "refused"
        self._metrics.calls.labels(call["domain"], call["task"], outcome).inc()
        return result
