"""`askback chat`."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import TextIOWrapper
from typing import TYPE_CHECKING

from askback.commands.options import DomainOption, ModelsOption, PolicyOption, UrlOption
from dialogue_core.errors import InputError

if TYPE_CHECKING:
    from dialogue_engine.reply import Reply

_STANDING_IN = "[askback chat stands in for your backend, and says yes. Nothing real is done.]"


def chat(
    domain: DomainOption = None,
    policy: PolicyOption = "default",
    models: ModelsOption = None,
    url: UrlOption = None,
) -> None:
    """Talk to a policy in the terminal. Say goodbye, or press Ctrl-D, to leave."""
    from askback.commands.connection import connect, served_name
    from dialogue_core.domain_folder import DEFAULT_DOMAIN

    with connect(url) as client:
        if client:
            greeting = client.start(served_name(domain), policy)
            tasks = [(d["name"], *task) for d in client.domains() for task in d["tasks"].items()]
            with_url = {(name, task) for name, task, about in tasks if about["has_url"]}
            return _converse(greeting, partial(client.turn, greeting.session), with_url)

    from askback.assistant import Assistant

    assistant = Assistant(domain or DEFAULT_DOMAIN, policy, models)
    declared = [(d.name, *task) for d in assistant.domains for task in d.description.tasks.items()]
    with_url = {(name, task) for name, task, about in declared if about.url}
    conversation = assistant.start()
    return _converse(conversation.reply, conversation.turn, with_url)


def _converse(reply: "Reply", turn: Callable[..., "Reply"], with_url: set[tuple[str, str]]) -> None:
    from askback.client import ServiceError

    interactive = sys.stdin.isatty()
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with suppress(ImportError):  # Line editing, where there is any.
        import readline  # noqa: F401
    _show(reply)
    while not (reply.done and interactive):  # Piped lines are all answered.
        try:
            text = input("> " if interactive else "")
        except (EOFError, KeyboardInterrupt):
            if interactive:
                print()  # The shell's prompt gets a line of its own.
            return
        if interactive and not text.strip():
            continue
        try:
            reply = turn(text=text)
            if (call := reply.call) and (call["domain"], call["task"]) not in with_url:
                print(_STANDING_IN)
                reply = turn(result={"id": call["id"], "ok": True, "facts": {"reference": "DEMO"}})
        except (InputError, ServiceError) as error:
            print(f"askback: {error}", file=sys.stderr)
        else:
            _show(reply)


def _show(reply: "Reply") -> None:
    is_unsaid = any(label not in reply.text for label in reply.option_labels)
    options = f" [{' | '.join(reply.option_labels)}]" if is_unsaid else ""
    # Catalogue text must not be able to send escape codes to the terminal.
    print("".join(c if c.isprintable() else " " for c in reply.text + options), flush=True)
