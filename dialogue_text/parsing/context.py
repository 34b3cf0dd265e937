"""What a text is read against: the system's last turn."""

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import BOUNDS, CLOSEST, LISTED, MISSING, PARTS, Act, Acts
from dialogue_core.domain import Domain
from dialogue_core.spelling import is_yes_no
from dialogue_text.parsing.fields import column_of, field_of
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
    has_list: bool
    is_a_form: bool
    foreign: frozenset[str]
    """While a form speaks, the columns of the fields that only other tasks have."""


def context_of(domain: Domain, system: Acts) -> Context:
    is_a_form = bool(system) and system[0].kind == "task"
    task = domain.description.tasks.get(system[0].value) if is_a_form else None
    if is_a_form:
        own = domain.fields.keys() - domain.shared_fields
        system = tuple(replace(a, slot=column_of(a.slot)) if a.slot in own else a for a in system)
    kinds = {PARTS.get(act.kind, ("",))[0] or act.kind for act in system}
    questions = [act for act in system if act.kind in ("request", "select")]
    echoes = [act for act in system if PARTS.get(act.kind, ("",))[0] in _ABOUT_THE_GOAL]
    asked, offered = questions[-1].slot if questions else "", not kinds.isdisjoint(_ABOUT_AN_ITEM)
    is_proposal = is_a_form and [act.kind for act in questions] == ["select"]
    if is_proposal or not kinds.isdisjoint(("expl-conf", "confirm-domain", "reqchange")):
        prompt = "check"
    elif asked:
        prompt = "yes/no" if _is_yes_no(domain, asked) else "asked"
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
        bool(system) and not offered and kinds.isdisjoint(("reqmore", "repeat", "bye", "task")),
        LISTED in kinds or "select" in kinds,
        is_a_form,
        frozenset(map(column_of, domain.fields.keys() - task.fields if task else ())),
    )


def _is_yes_no(domain: Domain, column: str) -> bool:
    if column in domain.slots:
        return domain.is_yes_no(column)
    return field_of(column) in domain.fields and is_yes_no(domain.fields[field_of(column)].values)
