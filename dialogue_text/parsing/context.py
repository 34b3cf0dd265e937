"""What a text is read against: the system's last turn."""

from msgspec import Struct

from dialogue_core.acts import BOUNDS, CLOSEST, LISTED, MISSING, PARTS, Act, Acts
from dialogue_core.domain import Domain
from dialogue_text.parsing.labels import ASKED, SAID

_ABOUT_AN_ITEM = frozenset({"offer", LISTED, CLOSEST, MISSING})
_ABOUT_THE_GOAL = frozenset({"impl-conf", "expl-conf", "canthelp", "unmet"})


class Context(Struct, frozen=True):
    prompt: str
    """One of the `PROMPTS`."""
    slots: dict[str, int]
    """Those that the system has `ASKED` for, or whose wish it has `SAID` back."""
    bounds: dict[str, str]
    """The kind of each bound that it said back."""
    asked: str
    """The slot of its last question."""
    options: Acts
    """The values put up for selection, as informs."""
    is_searching: bool
    """Whether no item is in view, so that "is there parking?" can only be a wish."""


def context_of(domain: Domain, system: Acts) -> Context:
    kinds = {PARTS.get(act.kind, ("",))[0] or act.kind for act in system}
    questions = [act for act in system if act.kind in ("request", "select")]
    echoes = [act for act in system if PARTS.get(act.kind, ("",))[0] in _ABOUT_THE_GOAL]
    asked, offered = questions[-1].slot if questions else "", not kinds.isdisjoint(_ABOUT_AN_ITEM)
    if not kinds.isdisjoint(("expl-conf", "confirm-domain")):
        prompt = "check"
    elif asked:
        prompt = "yes/no" if domain.is_yes_no(asked) else "asked"
    elif "reqmore" in kinds:
        prompt = "more"
    elif CLOSEST in kinds or ("matches" in kinds and not offered):
        prompt = "check"  # "OK" takes up what they propose.
    else:
        prompt = "offer" if offered else "refusal" if "canthelp" in kinds else "none"
    bounds = {act.slot: PARTS[act.kind][1] for act in echoes if PARTS[act.kind][1] in BOUNDS}
    return Context(
        prompt,
        {act.slot: SAID for act in echoes} | {act.slot: ASKED for act in questions},
        bounds,
        asked,
        tuple(Act("inform", act.slot, act.value) for act in questions if act.kind == "select"),
        bool(system) and not offered and kinds.isdisjoint(("reqmore", "repeat", "bye")),
    )
