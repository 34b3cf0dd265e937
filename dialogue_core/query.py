"""A goal: conditions on slots, and an order. Searching, judging and wording all use this type."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from dialogue_core.acts import DONTCARE, ORDERS, PARTS, Act, Acts, about


class Condition(Struct, frozen=True, gc=False):
    """Its kind is the user's act that states it."""

    kind: str
    slot: str
    values: tuple[str, ...] = ()
    """An `inform` has those that will do, an order none, and any other kind one."""

    @property
    def is_plain(self) -> bool:
        """Whether it is one wanted value, as in DSTC2 and PyDial."""
        return self.kind == "inform" and len(self.values) == 1

    def acts(self, kind: str = "") -> Acts:
        """As the user states it or, with a `kind`, as an act of that kind about it."""
        name = about(kind, self.kind) if kind else self.kind
        return tuple(Act(name, self.slot, value) for value in self.values or ("",))


class Query(Struct, frozen=True, gc=False):
    conditions: tuple[Condition, ...] = ()
    order: Condition | None = None

    @classmethod
    def of(cls, wishes: Iterable[Condition]) -> "Query":
        """The last order counts."""
        conditions, order = [], None
        for wish in wishes:
            if wish.kind in ORDERS:
                order = wish
            else:
                conditions.append(wish)
        return cls(tuple(conditions), order)

    def __iter__(self) -> Iterator[Condition]:
        return iter((*self.conditions, self.order) if self.order else self.conditions)

    def without(self, slot: str) -> "Query":
        return Query.of(wish for wish in self if wish.slot != slot)


def acts_about(kind: str, conditions: Iterable[Condition]) -> Acts:
    return tuple(act for condition in conditions for act in condition.acts(kind))


def conditions_in(acts: Iterable[Act], kind: str = "") -> list[Condition]:
    """What the acts of one kind are about or, with no `kind`, the wishes that a user states.

    Several values informed of one slot are one condition: either will do. `dontcare` is none.
    """
    found: dict[object, Condition] = {}
    for act in acts:
        prefix, wish = PARTS.get(act.kind, (None, ""))
        if prefix != kind or not act.slot or act.value == DONTCARE:
            continue
        if wish == "inform":
            earlier = found[act.slot].values if act.slot in found else ()
            found[act.slot] = Condition(wish, act.slot, tuple(sorted({*earlier, act.value})))
        else:
            found[act] = Condition(wish, act.slot, (act.value,) if act.value else ())
    return list(found.values())
