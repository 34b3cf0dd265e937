"""askback: a dialogue manager that runs as a service, or in your own process."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from askback.assistant import Assistant, Conversation
    from dialogue.errors import InputError
    from dialogue.reply import ExplainedReply, Reply
    from simulator_client.client import Client, ServiceError

__all__ = [
    "Assistant",
    "Client",
    "Conversation",
    "ExplainedReply",
    "InputError",
    "Reply",
    "ServiceError",
]

# Imported on first use, so that the command line and the HTTP client start without torch.
_HOMES = {
    "Assistant": "askback.assistant",
    "Conversation": "askback.assistant",
    "Client": "simulator_client.client",
    "ServiceError": "simulator_client.client",
    "InputError": "dialogue.errors",
    "Reply": "dialogue.reply",
    "ExplainedReply": "dialogue.reply",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'askback' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
