"""Discourse obligations: what a user's turn requires of the reply."""

from msgspec import Struct

from dialogue_core.acts import COMPARATIVES, DONTCARE, LISTED, NAME, ORDERS
from dialogue_core.domain import Domain
from policies.common.situation import Situation

CLEAR = 0.9
"""Evidence this strong is taken at its word."""
AUDIBLE = 0.1
_SURE = 0.95
_WORTH_ANSWERING = 0.05


class Obligations(Struct, frozen=True, gc=False):
    """What was said so clearly that the reply must heed it."""

    question: bool
    revision: bool
    unknown_value: bool
    another_item: bool
    """The item under discussion is turned down, or has a value that is."""
    superlative: bool
    """Typed "the cheapest" or "cheaper", which asks for an item as a question does."""
    closing: bool
    """Typed thanks or "OK" for the item, and nothing more."""


def read_obligations(domain: Domain, situation: Situation) -> Obligations:
    evidence, row = situation.evidence, situation.row
    mass = evidence.kinds.get
    asking = mass("request", 0.0) + mass("confirm", 0.0)
    revising = mass("inform", 0.0) + mass("deny", 0.0)
    unknown_value = not situation.matches.count and any(
        wish.is_plain
        and wish.slot in evidence.informed
        and not domain.knows(wish.slot, *wish.values)
        for wish in situation.matches.query.conditions
    )
    turned_down = mass("reqalts", 0.0) >= CLEAR and not evidence.informed
    for (slot, value), p in evidence.denied.items():
        turned_down |= row >= 0 and p >= CLEAR and value in domain.catalogue.columns[slot][row]
    content = mass("thankyou", 0.0)
    if "offer" in evidence.context.kinds:
        content += mass("ack", 0.0) + mass("affirm", 0.0)
    wanting = asking + revising + mass("reqalts", 0.0) + mass("list", 0.0)
    closing = content >= CLEAR and wanting < AUDIBLE
    return Obligations(
        asking >= CLEAR,
        revising >= CLEAR or unknown_value,
        unknown_value,
        row >= 0 and turned_down,
        evidence.heard.typed and any(mass(kind, 0.0) >= CLEAR for kind in (*ORDERS, *COMPARATIVES)),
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


def list_wish(situation: Situation) -> float:
    """The probability that this turn asked for a list."""
    mass, said = situation.evidence.kinds.get, situation.evidence.context.kinds
    was_counted = "matches" in said and LISTED not in said  # And a list was offered.
    return mass("list", 0.0) + (mass("affirm", 0.0) if was_counted else 0.0)


def doubtful_condition(domain: Domain, situation: Situation) -> str:
    """The facet most worth checking, of those that have no actions of their own; or ""."""
    doubtful, least = "", _SURE
    for facet, lead in situation.leaders.items():
        if facet == NAME or facet in domain.search or just_told(situation, facet):
            continue
        is_moot = facet in situation.constraints and facet not in situation.matches.conditions
        p = 0.0 if lead.value == DONTCARE or is_moot else lead.p
        if p > AUDIBLE and abs(p - 0.5) < least - 0.5:
            doubtful, least = facet, 0.5 + abs(p - 0.5)
    return doubtful


def just_told(situation: Situation, facet: str) -> bool:
    heard = situation.evidence.informed.get(facet)
    return heard is not None and max(heard.values()) >= CLEAR
