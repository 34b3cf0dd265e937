"""What a text is read against: the domain's slots, and the system's last turn."""

import re
from collections.abc import Container

from msgspec import Struct

from dialogue_core.acts import CLOSEST, LISTED, MISSING, NAME, Act, Acts
from dialogue_core.domain import Domain
from dialogue_text.english import topic_of
from dialogue_text.english.slot_names import slot_words

_AMOUNT = re.compile(r"\d+(?:\.\d+)?(\D*)")


class SlotKinds:
    def __init__(self, domain: Domain) -> None:
        self.postings = domain.catalogue.postings
        self.constraining = frozenset(domain.informable) - {NAME}
        self.yes_no = {
            slot: {
                True: domain.find_value(slot, "yes") or "yes",
                False: domain.find_value(slot, "no") or "no",
            }
            for slot in self.constraining
            if domain.is_yes_no(slot)
        }
        """How each yes/no slot spells its answers."""
        self.lists = frozenset(
            s for s in self.constraining if domain.catalogue.columns[s].has_lists
        )
        self.features = frozenset(
            slot
            for slot in self.constraining
            if topic_of(" ".join(slot_words(slot))).names_features
        )
        """The slots whose values are things that an item has, such as a pool."""
        self.units = {
            slot: unit
            for slot in domain.informable
            if slot != NAME and slot not in self.yes_no
            if (unit := _shared_unit(domain.values(slot))) is not None
        }
        """For a slot of amounts, what follows the number: " GB", or nothing."""


def _shared_unit(values: tuple[str, ...]) -> str | None:
    units = {amount[1] if (amount := _AMOUNT.fullmatch(value)) else None for value in values}
    return units.pop() if len(units) == 1 else None


class Context(Struct, frozen=True):
    kinds: SlotKinds
    typed: bool
    """False for a recogniser's alternatives, where a stray word is likely a mishearing."""
    slot: str
    """The slot just requested, confirmed or put up for selection."""
    answers: Container[str]
    """Its values in the catalogue, unless they are yes and no."""
    confirming: bool
    offered: bool
    options: Acts
    """The values put up for selection, as informs."""
    stated: frozenset[tuple[str, str]]
    """The values that the system has just named."""


def context_of(kinds: SlotKinds, system: Acts, typed: bool) -> Context:
    asked = [act for act in system if act.kind in ("request", "expl-conf", "select")]
    slot = asked[-1].slot if asked else ""
    is_open = slot == NAME or (slot in kinds.constraining and slot not in kinds.yes_no)
    return Context(
        kinds,
        typed,
        slot,
        answers=kinds.postings(slot) if is_open else (),
        confirming=any(act.kind.startswith(("expl-conf", "confirm-domain")) for act in system),
        offered=any(act.kind in ("offer", LISTED, CLOSEST, MISSING) for act in system),
        options=tuple(Act("inform", act.slot, act.value) for act in asked if act.kind == "select"),
        stated=frozenset((act.slot, act.value) for act in system if act.value),
    )
