"""A domain: its slots, the values that they take, and its catalogue."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property

from dialogue_core.acts import DONTCARE, NAME
from dialogue_core.catalogue import Catalogue, Cell
from dialogue_core.description import RESERVED_SLOTS, Description, Role, Slot
from dialogue_core.errors import InputError, unknown
from dialogue_core.spelling import NO, YES, fold, is_yes_no, loose

Record = Mapping[str, str | Sequence[str] | None]
"""An item as `catalogue.jsonl` writes it."""


class Domain:
    def __init__(
        self, description: Description, items: Sequence[Record], revision: str = ""
    ) -> None:
        _check(description, items)
        self.description = description
        self.name = description.name
        self.slots = description.slots
        self.revision = revision
        """Changes whenever the domain's files do."""
        self.search = self._with_role("search")
        self.details = self._with_role("detail")
        self.informable = self._with_role("name", "search", "filter")
        self.catalogue = Catalogue(
            {name: _column(name, slot, items) for name, slot in self.slots.items()}
        )
        self.values = cache(self._list_values)
        self._spellings = cache(self._index_spellings)

    def find_slot(self, written: str) -> str | None:
        return written if written in self.slots else self._slot_spellings.get(loose(written))

    def find_value(self, slot: str, written: str) -> str | None:
        """The domain's spelling of a value or synonym, or None if it knows neither."""
        spellings = self._spellings(slot)
        return spellings.get(fold(written)) or spellings.get(loose(written))

    def knows(self, slot: str, value: str) -> bool:
        return value in self.catalogue.postings(slot) or self.find_value(slot, value) is not None

    def is_yes_no(self, slot: str) -> bool:
        return is_yes_no(self.values(slot))

    def _with_role(self, *roles: Role) -> tuple[str, ...]:
        return tuple(name for name, slot in self.slots.items() if slot.role in roles)

    @cached_property
    def _slot_spellings(self) -> dict[str, str]:
        return {loose(name): name for name in self.slots}

    def _list_values(self, slot: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.slots[slot].values, *self.catalogue.postings(slot)]))

    def _index_spellings(self, slot: str) -> dict[str, str]:
        values = self.values(slot)
        by_fold = {fold(value): value for value in values}
        others: list[tuple[str, str]] = []
        if self.is_yes_no(slot):
            for folded, value in by_fold.items():
                others += [(word, value) for word in (YES if folded in YES else NO)]
        for value, synonyms in self.slots[slot].synonyms.items():
            others += [(synonym, by_fold.get(fold(value), value)) for synonym in synonyms]
        # Later entries win: a value's own spelling beats a loose one, which beats a synonym.
        spellings = {loose(text): value for text, value in (*others, *by_fold.items())}
        return spellings | by_fold | {DONTCARE: DONTCARE}


def _check(description: Description, items: Sequence[Record]) -> None:
    slots = description.slots
    if [name for name, slot in slots.items() if slot.role == "name"] != [NAME]:
        raise InputError(f'exactly one slot must have role = "name", and be called {NAME!r}')
    for name in slots:
        if name in RESERVED_SLOTS or not name.replace("-", "_").isidentifier():
            raise InputError(
                f"a slot cannot be called {name!r}: use one word of letters, digits and "
                f"underscores, other than {', '.join(RESERVED_SLOTS)}"
            )
    if not items:
        raise InputError("the catalogue has no items")
    for number, item in enumerate(items, 1):
        name_cell = item.get(NAME)
        if not isinstance(name_cell, str) or not name_cell.strip():
            raise InputError(f"item {number} of the catalogue has no name")
        if not item.keys() <= slots.keys():
            stray = min(item.keys() - slots.keys())
            raise InputError(f"item {number} of the catalogue: {unknown('slot', stray, slots)}")


def _column(name: str, slot: Slot, items: Iterable[Record]) -> list[Cell]:
    """A slot's cells. Outside details, values that differ only in case share one spelling."""
    spellings = {fold(value): value for value in slot.values}

    def spell(value: str) -> str:
        return value if slot.role == "detail" else spellings.setdefault(fold(value), value)

    @cache  # Equal cells share one tuple.
    def cell(*values: str) -> Cell:
        return tuple(dict.fromkeys(spell(value) for value in values if value.strip()))

    written = (item.get(name) or () for item in items)
    return [cell(values) if isinstance(values, str) else cell(*values) for values in written]
