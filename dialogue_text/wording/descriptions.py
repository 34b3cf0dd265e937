"""Describes an item that is wanted, and one that is on offer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from dialogue_core.acts import BOUNDS
from dialogue_core.domain import Domain
from dialogue_core.query import Condition, Query
from dialogue_core.spelling import NO, YES, fold
from dialogue_text.english import WORDS
from dialogue_text.english.grammar import indefinite, joined_predicates, listed, stopped
from dialogue_text.wording import conditions
from dialogue_text.wording.amounts import is_number
from dialogue_text.wording.labels import Form
from dialogue_text.wording.slots import Phrase, Place, SlotWording, is_person

LONG_DETAIL_WORDS = 9
"""A detail of this many words is likely a sentence of its own."""

Values = dict[str, list[str]]
_Parts = dict[Place, list[str]]


class Describer:
    def __init__(self, domain: Domain) -> None:
        self.noun = domain.description.noun
        self.slots = {slot: SlotWording(domain, slot) for slot in domain.slots}
        self._is_person = is_person(self.noun)
        # Where "hotel" is also one type among others, it would be false to say it of a hostel.
        narrow = any(slot.noun_is_a_value for slot in self.slots.values())
        self._item_noun = WORDS.vague_nouns[0] if narrow else self.noun

    def wanted(self, wishes: Iterable[Condition]) -> str:
        """Without its article: "hotel in the north for under £100, cheapest first"."""
        query, parts = Query.of(wishes), _Parts()
        for group in sorted(_grouped(query.conditions), key=lambda g: self.slots[g[0].slot].rank):
            slot, values = self.slots[group[0].slot], sum((wish.values for wish in group), ())
            if group[0].kind in BOUNDS:
                place, text = conditions.bounded(slot, group)
            else:
                place, text = conditions.phrase(slot, replace(group[0], values=values))
            parts.setdefault(place, []).append(
                f"{slot.label}: {text}" if place is Place.PROPERTY else text
            )
        text = self._noun_phrase(defaultdict(list, parts), self.noun)
        order = query.order and conditions.order(self.slots[query.order.slot], query.order)
        return f"{text}, {order}" if order else text

    def offered(self, name: str, values: Values) -> Iterator[str]:
        """The first sentence names the item, and the later ones refer back to it."""
        parts: _Parts = defaultdict(list)
        passages = []
        for slot in sorted(values, key=lambda s: (self.slots[s].is_detail, self.slots[s].rank)):
            wording = self.slots[slot]
            place, text = self._fact(wording, values[slot])
            if place is not Place.PROPERTY:
                parts[place].append(text)
            elif not wording.is_detail or len(text.split()) < LONG_DETAIL_WORDS:
                parts[place].append(wording.statement(text))
            else:
                passages.append(f"{wording.label} {wording.copula} as follows: {text}")
        predicates, properties = parts.pop(Place.PREDICATE, []), parts.pop(Place.PROPERTY, [])
        for text in filter(None, self._predications(parts, predicates)):
            yield stopped(f"{name or 'It'} {text}")
            name = ""
        if name and sum(not self.slots[slot].is_detail for slot in values) > 1:
            yield stopped(f"Here is {name}")
            name = ""
        short = listed([*properties[:1], *(f"the {text}" for text in properties[1:])])
        for text in filter(None, [short, *passages]):
            yield stopped(f"For {name}, the {text}" if name else f"The {text}")
            name = ""

    def in_brief(self, name: str, values: Values) -> str:
        """For a list: "Ivy Court (£135, 4 stars, area: west)"."""
        facts = [self._brief_fact(self.slots[slot], stated) for slot, stated in values.items()]
        return f"{name} ({', '.join(facts)})" if facts else name

    def _brief_fact(self, slot: SlotWording, values: Sequence[str]) -> str:
        place, text = slot.fact(values)
        if place is Place.PROPERTY:  # "Toy Group" needs no "group:".
            return text if text.lower().endswith(f" {slot.label}") else f"{slot.label}: {text}"
        if slot.is_the_price and is_number(amount := slot.value(values[0])):
            return f"{slot.label}: {amount}"
        if place is Place.WITH and not text[:1].isdigit():
            return f"with {text}"
        return " ".join(text.split()).removeprefix("costs ").removeprefix("is ")

    def _fact(self, slot: SlotWording, values: Sequence[str]) -> Phrase:
        """A detail answers a question, so it is not tucked into a description."""
        if slot.is_detail and slot.is_yes_no and fold(values[0]) in YES | NO:
            return Place.PREDICATE, slot.predicate(fold(values[0]) in YES)
        place, text = slot.fact(values)
        if slot.is_detail and place is Place.WITH and slot.form is Form.NOUN:
            return Place.PREDICATE, f"has {text}"
        return place, text

    def _noun_phrase(self, parts: _Parts, noun: str) -> str:
        """As in "3-star guesthouse in the north with parking"."""
        head = " ".join(parts[Place.NOUN]) or noun
        for phrase in reversed(parts[Place.AROUND_NOUN]):
            head = phrase.replace("\n", head)
        words = [head, *parts[Place.AFTER_NOUN]]
        if parts[Place.WITH]:
            words.append(f"with {listed(parts[Place.WITH])}")
        if parts[Place.WITHOUT]:
            words.append(
                "and " * bool(parts[Place.WITH]) + f"without {listed(parts[Place.WITHOUT], 'or')}"
            )
        if parts[Place.PREDICATE]:
            pronoun = "who" if self._is_person else "that"
            words.append(f"{pronoun} {joined_predicates(parts[Place.PREDICATE])}")
        if parts[Place.PROPERTY]:
            words.append(f"({'; '.join(parts[Place.PROPERTY])})")
        return " ".join(words)

    def _predications(self, parts: _Parts, predicates: list[str]) -> list[str]:
        places = parts[Place.AFTER_NOUN]
        are_places = all(text.partition(" ")[0] in WORDS.prepositions for text in places)
        if are_places and not (parts[Place.NOUN] or parts[Place.AROUND_NOUN]):
            # The noun would add nothing: "is in the north", not "is a hotel in the north".
            pairs = (("is", " ".join(places)), ("has", listed(parts[Place.WITH])))
            return [joined_predicates([*(f"{v} {text}" for v, text in pairs if text), *predicates])]
        if self._is_person:  # Whom a second sentence could not call "it".
            parts[Place.PREDICATE], predicates = predicates, []
        description = indefinite(self._noun_phrase(parts, self._item_noun))
        return [f"is {description}", joined_predicates(predicates)]


def _grouped(wishes: Iterable[Condition]) -> list[list[Condition]]:
    """A slot's bounds are said together, and so are its exclusions and its required values."""
    groups: dict[object, list[Condition]] = {}
    for wish in wishes:
        kind = "bound" if wish.kind in BOUNDS else wish.kind
        key = (kind, wish.slot) if kind in ("bound", "deny", "require") else wish
        groups.setdefault(key, []).append(wish)
    return list(groups.values())
