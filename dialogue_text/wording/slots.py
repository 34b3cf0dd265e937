"""How one slot's facts and questions are put."""

from collections.abc import Sequence
from enum import Enum, auto

from dialogue_core.acts import DONTCARE, NAME
from dialogue_core.domain import Domain
from dialogue_core.spelling import NO, YES, fold
from dialogue_text.english import MEANINGS, SLOT_NAMES, WORDS, topic_of
from dialogue_text.english.grammar import indefinite, is_plural, listed, third_person
from dialogue_text.english.slot_names import feature, slot_words
from dialogue_text.wording.amounts import is_number, written
from dialogue_text.wording.labels import Form, form_of, head_topic

_DEFAULT_PHRASES = {
    NAME: "called {value}",
    **{name: phrase for topic in MEANINGS.topics for name, phrase in topic.phrases.items()},
}
_DEFAULT_LABELS = {name: label for topic in MEANINGS.topics for name, label in topic.labels.items()}
_ORDER = {name: rank for rank, name in enumerate(MEANINGS.phrase_order)}
_AT = {"date": "on ", "time": "at "}
_SAMPLED_VALUES = 200
_MOST_MARKS = 10


def is_person(noun: str) -> bool:
    return fold(noun).rpartition(" ")[2] in WORDS.people


class Place(Enum):
    """Where a fact goes in a description of an item."""

    NOUN = auto()
    AROUND_NOUN = auto()
    AFTER_NOUN = auto()
    WITH = auto()
    WITHOUT = auto()
    PREDICATE = auto()
    """After "that" or "it"."""
    PROPERTY = auto()
    """Beside its label, as any fact can be."""


Phrase = tuple[Place, str]


