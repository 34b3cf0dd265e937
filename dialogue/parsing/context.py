"""What the system's last turn leads us to expect."""

from msgspec import Struct

from dialogue.acts import Act, Acts


class Context(Struct, frozen=True, gc=False):
    slot: str = ""
    """The slot just requested, confirmed or put up for selection."""
    confirming: bool = False
    offered: bool = False
    options: Acts = ()
    """The values put up for selection, as informs."""
    stated: frozenset[tuple[str, str]] = frozenset()


def context_of(system: Acts) -> Context:
    asked = [act for act in system if act.kind in ("request", "expl-conf", "select")]
    return Context(
        slot=asked[-1].slot if asked else "",
        confirming=any(act.kind in ("expl-conf", "confirm-domain") for act in system),
        offered=any(act.kind in ("offer", "canthelp.missing_slot_value") for act in system),
        options=tuple(Act("inform", act.slot, act.value) for act in asked if act.kind == "select"),
        stated=frozenset(
            (act.slot, act.value)
            for act in system
            if act.kind in ("offer", "inform", "expl-conf", "impl-conf")
        ),
    )
