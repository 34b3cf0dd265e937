"""Read the terms of one text as acts."""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from dialogue_core.acts import BARE_USER_KINDS, BOUNDS, NAME, THIS, Act, about
from dialogue_text.parsing import indifference
from dialogue_text.parsing.context import Context
from dialogue_text.parsing.readings import Choice, Readings
from dialogue_text.parsing.terms import Cue, Term, cue_at, next_term

NEGATION_REACH = 4
"""How many words may stand between "not" and what it negates."""

Mood = Literal["plain", "wishing", "asking", "checking"]
"""Of a clause: "cheap", "I want a cheap one", "what is the price", "is it cheap"."""


class Sentence:
    """One pass from left to right. Each cue has a method, which may look at its neighbours."""

    def __init__(
        self, terms: list[Term], context: Context, is_question: bool, compared: list[Act]
    ) -> None:
        self._compared = compared
        self._terms = terms
        self._context = context
        self._yes_no = context.kinds.yes_no
        self._is_question = is_question
        self._valued = {value.slot for term in terms for value in term.values}
        self._constrained = bool(self._valued - {NAME} or compared)
        self._about_item = context.offered or NAME in self._valued
        self._out = Readings()
        self._mood: Mood = "plain"
        self._negated_until = -1

    def read(self) -> Readings:
        terms, out, is_checking = self._terms, self._out, False
        cues = {term.cue for term in terms}
        if not cues.isdisjoint(indifference.CUES):
            reader = indifference.Indifference(terms, self._context, self._valued, out)
            for index, term in enumerate(terms):
                if term.cue in indifference.CUES:
                    reader.read(index)
        for index, term in enumerate(terms):
            if read_term := _READERS.get(term.cue):
                read_term(self, index, term)
                is_checking |= self._mood == "checking"
        for act in self._compared:
            is_check = is_checking and act.kind in BOUNDS
            out.add(replace(act, kind=about("confirm", act.kind)) if is_check else act)
        if Cue.SUGGEST in cues and out.informs:
            out.add(Act("reqalts"))
        if Cue.AGREE in cues and not out:
            out.add(Act("ack"))
        return out

    def _cue(self, index: int) -> str:
        return cue_at(self._terms, index)

    def _is_feature(self, term: Term | None) -> bool:
        return term is not None and term.cue == Cue.SLOT and term.slots[0] in self._yes_no

    # Acts with no slot

    def _bare_act(self, index: int, term: Term) -> None:
        if term.cue in ("affirm", "negate"):
            self._answer(term.cue == "affirm" and not self._is_negated(index, term), term.score)
        elif term.cue == "repeat" and self._cue(index + 1) in (Cue.SLOT, Cue.HINT):
            self._mood = "asking"
        elif not self._is_negated(index, term) or term.cue == "reqalts":
            self._out.add(Act(term.cue), term.score)

    def _answer(self, yes: bool, score: float) -> None:
        slot, informs = self._context.slot, self._out.informs
        if slot not in self._yes_no or self._context.confirming:
            self._out.add(Act("affirm" if yes else "negate"), score)
        elif slot not in informs and THIS not in informs:
            informs[slot] = {Act("inform", slot, self._yes_no[slot][yes]): score}

    def _no(self, index: int, term: Term) -> None:
        following = next_term(self._terms, index)
        if self._is_feature(following) or (following and self._refuses(index, following)):
            self._not(index, term)
        elif self._context.confirming or not self._out.informs:  # Else "north, no, south".
            self._answer(False, term.score)

    def _refuses(self, index: int, following: Term) -> bool:
        """Speech has no commas, so "no thai" often corrects a mistake and asks for thai."""
        if not following.values:
            return False
        value, stated = following.values[0], self._context.stated
        if self._cue(index - 1) == Cue.WITH or (value.slot, value.value) in stated:
            return True
        informs = self._out.informs
        contradicts = self._context.confirming or any(slot == value.slot for slot, _ in stated)
        corrects = value.slot in informs or (contradicts and not informs)
        return self._context.typed and not corrects

    def _agree(self, index: int, term: Term) -> None:
        if self._is_negated(index, term):
            self._answer(False, term.score)
        elif self._context.confirming or self._context.slot in self._yes_no:
            opens = self._cue(index - 1) in (Cue.PAUSE, Cue.IT, Cue.WITH)
            if opens and self._cue(index + 1) in (Cue.PAUSE, "thankyou"):
                self._answer(True, term.score)

    # Negation

    def _not(self, index: int, term: Term) -> None:
        self._negated_until = term.end + (0 if term.cue == Cue.EXCESS else NEGATION_REACH)

    def _is_negated(self, index: int, term: Term) -> bool:
        """Negation is used up by what it negates, unless a list goes on."""
        if term.start > self._negated_until:
            return False
        rest = index + 1 + (self._cue(index + 1) in (Cue.SLOT, Cue.HINT))
        self._negated_until = self._terms[rest].end + 2 if self._cue(rest) == Cue.OR else -1
        return True

    # Mood

    def _pause(self, index: int, term: Term) -> None:
        self._mood, self._negated_until = "plain", -1

    def _want(self, index: int, term: Term) -> None:
        if self._cue(index - 1) == Cue.NOT and term.start - self._terms[index - 1].end <= 2:
            self._not(index, term)
        elif self._cue(index - 1) != Cue.WANT:
            self._negated_until = -1
        self._mood = "wishing"

    def _with(self, index: int, term: Term) -> None:
        if self._mood != "checking":
            self._mood = "wishing"

    def _ask(self, index: int, term: Term) -> None:
        self._negated_until = -1
        if not (self._mood == "wishing" and self._cue(index - 1) == Cue.NOTHING):  # "a place which"
            self._mood = "asking"

    def _there(self, index: int, term: Term) -> None:
        following, features = next_term(self._terms, index, gap=1), self._context.kinds.features
        is_had = following and any(value.slot in features for value in following.values)
        checks = self._about_item and (is_had or self._is_feature(following))
        self._mood = "checking" if checks else "wishing"

    def _auxiliary(self, index: int, term: Term) -> None:
        subject, before = next_term(self._terms, index, gap=1), self._cue(index - 1)
        if subject is None or before in (Cue.IT, Cue.NOTHING, Cue.VALUE):
            return
        # WITH is the "that have" of "does that have".
        is_pronoun = subject.cue in (Cue.IT, Cue.WITH) and subject.start == term.end
        is_name = any(value.slot == NAME for value in subject.values)
        is_fact = self._about_item and subject.cue == Cue.SLOT
        if is_pronoun or (before in (Cue.PAUSE, Cue.AND, Cue.AGREE) and (is_name or is_fact)):
            self._mood = "checking"

    # Values

    def _value(self, index: int, term: Term) -> None:
        slot, kind = term.values[0].slot, "inform"
        if self._is_negated(index, term):
            kind = "deny"
        elif self._mood == "checking" and slot != NAME:
            kind = "confirm"
        share = term.score / len(term.values)
        choice = {Act(kind, value.slot, value.value): value.score * share for value in term.values}
        if kind == "inform":
            self._inform(index, slot, choice)
        else:
            self._out.others.append(choice)

    def _inform(self, index: int, slot: str, choice: Choice) -> None:
        """A second value of a slot joins the first after "or" or "and", and else corrects it."""
        earlier, joint = self._out.informs.get(slot), self._cue(index - 1)
        if not (earlier and (joint in (Cue.OR, Cue.AND) or self._is_in_a_series(index))):
            return self._out.inform(slot, choice)
        if not self._context.typed:  # A recogniser often hears one value as two.
            return self._out.inform(slot, choice, as_well=True)
        if joint == Cue.AND and slot in self._context.kinds.lists:
            for wanted in (self._out.informs.pop(slot), choice):
                self._out.others.append({replace(a, kind="require"): p for a, p in wanted.items()})
            return None
        return self._out.others.append(choice)

    def _is_in_a_series(self, index: int) -> bool:
        """As the second value of "thai, indian or french" is."""
        return self._cue(index - 2) == Cue.VALUE and self._cue(index + 1) in (Cue.OR, Cue.AND)

    def _options(self, index: int, term: Term) -> None:
        """ "What kinds do you have?" asks for the options, and "what kind is it?" for a fact."""
        if not any(other.cue in (Cue.WANT, Cue.THERE) for other in self._terms[index + 1 :][:3]):
            return self._ask(index, term)
        named = next((other for other in self._terms[index + 1 :][:2] if other.slots), None)
        slot = named.slots[0] if named else ""
        if named:
            named.silence()
        return self._out.add(Act("options", slot), term.score)

    def _ordinal(self, index: int, term: Term) -> None:
        if len(options := self._context.options) > max(1, _ORDINALS[term.cue]) and not self._valued:
            option = options[_ORDINALS[term.cue]]
            self._out.inform(option.slot, {option: term.score})
        elif self._context.typed and not (self._constrained or self._context.slot):
            position = _ORDINALS[term.cue]
            is_recalled = Cue.MENTIONED in (self._cue(index + 1), self._cue(index + 2))
            act = Act("recall" if is_recalled else "pick", "", str(position + (position >= 0)))
            self._out.add(act, term.score)

    # Slots

    def _slot(self, index: int, term: Term) -> None:
        if term.slots[0] in self._yes_no:
            self._feature(index, term)
        elif term.start > self._negated_until and self._is_request(index, term):
            # Asked for an area, someone who says "what areas are there" wants the options.
            asks_back = term.slots[0] == self._context.slot and not self._about_item
            self._out.add(Act("help") if asks_back else Act("request", term.slots[0]), term.score)

    def _is_request(self, index: int, term: Term) -> bool:
        asking, before = self._mood in ("asking", "checking"), self._cue(index - 1)
        if term.slots[0] == NAME:
            return asking and NAME not in self._valued
        if not self._valued.isdisjoint(term.slots):  # "what price range is the cheap one"
            return before == Cue.ASK and self._cue(index + 1) != Cue.VALUE
        if term.cue == Cue.HINT:
            around = self._terms[max(index - 4, 0) : index + 5]
            return asking and not any(other.cue in _STRONGER_THAN_HINTS for other in around)
        if asking or term.slots[0] not in self._context.kinds.constraining:
            return True
        if self._constrained or before in ("reqalts", Cue.UNKNOWN):
            return False
        return self._about_item or (self._mood == "plain" and not self._context.slot)

    def _question(self, index: int, term: Term) -> None:
        self._mood = "asking"
        # "How much memory" and "how much does it weigh" are not about the price.
        following = self._terms[index + 1 : index + 4]
        refined = any(
            other.cue == Cue.QUESTION or (other.cue == Cue.SLOT and other.start - term.end <= 1)
            for other in following
        ) and self._cue(index + 1) not in (Cue.AND, Cue.PAUSE)
        if not refined and (self._about_item or not self._constrained):
            self._out.add(Act("request", term.slots[0]), term.score)

    def _feature(self, index: int, term: Term) -> None:
        """A yes/no slot is asked about, wanted or refused just by being named."""
        slot = term.slots[0]
        if slot in self._valued or (index and slot in self._terms[index - 1].slots):
            return
        negated = self._is_negated(index, term) or self._is_refused_after(index)
        wondering = self._mood == "asking" or (self._mood == "plain" and self._is_question)
        if self._mood == "checking" or (wondering and self._about_item and not negated):
            self._out.add(Act("request", slot), term.score)
        else:
            value = self._yes_no[slot][not negated]
            self._out.informs[slot] = {Act("inform", slot, value): term.score}

    def _is_refused_after(self, index: int) -> bool:
        """As in "pets are not allowed" and "parking: no"."""
        index += 1 + (self._cue(index + 1) == Cue.AUXILIARY)
        return self._cue(index) in (Cue.NO, Cue.NOT) and self._cue(index + 1) == Cue.PAUSE


_ORDINALS = {Cue.FIRST: 0, Cue.SECOND: 1, Cue.THIRD: 2, Cue.LAST: -1}
_STRONGER_THAN_HINTS = (Cue.SLOT, Cue.QUESTION, Cue.VALUE)
_READERS: dict[str, Callable[[Sentence, int, Term], None]] = {
    **dict.fromkeys((*BARE_USER_KINDS, "list", "count", "compare", "back"), Sentence._bare_act),
    "options": Sentence._options,
    **dict.fromkeys(_ORDINALS, Sentence._ordinal),
    Cue.NO: Sentence._no,
    Cue.AGREE: Sentence._agree,
    Cue.NOT: Sentence._not,
    Cue.EXCESS: Sentence._not,
    Cue.PAUSE: Sentence._pause,
    Cue.SUGGEST: Sentence._pause,
    Cue.WANT: Sentence._want,
    Cue.WITH: Sentence._with,
    Cue.ASK: Sentence._ask,
    Cue.THERE: Sentence._there,
    Cue.AUXILIARY: Sentence._auxiliary,
    Cue.VALUE: Sentence._value,
    Cue.SLOT: Sentence._slot,
    Cue.HINT: Sentence._slot,
    Cue.QUESTION: Sentence._question,
}
