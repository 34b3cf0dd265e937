"""Put a turn's acts into sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from dialogue_core.acts import (
    BOUNDS,
    CLOSEST,
    COUNT,
    DONTCARE,
    EXCEPTION,
    FACTS,
    LISTED,
    MISSING,
    NAME,
    PARTS,
    UNSERVED_KINDS,
    Act,
    Acts,
)
from dialogue_core.domain import Domain
from dialogue_core.query import Condition, conditions_in
from dialogue_text.english.grammar import indefinite, listed, stopped
from dialogue_text.wording import conditions, errands
from dialogue_text.wording.descriptions import Describer, Values

_OPENINGS = {"affirm": "Yes.", "negate": "No.", "canthear": "Sorry, I can't hear you."}
_CLOSINGS = {
    "repeat": "Sorry, I didn't catch that. Could you say it another way?",
    "reqmore": "Can I help with anything else?",
    "bye": "Goodbye!",
    "handover": "I'm an automated assistant. I have noted that you would like to talk to a person.",
}
_CANNOT = {
    "list": "Sorry, I can't show a list.",
    "count": "Sorry, I can't count them.",
    "options": "Sorry, I can't list the options.",
    "compare": "Sorry, I can't compare those.",
    **dict.fromkeys(("pick", "recall"), "Sorry, I can't tell which one you mean."),
    "back": "Sorry, I can't go back from here.",
}

_ByKind = dict[str, list[Act]]


class Wording:
    """The English `Speaker`."""

    def __init__(self, domain: Domain) -> None:
        self._describer = Describer(domain)
        self._slots, self._noun = self._describer.slots, domain.description.noun
        self._greeting = domain.description.greeting or (
            f"Hello! I can help you find {indefinite(self._noun)}. What are you looking for?"
        )
        self._say = lru_cache(maxsize=4096)(self._compose)
        self._errands = errands.ErrandWording(domain, self._describer)

    def say(self, acts: Acts) -> str:
        return self._say(acts)

    def say_errand(self, acts: Acts) -> str:
        return self._errands.say(acts) if acts else ""

    def greet(self, nouns: Sequence[str]) -> str:
        return errands.greet(nouns)

    def ask_which(self, nouns: Sequence[str]) -> str:
        return errands.ask_which(nouns)

    def field_option(self, field: str, value: str) -> str:
        return self._errands.option(field, value)

    def label(self, slot: str) -> str:
        return self._slots[slot].label

    def option(self, slot: str, value: str) -> str:
        return self._slots[slot].option(value)

    def wish(self, condition: Condition) -> str:
        return conditions.tag(self._slots[condition.slot], condition)

    def _compose(self, acts: Acts) -> str:
        by_kind: _ByKind = defaultdict(list)
        for act in acts:
            by_kind[PARTS.get(act.kind, ("",))[0] or act.kind].append(act)
        return " ".join(self._sentences(acts, by_kind))

    def _sentences(self, in_order: Acts, acts: _ByKind) -> Iterator[str]:
        if "welcomemsg" in acts:
            yield self._greeting
        yield from (text for kind, text in _OPENINGS.items() if kind in acts)
        if "ignore" in acts:
            yield from self._ignored(acts["ignore"])
        if "matches" in acts:
            yield self._count(acts["matches"][0].value, acts["impl-conf"], LISTED in acts)
        elif "impl-conf" in acts:
            yield stopped(f"OK, {self._wanting(acts['impl-conf'], 'impl-conf')}")
        if "canthelp" in acts or EXCEPTION in acts:
            yield self._no_match(acts["canthelp"], [act.value for act in acts[EXCEPTION]])
        if CLOSEST in acts:
            yield stopped(f"The closest is {self._items(in_order, CLOSEST)[0]}")
        if LISTED in acts:
            yield self._list(self._items(in_order, LISTED), acts)
        if "offer" in acts or "inform" in acts:
            yield from self._tell(acts["offer"], acts["inform"], bool(acts.get(MISSING)))
        if lacking := acts.get(MISSING):
            yield self._missing(lacking)
        if "unmet" in acts:
            wanted = self._describer.wanted(conditions_in(acts["unmet"], "unmet"))
            yield stopped(f"Note that you asked for {indefinite(wanted)}")
        if "available" in acts:
            yield self._available(acts["available"], "available.more" in acts)
        yield from self._questions(acts)
        yield from (text for kind, text in _CLOSINGS.items() if kind in acts)

    def _questions(self, acts: _ByKind) -> Iterator[str]:
        if "confirm-domain" in acts:
            yield f"You are looking for {indefinite(self._noun)}, is that right?"
        if "expl-conf" in acts:
            yield f"Just to check: {self._wanting(acts['expl-conf'], 'expl-conf')}, is that right?"
        if bounds := [c for c in conditions_in(acts["select"], "select") if c.kind != "inform"]:
            slot = self._slots[bounds[0].slot]
            limits = [
                conditions.limit(slot, c) if c.kind in BOUNDS else self.wish(c) for c in bounds
            ]
            yield f"For {slot.topic_phrase()}, did you say {listed(limits, 'or')}?"
        selections = _values(act for act in acts["select"] if act.kind == "select")
        for name in dict.fromkeys([*(act.slot for act in acts["request"]), *selections]):
            if "available" in acts:
                yield "Which would you like?"
            else:
                yield from self._ask(
                    name, selections.get(name, []), Act("request", name) in acts["request"]
                )

    def _wanting(self, acts: list[Act], kind: str) -> str:
        wishes = [
            f"you don't mind {self._slots[act.slot].indifference()}"
            for act in acts
            if act.value == DONTCARE
        ]
        if wanted := conditions_in(acts, kind):
            wishes.insert(0, f"you want {indefinite(self._describer.wanted(wanted))}")
        return ", and ".join(wishes)

    def _ignored(self, acts: list[Act]) -> Iterator[str]:
        requests = [PARTS[act.kind][1] for act in acts if PARTS[act.kind][1] in _CANNOT]
        yield from dict.fromkeys(_CANNOT[request] for request in requests)
        said = {
            kind: [f'"{a.value}"' for a in acts if PARTS[a.kind][1] == kind]
            for kind in UNSERVED_KINDS
        }
        if said["do"]:
            yield f"Sorry, {listed(said['do'])} is more than I can do, so nothing has been done."
        if said["ask"]:
            yield f"Sorry, I have no answer to {listed(said['ask'], 'or')}."
        wishes = [c for c in conditions_in(acts, "ignore") if c.kind not in _CANNOT]
        if tags := [*(f'"{self.wish(wish)}"' for wish in wishes), *said["want"]]:
            pronoun = "it" if len(tags) == 1 else "those"
            yield f"I can't search by {listed(tags, 'or')}, so I have left {pronoun} out."

    def _count(self, count: str, echoes: list[Act], is_listed: bool) -> str:
        wishes = conditions_in(echoes, "impl-conf")
        matches = f"{int(count):,} {'match' if count == '1' else 'matches'}"
        wanted = indefinite(self._describer.wanted(wishes))
        found = stopped(
            f"I have {matches} for {wanted}" if wishes else f"I have {int(count):,} in all"
        )
        if is_listed or count == "0":
            return found
        return f"{found} Would you like to see {'it' if count == '1' else 'some'}?"

    def _list(self, items: list[str], acts: _ByKind) -> str:
        if len(items) == 1:
            return stopped(f"Here is {items[0]}")
        numbered = "; ".join(f"({number}) {item}" for number, item in enumerate(items, 1))
        if "comparison" in acts:
            return stopped(f"Side by side: {numbered}")
        is_all = Act("matches", "", str(len(items))) in acts["matches"]
        return stopped(f"Here {'they are' if is_all else f'are {len(items)}'}: {numbered}")

    def _items(self, acts: Acts, kind: str) -> list[str]:
        items: list[tuple[str, list[Act]]] = []
        for act in acts:
            if act.kind == kind:
                items.append((act.value, []))
            elif act.kind == FACTS[kind] and items:
                items[-1][1].append(act)
        return [self._describer.in_brief(name, _values(facts)) for name, facts in items]

    def _available(self, acts: list[Act], has_more: bool) -> str:
        slot = self._slots[acts[0].slot]
        if acts[0].kind == "available":
            options = [
                slot.option(a.value) if slot.is_yes_no else slot.value(a.value) for a in acts
            ]
            return stopped(
                f"For {slot.topic_phrase()}, I have {listed(options + ['more'] * has_more)}"
            )
        ends = {"available.at-least": "from", "available.at-most": "up to"}
        span = " ".join(f"{ends[act.kind]} {slot.value(act.value)}" for act in acts)
        return stopped(f"For {slot.topic_phrase()}, I have {span}")

    def _no_match(self, refused: list[Act], exceptions: list[str]) -> str:
        wishes = conditions_in(refused, "canthelp")
        wanted = self._describer.wanted(wishes) if wishes else f"matching {self._noun}"
        if exceptions:
            return stopped(f"Sorry, apart from {listed(exceptions)} I know of no {wanted}")
        return stopped(f"Sorry, I know of no {wanted}")

    def _tell(self, offers: list[Act], informs: list[Act], apologising: bool) -> Iterator[str]:
        values = _values(act for act in informs if act.value != DONTCARE)
        for count in values.pop(COUNT, ()):
            yield f"I found {count} {'match' if count == '1' else 'matches'}."
        names = [act.value for act in offers] or values.get(NAME, [])
        values.pop(NAME, None)
        name = listed(names, "or")
        if name and not (values or apologising):
            yield f"How about {name}?"
        yield from self._describer.offered(name, values)

    def _missing(self, acts: list[Act]) -> str:
        unknown = []
        for name in dict.fromkeys(act.value for act in acts):
            slots = [self._slots[act.slot] for act in dict.fromkeys(acts) if act.value == name]
            if labels := [slot.label for slot in slots if not slot.unknown(name)]:
                unknown.append(f"the {listed(labels, 'or')} of {name}")
            unknown += [text for slot in slots if (text := slot.unknown(name))]
        return stopped(f"Sorry, I don't know {listed(unknown, 'or')}")

    def _ask(self, slot: str, values: list[str], is_requested: bool) -> Iterator[str]:
        wording = self._slots[slot]
        options = [wording.option(value) for value in values if value != DONTCARE]
        if wording.is_yes_no or not options:
            yield wording.question
            if DONTCARE in values:
                yield "Or does it not matter?"
        elif is_requested:
            ending = ", or say that you don't mind" if DONTCARE in values else ""
            yield f"{wording.question} You could choose {listed(options, 'or')}{ending}."
        else:
            ending = ", or does it not matter" if DONTCARE in values else ""
            yield f"For {wording.topic_phrase()}, would you like {listed(options, 'or')}{ending}?"


def _values(acts: Iterable[Act]) -> Values:
    values: Values = {}
    for act in acts:
        if act.value not in values.setdefault(act.slot, []):
            values[act.slot].append(act.value)
    return values
