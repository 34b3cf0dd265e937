"""How one slot is spoken of."""

from collections.abc import Sequence
from enum import Enum, auto

from dialogue.acts import DONTCARE, NAME
from dialogue.domain import Domain
from dialogue.english import MEANINGS, WORDS
from dialogue.english.grammar import is_plural, listed, third_person
from dialogue.english.slot_names import feature, slot_words
from dialogue.spelling import NO, YES, fold

_DEFAULT_PHRASES = {
    NAME: "called {value}",
    **{name: phrase for topic in MEANINGS.topics for name, phrase in topic.phrases.items()},
}
_DEFAULT_LABELS = {name: label for topic in MEANINGS.topics for name, label in topic.labels.items()}
_KIND_NAMES = {name for topic in MEANINGS.topics if topic.names_kinds for name in topic.names}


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
        self._is_countable = is_plural(self.label) and " of " not in self.label
        values = domain.values(slot) if about.role in ("search", "filter") else ()
        self._is_numeric = bool(values) and all(map(_is_number, values))
        noun = fold(domain.description.noun)
        self._phrase = about.phrase or self._default_phrase(name, values, noun)
        self.noun_is_a_value = self._phrase == "{value}" and noun in map(fold, values)
        self.question = about.ask or self._default_question()

    def _default_phrase(self, name: str, values: Sequence[str], noun: str) -> str:
        if self.is_detail or self.is_yes_no:
            return ""
        # A hotel's type may be "hostel", and replace the noun. A car's may be "electric".
        if name in _KIND_NAMES and noun in (*map(fold, values), *WORDS.vague_nouns):
            return "{value}"
        phrase = _DEFAULT_PHRASES.get(name, "")
        return phrase if self._is_numeric or "{value}-" not in phrase else ""

    def _default_question(self) -> str:
        if self.is_yes_no:
            return f"Should it {self._infinitive()}?"
        if self._is_numeric and self._is_countable:
            return f"How many {self.label} would you like?"
        return f"What {self.label} would you like?"

    def _infinitive(self) -> str:
        return f"{self._feature.verb} {self._feature.rest}".strip()

    def fact(self, values: Sequence[str]) -> tuple[Place, str]:
        """State that the slot has these values."""
        if self.is_yes_no and fold(values[0]) in YES | NO:
            return self._yes_no_fact(fold(values[0]) in YES)
        text = listed(values)
        if self._phrase == "{value}" and not self.is_yes_no:
            return Place.NOUN, text
        if self._phrase and not self.is_yes_no:
            return _placed(self._phrase, text)
        if self._counts(text):
            return Place.WITH, self._amount(text)
        return Place.PROPERTY, f"{self.label} {self.copula} {text}"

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
        return f"whether it {self.predicate(True)}" if self.is_yes_no else f"about the {self.label}"

    def option(self, value: str) -> str:
        if value == DONTCARE:
            return "I don't mind"
        if self.is_yes_no and fold(value) in YES | NO:
            return "Yes" if fold(value) in YES else "No"
        if self._counts(value):
            return self._amount(value)
        if self._is_numeric and self._phrase.endswith(" {noun}"):
            return self._phrase.removesuffix(" {noun}").replace("{value}", value)
        return value

    def _counts(self, value: str) -> bool:
        return self._is_countable and _is_number(value)

    def _amount(self, number: str) -> str:
        return f"{number} {self.label.removesuffix('s') if number == '1' else self.label}"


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
    return Place.AFTER_NOUN, text
