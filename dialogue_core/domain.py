"""A domain: its slots, the values that they take, and its catalogue."""

from collections.abc import Iterable
from functools import cache, cached_property

from dialogue_core.acts import DONTCARE, NAME
from dialogue_core.catalogue import Catalogue
from dialogue_core.catalogue.building import Record, build_columns
from dialogue_core.description import RESERVED_SLOTS, Description, Role
from dialogue_core.errors import InputError
from dialogue_core.spelling import NO, YES, fold, is_yes_no, loose
from dialogue_core.tasks.declarations import check_tasks
from dialogue_core.units import prepare_conversions


class Domain:
    def __init__(
        self, description: Description, items: Iterable[Record], revision: str = ""
    ) -> None:
        _check(description)
        check_tasks(description)
        self.description = description
        self.name = description.name
        self.slots = description.slots
        self.revision = revision
        """Changes whenever the domain's files do."""
        self.search = self._with_role("search")
        self.details = self._with_role("detail")
        self.informable = self._with_role("name", "search", "filter")
        self.has_journeys = any(slot.direction for slot in self.slots.values())
        tasks = reversed(description.tasks.values())
        self.fields = {name: field for task in tasks for name, field in task.fields.items()}
        """Of all tasks, each as the first declares it."""
        self.shared_fields = {
            name
            for name, field in self.fields.items()
            if name in self.informable and field.type not in ("phone", "email")
        }
        """Those that are also slots of the search."""
        self.catalogue = Catalogue(self.slots, build_columns(self.slots, items))
        self.values = cache(self._list_values)
        self.is_yes_no = cache(self._check_yes_no)
        self._spellings = cache(self._index_spellings)

    @property
    def noun(self) -> str:
        """What tells its items from those of other domains."""
        noun = self.description.noun
        return self.name.replace("_", " ") if noun in ("option", "item") else noun

    def find_slot(self, written: str) -> str | None:
        return written if written in self.slots else self._slot_spellings.get(loose(written))

    def find_field(self, written: str) -> str | None:
        return next((name for name in self.fields if loose(name) == loose(written)), None)

    def find_value(self, slot: str, written: str) -> str | None:
        """The domain's spelling of a value or synonym, or None if it knows neither."""
        if written in self.catalogue.postings(slot):
            return written
        exact, spellings = self._spellings(slot)
        return exact.get(fold(written)) or spellings.get(loose(written))

    def knows(self, slot: str, value: str) -> bool:
        return self.find_value(slot, value) is not None

    def _check_yes_no(self, slot: str) -> bool:
        distinct: set[str] = set()
        for cell in self.catalogue.columns[slot]:  # Without indexing a column of phone numbers.
            distinct.update(cell)
            if len(distinct) > 2:
                return False
        return is_yes_no(self.values(slot))

    def build_indexes(self) -> None:
        """Do now what the first turns would otherwise wait for."""
        for slot in self.informable:
            self._spellings(slot)
        for slot in self.catalogue.scales:
            self.catalogue.sorted(slot)
            if unit := self.slots[slot].unit:
                prepare_conversions(unit)

    def _with_role(self, *roles: Role) -> tuple[str, ...]:
        return tuple(name for name, slot in self.slots.items() if slot.role in roles)

    @cached_property
    def _slot_spellings(self) -> dict[str, str]:
        return {loose(name): name for name in self.slots}

    def _list_values(self, slot: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.slots[slot].values, *self.catalogue.postings(slot)]))

    def _index_spellings(self, slot: str) -> tuple[dict[str, str], dict[str, str]]:
        """Values by their loose spelling; and first, by their folded one, those that share it."""
        exact = {DONTCARE: DONTCARE}
        spellings: dict[str, str] = {}
        for value in self.values(slot):
            if (rival := spellings.setdefault(loose(value), value)) is not value:
                exact |= {fold(rival): rival, fold(value): value}
        # A value's own spelling beats a synonym.
        for written, synonyms in self.slots[slot].synonyms.items():
            value = exact.get(fold(written)) or spellings.get(loose(written), written)
            for synonym in synonyms:
                spellings.setdefault(loose(synonym), value)
        if self.is_yes_no(slot):
            for value in self.values(slot):
                for word in YES if fold(value) in YES else NO:
                    spellings.setdefault(word, value)
        return exact, spellings


def _check(description: Description) -> None:
    slots = description.slots
    if [name for name, slot in slots.items() if slot.role == "name"] != [NAME]:
        raise InputError(f'exactly one slot must have role = "name", and be called {NAME!r}')
    for name in slots:
        if name in RESERVED_SLOTS or not name.replace("-", "_").isidentifier():
            raise InputError(
                f"a slot cannot be called {name!r}: use one word of letters, digits and "
                f"underscores, other than {', '.join(RESERVED_SLOTS)}"
            )