class SlotWording:
    def __init__(self, domain: Domain, slot: str) -> None:
        about = self.about = domain.slots[slot]
        self._column = domain.catalogue.columns[slot]
        self.is_yes_no = domain.is_yes_no(slot)
        self.is_detail = about.role == "detail"
        self._feature = feature(slot, about.label)
        name = " ".join(slot_words(slot, self.is_yes_no))
        if self.is_yes_no and name.startswith(("has ", "is ")):
            name = name.partition(" ")[2]
        self.label = about.label or _DEFAULT_LABELS.get(name, name)
        if slot != NAME and not self.is_detail and not about.label:
            self.label = _without_padding(domain, name, self.label)
        self.form, self.topic = form_of(self.label), head_topic(self.label)
        self.rank = _ORDER.get(name, len(_ORDER) + ("from", "to", "").index(about.direction))
        """Where its phrase goes among the others."""
        self.is_countable = (
            self.form is Form.NOUN and is_plural(self.label) and " of " not in self.label
        )
        self.holds_lists = domain.catalogue.columns[slot].has_lists
        values = domain.values(slot)[:_SAMPLED_VALUES] if about.role in ("search", "filter") else ()
        marks = set("".join(values))
        self._mark = (
            marks.pop()
            if about.type == "number" and len(marks) == 1 and not values[0].isalnum()
            else ""
        )
        """What its cells count in, as in $$ and ★★★."""
        self._is_numeric = bool(values) and all(map(is_number, values))
        noun = fold(domain.description.noun)
        self._subject = f"the {domain.description.noun}" if is_person(noun) else "it"
        default_phrase = self._default_phrase(name, values, noun)
        self._phrase = about.phrase or default_phrase
        self._adjectives = topic_of(name).adjectives if self._phrase == default_phrase else {}
        self.noun_is_a_value = self._phrase == "{value}" and noun in map(fold, values)
        self.question = about.ask or self._default_question(values, domain.description.noun)

    @property
    def is_the_price(self) -> bool:
        """Whether an item can be said to cost it, as it can't its "old price"."""
        head = self.label.lower().partition(" per ")[0]
        return (
            self.about.type == "number"
            and not self._mark
            and "cheapest" in (topic_of(head).orders or ())
        )

    @property
    def per(self) -> str:
        """The " per night" of "price per night"."""
        return "".join(self.label.partition(" per ")[1:])

    @property
    def verb(self) -> str:
        """What a label that is no noun makes of an item: "leaves", "was opened", "is from"."""
        first, _, rest = self.label.lower().partition(" ")
        if self.form is Form.VERB:
            timed = self.about.type in _AT
            return f"{SLOT_NAMES.event_verbs[first]} {'' if timed else rest}".strip()
        return f"{'was' if self.form is Form.PARTICIPLE else 'is'} {self.label}"

    @property
    def copula(self) -> str:
        return "are" if is_plural(self.label) else "is"

    def _default_phrase(self, name: str, values: Sequence[str], noun: str) -> str:
        if self.about.direction:
            return f"{self.about.direction} {{value}}"
        if self.is_detail or self.is_yes_no:
            return ""
        # A hotel's type may be "hostel", and replace the noun. A car's may be "electric".
        topic = topic_of(name)
        if topic.names_kinds and noun in map(fold, values):
            return "{value}"
        if is_person(noun) and name in topic.phrases_for_people:
            return topic.phrases_for_people[name]
        if phrase := _DEFAULT_PHRASES.get(name) or _DEFAULT_PHRASES.get(self.label):
            is_count = "{value}-" in phrase
            if self._is_numeric == is_count or name == NAME:
                return phrase
        if self.holds_lists and not self._is_numeric and self.label in SLOT_NAMES.casts:
            return "starring {value}"
        return f"{self.label} {{value}}" if self.form is Form.PREPOSITION else ""

    def _default_question(self, values: Sequence[str], noun: str) -> str:
        label = self.label
        if self.is_yes_no:
            return f"Should {self._subject} {self._infinitive()}?"
        if self.about.direction or label in ("from", "to"):
            return f"Where {self.about.direction or label}?"
        if self.form is not Form.NOUN:
            return f"Any preference about {self.topic_phrase()}?"
        if self.is_countable and sum(value[:1].isalpha() for value in values) * 2 < len(values):
            return f"How many {label} would you like?"
        if topic_of(label).names_kinds and noun not in WORDS.vague_nouns:
            return f"What {label} of {noun} would you like?"
        return f"What {label} would you like?"

    def _infinitive(self) -> str:
        return f"{self._feature.verb} {self._feature.rest}".strip()

    def value(self, value: str) -> str:
        """As a reply writes it. Only the catalogue's own cells may have a decimal comma."""
        if self._mark and value.isdecimal() and 0 < int(value) <= _MOST_MARKS:
            return self._mark * int(value)
        is_cell = self.about.decimal == "," and value in self._column.postings
        return written(self.about, value, "," if is_cell else ".")

    def fact(self, values: Sequence[str], conjunction: str = "and") -> Phrase:
        """State that the slot has these values."""
        if self.is_yes_no and len(values) == 1 and fold(values[0]) in YES | NO:
            return self.yes_no_fact(fold(values[0]) in YES)
        text = listed(list(map(self.value, values)), conjunction)
        if self.about.type == "text" and (adjective := self._adjectives.get(fold(text))):
            return _placed(f"{adjective} {{noun}}", text)
        if self._phrase == "with {value}":
            return Place.WITH, listed([_with_article(value) for value in values], conjunction)
        if self._phrase == "{value}" and not self.is_yes_no:
            return Place.NOUN, text
        if self._phrase and not self.is_yes_no:
            return _placed(self._phrase, listed(values, conjunction) if self._is_numeric else text)
        if self.form is not Form.NOUN:
            is_linked = self.verb.rpartition(" ")[2] in SLOT_NAMES.prepositions
            return (
                Place.PREDICATE,
                f"{self.verb} {'' if is_linked else _AT.get(self.about.type, '')}{text}",
            )
        if self.is_the_price and any(map(str.isdigit, text)):
            return Place.PREDICATE, f"costs {text}{self.per}"
        if self.label in _AT and self.about.type in _AT:
            return Place.AFTER_NOUN, _AT[self.label] + text
        if amount := self.amount(text):
            return Place.WITH, amount
        return Place.PROPERTY, text

    def statement(self, text: str) -> str:
        """What follows "the". An item that matches one of its languages may have others."""
        is_list = self.holds_lists and self.is_countable
        return f"{self.label} {'include' if is_list else self.copula} {text}"

    def unknown(self, name: str) -> str:
        """What follows "I don't know"."""
        if self.is_yes_no:
            return f"whether {name} {self.predicate(True)}"
        if self.form is not Form.NOUN:
            return self.topic_phrase(name)
        if self.about.type == "number" and not self.about.unit and (amount := self.amount("2")):
            return f"how many {amount.removeprefix('2 ')} {name} has"
        return ""

    def yes_no_fact(self, yes: bool) -> Phrase:
        if yes and self._phrase and "{value}" not in self._phrase:
            return _placed(self._phrase, "")
        if yes and self._feature.verb == "have":
            return Place.WITH, self._feature.rest
        return Place.PREDICATE, self.predicate(yes)

    def predicate(self, yes: bool) -> str:
        """What an item is, has or does, by a yes/no slot."""
        verb, rest = self._feature.verb, self._feature.rest
        if yes:
            return f"{third_person(verb)} {rest}".strip()
        return f"is not {rest}" if verb == "be" else f"does not {self._infinitive()}"

    def indifference(self) -> str:
        """What follows "you don't mind"."""
        if self.is_yes_no:
            return f"whether {self._subject} {self.predicate(True)}"
        return f"about {self.topic_phrase()}"

    def topic_phrase(self, subject: str = "") -> str:
        """The slot as the thing that is spoken of: "the price", or "when it leaves"."""
        if self.form is Form.NOUN:
            return f"the {self.label}"
        is_place = self.about.direction or self.label in ("from", "to")
        what = "where" if is_place else "when" if self.about.type in _AT else "what"
        return f"{what} {subject or self._subject} {self.verb}"

    def option(self, value: str) -> str:
        if value == DONTCARE:
            return "I don't mind"
        if self.is_yes_no and fold(value) in YES | NO:
            return "Yes" if fold(value) in YES else "No"
        if self.is_countable and is_number(value):
            return self.amount(value) or value
        if self._is_numeric and self._phrase.endswith(" {noun}"):
            return self._phrase.removesuffix(" {noun}").replace("{value}", value)
        return value

    def amount(self, value: str) -> str:
        """What an item has, such as "4 stars", or nothing if the value counts nothing."""
        label = self.label.removeprefix("number of ")
        unit, linked, rest = label.partition(" of ")
        *numbers, last = value.split(" ")
        if last.lower() not in (unit, unit.removesuffix("s")):
            numbers.append(last)
        counts = all(is_number(word.rstrip("+*")) or word in ("to", "or") for word in numbers)
        if not (numbers and counts and is_plural(label) and self.form is Form.NOUN):
            return ""
        unit = unit.removesuffix("s") if numbers == ["1"] else unit
        return f"{' '.join(numbers)} {unit}{linked}{rest}"


def _without_padding(domain: Domain, name: str, label: str) -> str:
    """People say "brand" for `brand_name`, unless another column is called that."""
    stem, _, last = name.rpartition(" ")
    is_free = stem and stem.replace(" ", "_") not in domain.slots
    return stem if is_free and last in SLOT_NAMES.padding else label


def _with_article(thing: str) -> str:
    return indefinite(thing) if thing.lower() in SLOT_NAMES.countable else thing


def _placed(phrase: str, value: str) -> Phrase:
    """Fill in a phrase. In one that surrounds the noun, a line break stands for the noun."""
    before, gap, after = phrase.replace("{noun}", "\n", 1).partition("{value}")
    # Spare the reader "serving seafood food" and "in the the docks".
    if after.strip() and value.lower().endswith(after.lower().strip()):
        after = ""
    if before.endswith("the ") and value.lower().startswith("the "):
        before = before.removesuffix("the ")
    text = before + (value.replace("\n", " ") if gap else "") + after
    if "{noun}" in phrase:
        return Place.AROUND_NOUN, text
    if text.startswith("with "):
        return Place.WITH, text.removeprefix("with ")
    if text.startswith("that "):
        return Place.PREDICATE, text.removeprefix("that ")
    return Place.AFTER_NOUN, text
