"""How one slot is spoken of."""

from collections.abc import Sequence
from enum import Enum, auto

from dialogue_core.acts import DONTCARE, NAME
from dialogue_core.domain import Domain
from dialogue_core.spelling import NO, YES, fold
from dialogue_text.english import MEANINGS, SLOT_NAMES, WORDS, topic_of
from dialogue_text.english.grammar import indefinite, is_plural, listed, third_person
from dialogue_text.english.slot_names import feature, slot_words

_DEFAULT_PHRASES = {
    NAME: "called {value}",
    **{name: phrase for topic in MEANINGS.topics for name, phrase in topic.phrases.items()},
}
_DEFAULT_LABELS = {name: label for topic in MEANINGS.topics for name, label in topic.labels.items()}
_ORDER = {name: rank for rank, name in enumerate(MEANINGS.phrase_order)}


def is_person(noun: str) -> bool:
    return fold(noun).rpartition(" ")[2] in WORDS.people


class Place(Enum):
    """Where a fact goes in a description of an item."""

    NOUN = auto()
    AROUND_NOUN = auto()
    AFTER_NOUN = auto()
    WITH = auto()
    PREDICATE = auto()
    """After "that" or "it"."""
    PROPERTY = auto()
    """After "whose" or "its"."""


class SlotWording:
    def __init__(self, domain: Domain, slot: str) -> None:
        about = domain.slots[slot]
        self.is_yes_no = domain.is_yes_no(slot)
        self.is_detail = about.role == "detail"
        self._feature = feature(slot, about.label)
        name = " ".join(slot_words(slot, self.is_yes_no))
        if self.is_yes_no and name.startswith(("has ", "is ")):
            name = name.partition(" ")[2]
        self.label = about.label or _DEFAULT_LABELS.get(name, name)
        self.rank = _ORDER.get(name, len(_ORDER))
        """Where its phrase goes among the others."""
        self._is_countable = is_plural(self.label) and " of " not in self.label
        cells = domain.catalogue.columns[slot]
        self._holds_lists = self._is_countable and any(len(cell) > 1 for cell in cells)
        values = domain.values(slot) if about.role in ("search", "filter") else ()
        self._is_numeric = bool(values) and all(map(_is_number, values))
        noun = fold(domain.description.noun)
        self._subject = f"the {domain.description.noun}" if is_person(noun) else "it"
        default_phrase = self._default_phrase(name, values, noun)
        self._phrase = about.phrase or default_phrase
        self._adjectives = topic_of(name).adjectives if self._phrase == default_phrase else {}
        self.noun_is_a_value = self._phrase == "{value}" and noun in map(fold, values)
        self.question = about.ask or self._default_question(values, domain.description.noun)

    def _default_phrase(self, name: str, values: Sequence[str], noun: str) -> str:
        if self.is_detail or self.is_yes_no:
            return ""
        # A hotel's type may be "hostel", and replace the noun. A car's may be "electric".
        topic = topic_of(name)
        if topic.names_kinds and noun in (*map(fold, values), *WORDS.vague_nouns):
            return "{value}"
        if is_person(noun) and name in topic.phrases_for_people:
            return topic.phrases_for_people[name]
        phrase = _DEFAULT_PHRASES.get(name, "")
        return phrase if self._is_numeric or "{value}-" not in phrase else ""

    def _default_question(self, values: Sequence[str], noun: str) -> str:
        if self.is_yes_no:
            return f"Should {self._subject} {self._infinitive()}?"
        if self._is_countable and sum(value[:1].isalpha() for value in values) * 2 < len(values):
            return f"How many {self.label} would you like?"
        if topic_of(self.label).names_kinds:
            return f"What {self.label} of {noun} would you like?"
        return f"What {self.label} would you like?"

    def _infinitive(self) -> str:
        return f"{self._feature.verb} {self._feature.rest}".strip()

    def fact(self, values: Sequence[str]) -> tuple[Place, str]:
        """State that the slot has these values."""
        if self.is_yes_no and fold(values[0]) in YES | NO:
            return self._yes_no_fact(fold(values[0]) in YES)
        text = listed(values)
        if adjective := self._adjectives.get(fold(text)):
            return _placed(f"{adjective} {{noun}}", text)
        if self._phrase == "with {value}":
            return Place.WITH, listed([_with_article(value) for value in values])
        if self._phrase == "{value}" and not self.is_yes_no:
            return Place.NOUN, text
        if self._phrase and not self.is_yes_no:
            return _placed(self._phrase, text)
        if amount := self.amount(text):
            return Place.WITH, amount
        # An item that matches one of its languages may have others.
        verb = "include" if self._holds_lists else self.copula
        return Place.PROPERTY, f"{self.label} {verb} {text}"

    @property
    def copula(self) -> str:
        return "are" if is_plural(self.label) else "is"

    def _yes_no_fact(self, yes: bool) -> tuple[Place, str]:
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
        return f"about the {self.label}"

    def option(self, value: str) -> str:
        if value == DONTCARE:
            return "I don't mind"
        if self.is_yes_no and fold(value) in YES | NO:
            return "Yes" if fold(value) in YES else "No"
        if self._is_countable and _is_number(value):
            return self.amount(value)
        if self._is_numeric and self._phrase.endswith(" {noun}"):
            return self._phrase.removesuffix(" {noun}").replace("{value}", value)
        return value

    def amount(self, value: str) -> str:
        """What an item has, such as "4 stars", or nothing if the value counts nothing."""
        unit, linked, rest = self.label.partition(" of ")
        number, _, written_unit = value.partition(" ")
        if not (is_plural(self.label) and _is_number(number.rstrip("+*"))):
            return ""
        if written_unit.lower() not in ("", unit, unit.removesuffix("s")):
            return ""
        return f"{number} {unit.removesuffix('s') if number == '1' else unit}{linked}{rest}"


def _with_article(thing: str) -> str:
    return indefinite(thing) if thing.lower() in SLOT_NAMES.countable else thing


def _is_number(value: str) -> bool:
    return value.replace(".", "", 1).isdecimal()


def _placed(phrase: str, value: str) -> tuple[Place, str]:
    """Fill in a phrase. In one that surrounds the noun, a line break stands for the noun."""
    before, gap, after = phrase.replace("{noun}", "\n", 1).partition("{value}")
    # Spare the reader "serving fast food food" and "in the the docks".
    if after and value.lower().endswith(after.lower()):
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
