"""A system turn as a simulated user takes it in."""

from msgspec import Struct

from dialogue_core.acts import COUNT, EXCEPTION, MISSING, Acts

# When a turn has several kinds of act, the user responds to the earliest of these.
_PRECEDENCE = (
    "bye",
    "canthelp",
    "offer",
    "request",
    "select",
    "expl-conf",
    "reqmore",
    "welcomemsg",
)
_RANKS = {kind: rank for rank, kind in enumerate(_PRECEDENCE)}


class Prompt(Struct, gc=False):
    kind: str = ""
    """One of `_PRECEDENCE`, or "" for anything else."""
    slot: str = ""
    """The slot that is requested or put up for selection."""
    name: str = ""
    claims: dict[str, list[str]] = {}
    """The values stated or confirmed. A fact said to be missing has none."""
    exceptions: list[str] = []


def read_prompt(acts: Acts) -> Prompt:
    prompt, best = Prompt(), len(_PRECEDENCE)
    for act in acts:
        kind = act.kind
        if (rank := _RANKS.get(kind, best)) < best:
            prompt.kind, best = kind, rank
        if kind == "offer":
            prompt.name = act.value
        elif kind == "request" or kind == "select":
            prompt.slot = prompt.slot or act.slot
        elif kind == EXCEPTION:
            prompt.exceptions.append(act.value)
        elif kind == MISSING:
            prompt.claims.setdefault(act.slot, [])
        elif act.slot and act.slot != COUNT:
            prompt.claims.setdefault(act.slot, []).append(act.value)
    return prompt
