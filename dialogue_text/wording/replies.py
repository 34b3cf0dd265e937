"""Put a turn's acts into sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from dialogue_core.acts import COUNT, DONTCARE, EXCEPTION, MISSING, NAME, Act, Acts
from dialogue_core.domain import Domain
from dialogue_core.spelling import NO, YES, fold
from dialogue_text.english import WORDS
from dialogue_text.english.grammar import indefinite, joined_predicates, listed
from dialogue_text.wording.slots import Place, SlotWording, is_person

LONG_DETAIL_WORDS = 9
"""A detail of this many words is likely a sentence of its own."""

_OPENINGS = {"affirm": "Yes.", "negate": "No.", "canthear": "Sorry, I can't hear you."}
_CLOSINGS = {
    "repeat": "Sorry, I didn't catch that. Could you say it another way?",
    "reqmore": "Can I help with anything else?",
    "bye": "Goodbye!",
}

Facts = dict[Place, list[str]]


class Wording:
    def __init__(self, domain: Domain) -> None:
        self._noun = domain.description.noun
        self._is_person = is_person(self._noun)
        self._greeting = domain.description.greeting or (
            f"Hello! I can help you find {indefinite(self._noun)}. What are you looking for?"
        )
        self._slots = {slot: SlotWording(domain, slot) for slot in domain.slots}
        # Where "hotel" is also one type among others, it would be false to say it of a hostel.
        narrow = any(slot.noun_is_a_value for slot in self._slots.values())
        self._item_noun = WORDS.vague_nouns[0] if narrow else self._noun
        self._say = lru_cache(maxsize=4096)(self._compose)

    def say(self, acts: Acts) -> str:
        return self._say(acts)

    def label(self, slot: str) -> str:
        return self._slots[slot].label

    def option(self, slot: str, value: str) -> str:
        return self._slots[slot].option(value)

    def _compose(self, acts: Acts) -> str:
        by_kind: dict[str, list[Act]] = defaultdict(list)
        for act in acts:
            by_kind[act.kind].append(act)
        return " ".join(self._sentences(by_kind))

    def _sentences(self, acts: dict[str, list[Act]]) -> Iterator[str]:
        if "welcomemsg" in acts:
            yield self._greeting
        yield from (text for kind, text in _OPENINGS.items() if kind in acts)
        if "impl-conf" in acts:
            yield _stopped(f"OK, {self._wish(acts['impl-conf'])}")
        if "canthelp" in acts or EXCEPTION in acts:
            yield self._no_match(acts["canthelp"], [act.value for act in acts[EXCEPTION]])
        if "offer" in acts or "inform" in acts:
            yield from self._tell(acts["offer"], acts["inform"], bool(acts.get(MISSING)))
        if MISSING in acts:
            yield self._missing(acts[MISSING])
        if "confirm-domain" in acts:
            yield f"You are looking for {indefinite(self._noun)}, is that right?"
        if "expl-conf" in acts:
            yield f"Just to check: {self._wish(acts['expl-conf'])}, is that right?"
        if "request" in acts or "select" in acts:
            yield from self._ask([act.slot for act in acts["request"]], _values(acts["select"]))
        yield from (text for kind, text in _CLOSINGS.items() if kind in acts)

    def _facts(self, values: dict[str, list[str]]) -> Facts:
        facts: Facts = defaultdict(list)
        for slot in sorted(values, key=lambda slot: self._slots[slot].rank):
            place, text = self._slots[slot].fact(values[slot])
            facts[place].append(text)
        return facts

    def _describe(self, facts: Facts, noun: str = "") -> str:
        """A noun phrase without its article: "3-star guesthouse in the north with parking"."""
        head = " ".join(facts[Place.NOUN]) or noun or self._noun
        for phrase in reversed(facts[Place.AROUND_NOUN]):
            head = phrase.replace("\n", head)
        parts = [head, *facts[Place.AFTER_NOUN]]
        if facts[Place.WITH]:
            parts.append(f"with {listed(facts[Place.WITH])}")
        clauses = [f"whose {text}" for text in facts[Place.PROPERTY]]
        if facts[Place.PREDICATE]:
            pronoun = "who" if self._is_person else "that"
            clauses.insert(0, f"{pronoun} {joined_predicates(facts[Place.PREDICATE])}")
        return " ".join([*parts, listed(clauses)]).rstrip()

    def _wish(self, acts: list[Act]) -> str:
        wishes = [
            f"you don't mind {self._slots[act.slot].indifference()}"
            for act in acts
            if act.value == DONTCARE
        ]
        if values := _constraints(acts):
            wishes.insert(0, f"you want {indefinite(self._describe(self._facts(values)))}")
        return ", and ".join(wishes)

    def _no_match(self, constraints: list[Act], exceptions: list[str]) -> str:
        facts = self._facts(_constraints(constraints))
        wanted = self._describe(facts) if facts else f"matching {self._noun}"
        if exceptions:
            return _stopped(f"Sorry, apart from {listed(exceptions)} I know of no {wanted}")
        return _stopped(f"Sorry, I know of no {wanted}")

    def _tell(self, offers: list[Act], informs: list[Act], apologising: bool) -> Iterator[str]:
        values = _constraints(informs)
        for count in values.pop(COUNT, ()):
            yield f"I found {count} {'match' if count == '1' else 'matches'}."
        names = [act.value for act in offers] or values.get(NAME, [])
        values.pop(NAME, None)
        name = listed(names, "or")
        details = {slot: values.pop(slot) for slot in [*values] if self._slots[slot].is_detail}
        if name and not (values or details or apologising):
            yield f"How about {name}?"
        # The first sentence names the item, and the later ones refer back to it.
        predicates, properties = self._statements(self._facts(values), details)
        for text in filter(None, predicates):
            yield _stopped(f"{name or 'It'} {text}")
            name = ""
        for text in filter(None, properties):
            yield _stopped(f"For {name}, the {text}" if name else f"The {text}")
            name = ""

    def _statements(
        self, facts: Facts, details: dict[str, list[str]]
    ) -> tuple[list[str], list[str]]:
        """What to say of an item after "it", and after "the". Each text makes a sentence."""
        predicates, properties = facts.pop(Place.PREDICATE, []), facts.pop(Place.PROPERTY, [])
        passages = []
        for slot, stated in details.items():
            wording, text = self._slots[slot], listed(stated)
            if wording.is_yes_no and fold(text) in YES | NO:
                predicates.append(wording.predicate(fold(text) in YES))
            elif amount := wording.amount(text):
                predicates.append(f"has {amount}")
            elif len(text.split()) < LONG_DETAIL_WORDS:
                properties.append(f"{wording.label} {wording.copula} {text}")
            else:
                passages.append(f"{wording.label} {wording.copula} as follows: {text}")
        short = listed([*properties[:1], *(f"the {text}" for text in properties[1:])])
        return self._predications(facts, predicates), [short, *passages]

    def _predications(self, facts: Facts, predicates: list[str]) -> list[str]:
        places = facts[Place.AFTER_NOUN]
        are_places = all(text.partition(" ")[0] in WORDS.prepositions for text in places)
        if are_places and not (facts[Place.NOUN] or facts[Place.AROUND_NOUN]):
            # The noun would add nothing: "is in the north", not "is a hotel in the north".
            pairs = (("is", " ".join(places)), ("has", listed(facts[Place.WITH])))
            return [joined_predicates([*(f"{v} {text}" for v, text in pairs if text), *predicates])]
        if self._is_person:  # Whom a second sentence could not call "it".
            facts[Place.PREDICATE], predicates = predicates, []
        description = indefinite(self._describe(facts, self._item_noun))
        return [f"is {description}", joined_predicates(predicates)]

    def _missing(self, acts: list[Act]) -> str:
        name, slots = acts[0].value, [self._slots[act.slot] for act in acts]
        unknown = [f"whether {name} {slot.predicate(True)}" for slot in slots if slot.is_yes_no]
        if labels := [slot.label for slot in slots if not slot.is_yes_no]:
            unknown.insert(0, f"the {listed(labels, 'or')} of {name}")
        return _stopped(f"Sorry, I don't know {listed(unknown, 'or')}")

    def _ask(self, requested: list[str], selections: dict[str, list[str]]) -> Iterator[str]:
        for slot in dict.fromkeys([*requested, *selections]):
            wording, values = self._slots[slot], selections.get(slot, [])
            options = [wording.option(value) for value in values if value != DONTCARE]
            if wording.is_yes_no or not options:
                yield wording.question
                if DONTCARE in values:
                    yield "Or does it not matter?"
            elif slot in requested:
                ending = ", or say that you don't mind" if DONTCARE in values else ""
                yield f"{wording.question} You could choose {listed(options, 'or')}{ending}."
            else:
                ending = ", or does it not matter" if DONTCARE in values else ""
                yield f"For the {wording.label}, would you like {listed(options, 'or')}{ending}?"


def _values(acts: Iterable[Act]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for act in acts:
        if act.value not in values.setdefault(act.slot, []):
            values[act.slot].append(act.value)
    return values


def _constraints(acts: Iterable[Act]) -> dict[str, list[str]]:
    return _values(act for act in acts if act.slot and act.value != DONTCARE)


def _stopped(sentence: str) -> str:
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."
