"""A PyDial or DSTC ontology, which says what a table's columns are for."""

import msgspec
from msgspec import Struct

from dialogue_core.acts import DONTCARE, NAME
from dialogue_core.description import Role
from dialogue_core.errors import InputError
from dialogue_core.spelling import fold

NOT_AVAILABLE = "not available"


class Ontology(Struct):
    requestable: list[str]
    informable: dict[str, list[str]]
    system_requestable: list[str] | None = None
    """DSTC has no such list: its system may ask for every informable slot."""
    type: str = ""

    def slots(self) -> list[str]:
        slots = list(dict.fromkeys([*self.requestable, *self.informable]))
        return slots if NAME in slots else [NAME, *slots]

    def role(self, slot: str) -> Role:
        if slot not in self.informable:
            return "detail"
        asked = self.system_requestable is None or slot in self.system_requestable
        return "search" if asked else "filter"

    def values(self, slot: str) -> list[str]:
        listed = dict.fromkeys(self.informable.get(slot, ()))
        return [value for value in listed if fold(value) not in ("", NOT_AVAILABLE, DONTCARE)]


def parse_ontology(document: object) -> Ontology:
    try:
        return msgspec.convert(document, Ontology)
    except msgspec.ValidationError as error:
        raise InputError(f"it is not a valid ontology ({error})") from None
