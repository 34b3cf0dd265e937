"""Discourse obligations: what a user's turn requires of the reply."""

from msgspec import Struct

from dialogue_core.acts import DONTCARE, NAME
from dialogue_core.domain import Domain
from policies.common.situation import Situation

CLEAR = 0.9
"""Evidence this strong is taken at its word."""
AUDIBLE = 0.1
_WORTH_ANSWERING = 0.05


class Obligations(Struct, frozen=True, gc=False):
    """What was said so clearly that the reply must heed it."""

    question: bool
    revision: bool
    unknown_value: bool
    another_item: bool
    """The item under discussion is turned down, or has a value that is."""
    closing: bool
    """Typed thanks or "OK" for the item, and nothing more."""


def read_obligations(domain: Domain, situation: Situation) -> Obligations:
    evidence, row = situation.evidence, situation.row
    mass = evidence.kinds.get
    asking = mass("request", 0.0) + mass("confirm", 0.0)
    revising = mass("inform", 0.0) + mass("deny", 0.0)
    unknown_value = not situation.matches.count and any(
        value in evidence.informed.get(slot, ()) and not domain.knows(slot, value)
        for slot, value in situation.constraints.items()
    )
    turned_down = mass("reqalts", 0.0) >= CLEAR and not evidence.informed
    for (slot, value), p in evidence.denied.items():
        turned_down |= p >= CLEAR and value in domain.catalogue.columns[slot][row]
    content = mass("thankyou", 0.0)
    if "offer" in evidence.context.kinds:
        content += mass("ack", 0.0) + mass("affirm", 0.0)
    closing = content >= CLEAR and asking + revising + mass("reqalts", 0.0) < AUDIBLE
    return Obligations(
        asking >= CLEAR,
        revising >= CLEAR or unknown_value,
        unknown_value,
        row >= 0 and turned_down,
        row >= 0 and closing and evidence.heard.typed,
    )


def questions(situation: Situation, sure: bool = False) -> list[str]:
    """The slots that the user has asked about, and not yet been told."""
    evidence, requested = situation.evidence, situation.state.requested
    if situation.state.early_questions:
        requested = requested | dict.fromkeys(situation.state.early_questions, 1.0)
    if not (requested or evidence.requested or evidence.confirmed):
        return []
    believed, heard = (0.5, 0.5) if sure else (_WORTH_ANSWERING, AUDIBLE)
    slots = [slot for slot, p in evidence.requested.items() if p > heard]
    for slot, p in requested.items():
        if p > believed and slot not in slots:
            slots.append(slot)
    for (slot, _), p in evidence.confirmed.items():
        if p > heard and slot not in slots:
            slots.append(slot)
    return slots


def named_item(situation: Situation) -> tuple[str, float]:
    """The name likeliest to have been said in this turn, and how likely that is."""
    evidence, venue = situation.evidence, situation.state.venue
    if venue and situation.row < 0 and evidence.requested and not evidence.informed:
        return venue, evidence.kinds["request"]  # A question about an item that is not listed.
    if not (heard := evidence.informed.get(NAME)):
        return "", 0.0
    name = max(heard, key=heard.__getitem__)
    return ("", 0.0) if name == DONTCARE else (name, heard[name])


def just_told(situation: Situation, slot: str) -> bool:
    heard = situation.evidence.informed.get(slot)
    return heard is not None and max(heard.values()) >= CLEAR
