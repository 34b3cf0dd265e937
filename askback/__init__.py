"""askback: a dialogue manager that runs as a service, or in your own process."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from askback.assistant import Assistant, Conversation
    from askback.client import Client, ServiceError
    from dialogue_core.errors import InputError
    from dialogue_engine.reply import ExplainedReply, Reply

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
    "Client": "askback.client",
    "ServiceError": "askback.client",
    "InputError": "dialogue_core.errors",
    "Reply": "dialogue_engine.reply",
    "ExplainedReply": "dialogue_engine.reply",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'askback' has no attribute {name!r}")
    if _HOMES[name] == "askback.assistant":
        _refuse_impostor("policies")
    return getattr(import_module(_HOMES[name]), name)


def _refuse_impostor(package: str) -> None:
    """One of our top-level packages has a name that a project may give to a file of its own."""
    found = find_spec(package)
    ours = Path(__file__).resolve().parents[1] / package / "__init__.py"
    if found and found.origin and Path(found.origin).resolve() != ours:
        raise ImportError(
            f"{found.origin} hides askback's own package {package!r}, which an Assistant needs. "
            "Rename yours, or run `askback serve` and use askback.Client."
        )


def __dir__() -> list[str]:
    return __all__
