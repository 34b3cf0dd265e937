"""Does the tasks of conversations that run in this process."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from dialogue_core.domain import Domain
from dialogue_core.errors import InputError, unknown
from dialogue_core.tasks.state import Result
from dialogue_engine.reply import Call
from dialogue_engine.results import result_for

TaskFunction = Callable[[Call], Mapping[str, Any]]

log = logging.getLogger("askback")


class Backends:
    def __init__(self, domains: Sequence[Domain], functions: Mapping[str, TaskFunction]) -> None:
        self._tasks = {f"{d.name}.{n}": t for d in domains for n, t in d.description.tasks.items()}
        known = {*self._tasks, *(name.rpartition(".")[2] for name in self._tasks)}
        for name in functions.keys() - known:
            raise InputError(unknown("task", name, known))
        self._functions = functions

    def result_of(self, call: Call | None) -> Result | None:
        """None if the call is the caller's to make, or its outcome is unknown."""
        if call is None:
            return None
        name = f"{call['domain']}.{call['task']}"
        if function := self._functions.get(name) or self._functions.get(call["task"]):
            try:
                return result_for(call, dict(function(call)))
            except Exception:
                log.exception("the outcome of %s is unknown; the next turn tries again", name)
        elif url := self._tasks[name].url:
            with ThreadPoolExecutor(1) as thread:  # The caller's own loop may be running.
                return thread.submit(asyncio.run, _post(url, call)).result()
        return None


async def _post(url: str, call: Call) -> Result | None:
    from dialogue_engine.webhooks import Webhooks

    webhooks = Webhooks()
    try:
        return await webhooks.post(url, call)
    finally:
        await webhooks.close()
