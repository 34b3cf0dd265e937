"""Takes a turn's values into a form."""

from collections import defaultdict
from datetime import date

from dialogue_core.acts import BOUNDS, DONTCARE, INDIFFERENCE, Act, Acts, NBest
from dialogue_core.description import Field
from dialogue_core.tasks.fields import broken_limit, read_field
from dialogue_core.tasks.state import Form

AUDIBLE = 0.35
_RIVAL = 0.4
"""A second value with this share of the first one's probability is asked about."""
_MOST_CHOICES = 3


class Filler:
    def __init__(self, form: Form, fields: dict[str, Field], prompt: Acts, today: date) -> None:
        self._form, self._fields, self._today = form, fields, today
        self._options = [act for act in prompt if act.kind == "select"]
        self._asked = next((act.slot for act in prompt if act.kind in ("request", "select")), "")

    def fill(self, nbest: NBest) -> Acts:
        """Changes the form, and gives what has to be said of values that it cannot take."""
        heard: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        doubted: dict[str, float] = defaultdict(float)
        for guess in nbest:
            acts = [act for act in map(self._spelled_out, guess.acts) if act.slot in self._fields]
            for act in dict.fromkeys(acts):
                if act.kind == "inform":
                    heard[act.slot][act.value] += guess.score
            for name in {act.slot for act in acts if self._unsettles(act)}:
                doubted[name] += guess.score
        for name in (name for name, p in doubted.items() if p > 0.5):
            self._ask_for(name, [])
        audible = {name: masses for name, masses in heard.items() if sum(masses.values()) > AUDIBLE}
        return tuple(act for name, masses in audible.items() for act in self._take(name, masses))

    def _spelled_out(self, act: Act) -> Act:
        """An answer that leans on the question, as the `inform` that it stands for."""
        options = self._options
        if act == INDIFFERENCE:
            return Act("inform", self._asked, DONTCARE)
        if act.kind == "pick" and abs(place := int(act.value)) <= len(options):
            return Act("inform", self._asked, options[place - (place > 0)].value)
        if act.kind == "negate" and options:
            return Act("deny", self._asked, DONTCARE)
        if act.kind == "affirm" and len(options) == 1:
            return Act("inform", self._asked, options[0].value)
        return act

    def _unsettles(self, act: Act) -> bool:
        """Whether it speaks against the field's value, without giving another."""
        if act.kind == "deny":
            value = read_field(self._fields[act.slot], act.value, self._today)
            return act.value == DONTCARE or self._form.values.get(act.slot, value) == value
        return act.kind in BOUNDS or (act.kind == "request" and self._form.is_disputed)

    def _take(self, name: str, masses: dict[str, float]) -> Acts:
        field, written = self._fields[name], max(masses, key=masses.__getitem__)
        if written == DONTCARE:
            self._choose_for_user(name)
            return ()
        valid: dict[str, float] = defaultdict(float)
        for text, p in masses.items():
            value = read_field(field, text, self._today)
            if value and text != DONTCARE and not broken_limit(field, value, self._today):
                valid[value] += p
        least = _RIVAL * masses[written]
        likely = sorted((v for v in valid if valid[v] >= least), key=lambda v: -valid[v])
        if len(likely) != 1:
            self._ask_for(name, likely[:_MOST_CHOICES])
            return () if likely else objection(name, field, written, self._today)
        self._set(name, likely[0])
        return ()

    def _choose_for_user(self, name: str) -> None:
        field = self._fields[name]
        if field.default is not None:
            self._form.values.pop(name, None)
            self._form.choices.pop(name, None)
        elif values := self._form.choices.get(name) or field.values:
            self._set(name, values[0])

    def _set(self, name: str, value: str) -> None:
        self._form.values[name] = value
        self._form.choices.pop(name, None)

    def _ask_for(self, name: str, choices: list[str]) -> None:
        self._form.values.pop(name, None)
        self._form.choices[name] = choices


def objection(name: str, field: Field, written: str, today: date) -> Acts:
    value = read_field(field, written, today)
    limit = broken_limit(field, value, today) if value else None
    reasons = (Act(f"limit.{limit[0]}", name, limit[1]),) if limit else ()
    return (Act("ignore", name, written), *reasons)
