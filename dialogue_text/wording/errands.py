"""Puts the acts of a task into sentences. Only `done` may say that anything has been done."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dialogue_core.acts import NAME, Act, Acts
from dialogue_core.description import Field, Slot, Task
from dialogue_core.domain import Domain
from dialogue_core.tasks.fields import weekday_of
from dialogue_text.english.grammar import indefinite, is_plural, listed, stopped
from dialogue_text.english.slot_names import slot_words
from dialogue_text.wording.amounts import is_number, written
from dialogue_text.wording.descriptions import Describer, Values

_OF_THE_TASK = {
    "pending": "I have passed on your request to {}, and don't know the outcome yet.",
    "refused": "Sorry, I couldn't {}.",
    "cancelled": "OK, I won't {}.",
    "postponed": "I haven't sent your request to {} yet.",
}
_FIXED = {
    "ignore.cancel": "Sorry, I can't take back a request once it has been sent.",
    "again": "I can't change the request that went through, so this would be a further one.",
    "unsure": "Sorry, I need a clear yes or no, or the value to change.",
    "needed": 'I can\'t go on without it, but you can say "cancel".',
    "waiting": "I am still waiting for the outcome of your earlier request.",
    "reqchange": "What would you like to change?",
}
_LIMITS = {
    "limit.at-least": {"number": "must be at least {}", "": "can't be before {}"},
    "limit.at-most": {"number": "can be at most {}", "": "can't be after {}"},
}
_KINDS_OF_VALUE = {"date": "one date", "time": "a time of day", "number": "a whole number"}
_KINDS_OF_VALUE |= {"phone": "7 to 15 digits", "email": "an address like ana@example.org"}
_PREPOSITIONS = {"day": "on", "date": "on", "time": "at"}

_ByKind = dict[str, list[Act]]


class ErrandWording:
    def __init__(self, domain: Domain, describer: Describer) -> None:
        self._domain, self._describer = domain, describer

    def say(self, acts: Acts) -> str:
        by_kind: _ByKind = defaultdict(list)
        for act in acts:
            by_kind[act.kind].append(act)
        return " ".join((*self._statements(by_kind), *self._questions(by_kind)))

    def option(self, name: str, value: str) -> str:
        field = self._field(name)
        if field.type == "date" and (weekday := weekday_of(value)):
            return f"{weekday.capitalize()} {written(Slot('filter', 'date'), value)}"
        if field.type != "number" or not is_number(value):
            return value
        label = self._label(name).removeprefix("number of ")
        unit = field.unit or label * _is_counted(label)
        return (
            written(Slot("filter", "number", unit), value)
            if (value, unit) != ("1", "people")
            else "1 person"
        )

    def _statements(self, acts: _ByKind) -> Iterator[str]:
        if acts["switch"]:
            yield f"Now for the {self._domain.noun}."
        if acts["done"] or acts["noted"]:
            yield stopped(
                f"{'Confirmed' if acts['done'] else 'Noted'}: {self._listed(acts['noted'])}"
            )
        if acts["waiting"]:
            yield _FIXED["waiting"]
        for kind, text in _OF_THE_TASK.items():
            yield from (text.format(self._task_label(act.value)) for act in acts[kind])
        yield from (stopped(act.value) for act in acts["reason"])
        yield from self._facts(acts["fact"])
        yield from self._objections(acts)
        yield from (
            _FIXED[kind] for kind in ("ignore.cancel", "unsure", "needed", "again") if acts[kind]
        )

    def _facts(self, facts: list[Act]) -> Iterator[str]:
        for key in dict.fromkeys(act.slot for act in facts):
            values = listed([act.value for act in facts if act.slot == key], "or")
            yield stopped(f"The {' '.join(slot_words(key)) or key} is {values}")

    def _objections(self, acts: _ByKind) -> Iterator[str]:
        for act in acts["ignore.reuse"]:
            yield f"Sorry, I know of no earlier {self._label(act.slot)}."
        for act in acts["ignore"]:
            field, label = self._field(act.slot), self._label(act.slot)
            opening = f'Sorry, I can\'t take "{self.option(act.slot, act.value)}"'
            limits = [each for kind in _LIMITS for each in acts[kind] if each.slot == act.slot]
            if limits:
                texts = _LIMITS[limits[0].kind]
                limit = (
                    limits[0].value
                    if field.type == "number"
                    else self.option(act.slot, limits[0].value)
                )
                subject = f"number of {label}" if _is_counted(label) else label
                yield f"{opening}: the {subject} {texts.get(field.type, texts['']).format(limit)}."
            elif acts["pending"] or not (field.values or field.type in _KINDS_OF_VALUE):
                yield f"{opening} for the {label}."
            else:
                needed = listed(field.values, "or") or _KINDS_OF_VALUE[field.type]
                yield f"{opening}: I need {needed}."

    def _questions(self, acts: _ByKind) -> Iterator[str]:
        if acts["expl-conf"]:
            yield stopped(f"Just to check: {self._listed(acts['expl-conf'], acts['chosen'])}")
            yield f"Shall I {self._task_label(acts['task'][0].value)}?"
        if acts["reqchange"]:
            yield _FIXED["reqchange"]
        if selected := acts["select"]:
            options = listed([self.option(act.slot, act.value) for act in selected], "or")
            yield f"Would you like {options}?"
        yield from (self._question(act.slot) for act in acts["request"])

    def _question(self, name: str) -> str:
        field, label = self._field(name), self._label(name)
        if field.ask:
            return field.ask
        if field.values:
            return f"Which {label}: {listed(field.values, 'or')}?"
        if field.type == "number" and _is_counted(counted := label.removeprefix("number of ")):
            return f"How many {counted}?"
        if label in _PREPOSITIONS:
            return f"For what {label}?"
        if field.type in ("date", "time") and field.type not in label and "day" not in label:
            return f"What is the {label} {field.type}?"
        return f"What {'are' if is_plural(label) else 'is'} the {label}?"

    def _listed(self, values: list[Act], of_the_item: Sequence[Act] = ()) -> str:
        facts: Values = {}
        for act in of_the_item:
            facts.setdefault(act.slot, []).append(act.value)
        return ", ".join(
            self._describer.in_brief(act.value, facts) if act.slot == NAME else self._phrase(act)
            for act in values
        )

    def _phrase(self, act: Act) -> str:
        field, label, text = (
            self._field(act.slot),
            self._label(act.slot),
            self.option(act.slot, act.value),
        )
        if label in _PREPOSITIONS:
            return f"{_PREPOSITIONS[label]} {text}"
        is_counted = _is_counted(label.removeprefix("number of ")) and field.type == "number"
        return text if is_counted and field.unit in ("", label.split()[-1]) else f"{label}: {text}"

    def _field(self, name: str) -> Field:
        """The domain may have been edited since the call was made."""
        return self._domain.fields.get(name, Field())

    def _label(self, name: str) -> str:
        field, words = self._field(name), " ".join(slot_words(name))
        usual = {"phone": "phone number", "email": "email address"}
        return field.label or (usual[words] if words == field.type and words in usual else words)

    def _task_label(self, name: str) -> str:
        task = self._domain.description.tasks.get(name, Task())
        return task.label or " ".join(slot_words(name)) or "do that"


def greet(nouns: Sequence[str]) -> str:
    things = listed(list(map(indefinite, nouns)), "or")
    return f"Hello! I can help you find {things}. What are you looking for?"


def ask_which(nouns: Sequence[str]) -> str:
    return f"Are you looking for {listed(list(map(indefinite, nouns)), 'or')}?"


def _is_counted(label: str) -> bool:
    return " of " not in label and (is_plural(label) or label in ("people", "children"))
