"""Read the terms of one text as acts."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto

from dialogue.acts import BARE_USER_KINDS, DONTCARE, NAME, THIS, Act
from dialogue.parsing.context import Context
from dialogue.parsing.terms import Cue, Term

Choice = dict[Act, float]
"""Acts of which at most one was meant. What their scores leave of 1 means that none was."""

NEGATION_REACH = 4
"""How many words may stand between "not" and what it negates."""
CORRECTED_SHARE = 0.3
"""What is left to a value when another of the same slot comes after it."""

_ANY_THIS = Act("inform", THIS, DONTCARE)
_LINKS = (
    Cue.AND,
    Cue.OR,
    Cue.ASK,
    Cue.IT,
    Cue.AUXILIARY,
    Cue.NOTHING,
    Cue.ANY,
    Cue.WITH,
    Cue.THERE,
)


class Mood(Enum):
    PLAIN = auto()
    WISHING = auto()
    ASKING = auto()
    CHECKING = auto()
    """About the item on offer: "is it cheap"."""


class Sentence:
    """One pass from left to right. Each cue has a method, which may look at its neighbours."""

    def __init__(
        self,
        terms: list[Term],
        context: Context,
        informable: frozenset[str],
        yes_no: Mapping[str, tuple[str, str]],
        is_question: bool,
    ) -> None:
        self._terms = terms
        self._context = context
        self._informable = informable
        self._yes_no = yes_no
        self._is_question = is_question
        self._valued = {value.slot for term in terms for value in term.values}
        self._choices: list[Choice] = []
        self._informs: dict[str, Choice] = {}
        self._mood = Mood.PLAIN
        self._negated_until = -1
        self._suggesting = self._agreed = False

    def read(self) -> list[Choice]:
        for index, term in enumerate(self._terms):
            if term.cue in (Cue.DONTCARE, Cue.NEEDLESS):
                self._lift(index)
        for index, term in enumerate(self._terms):
            if reader := _READERS.get(term.cue):
                reader(self, index, term)
        if self._suggesting and self._informs:
            self._say(Act("reqalts"))
        if self._agreed and not self._choices and not self._informs:
            self._say(Act("ack"))
        return [*self._choices, *self._informs.values()]

    def _say(self, act: Act, score: float = 1.0) -> None:
        self._choices.append({act: score})

    def _inform(self, slot: str, choice: Choice, as_well: bool = False) -> None:
        """A goal has one value for a slot, so a second one competes with the first."""
        earlier = self._informs.get(slot, {})
        total = sum(choice.values())
        if earlier and earlier.keys() != choice.keys():
            share = 0.5 if as_well else CORRECTED_SHARE
            weight = share * sum(earlier.values())
            choice = {act: score * (1 - weight) for act, score in choice.items()}
            for act, score in earlier.items():
                choice[act] = choice.get(act, 0.0) + score * (1 - total * (1 - share))
        elif sum(earlier.values()) > total:
            return
        self._informs[slot] = choice

    def _cue_at(self, index: int) -> str:
        return self._terms[index].cue if 0 <= index < len(self._terms) else Cue.PAUSE

    def _next(self, index: int, gap: int = 0) -> Term | None:
        """The following term, if at most `gap` words come between."""
        following = self._terms[index + 1 : index + 2]
        if following and following[0].start - self._terms[index].end <= gap:
            return following[0]
        return None

    def _is_negated(self, index: int, term: Term) -> bool:
        """Negation is used up by what it negates, unless a list goes on."""
        negated = term.start <= self._negated_until
        if negated:
            rest = (
                index + 1 + (self._cue_at(index + 1) in (Cue.SLOT, Cue.HINT) and bool(term.values))
            )
            listing = self._cue_at(rest) == Cue.OR
            self._negated_until = self._terms[rest].end + 2 if listing else -1
        return negated

    def _waive(self, slots: Iterable[str], score: float) -> bool:
        slot = next((slot for slot in slots if slot in self._informable and slot != NAME), None)
        if slot is not None:
            self._inform(slot, {Act("inform", slot, DONTCARE): score})
        return slot is not None

    def _lift(self, index: int) -> None:
        """Apply "don't care" to the slots named after it, or else before it, or else just asked."""
        term = self._terms[index]
        targets = self._targets(index, 1) or self._targets(index, -1)
        for target in targets:
            self._waive(target.slots or [value.slot for value in target.values], term.score)
            target.cue, target.values = Cue.NOTHING, ()
        answers = self._context.slot or (term.cue == Cue.DONTCARE and not self._valued)
        if answers and not targets and self._context.slot not in self._valued:
            self._say(_ANY_THIS, term.score)

    def _targets(self, index: int, step: int) -> list[Term]:
        takes_values = self._terms[index].cue == Cue.NEEDLESS
        targets: list[Term] = []
        for position in range(index + step, index + 8 * step, step):
            cue = self._cue_at(position)
            if cue == Cue.PAUSE:
                break
            term = self._terms[position]
            if term.values:
                if not takes_values or (targets and self._cue_at(position - step) != Cue.OR):
                    break
                targets.append(term)
            elif term.slots and (takes_values or self._valued.isdisjoint(term.slots)):
                if cue != Cue.HINT or not targets:
                    targets.append(term)
            elif cue not in _LINKS or (targets and cue not in (Cue.AND, Cue.OR, Cue.NOTHING)):
                break
        return targets

    def _bare_act(self, index: int, term: Term) -> None:
        if term.cue in ("affirm", "negate"):
            self._answer(term.cue == "affirm", term.score)
        elif term.cue in ("reqalts", "reqmore") or term.start > self._negated_until:
            self._say(Act(term.cue), term.score)
        self._negated_until = -1

    def _answer(self, yes: bool, score: float) -> None:
        slot = self._context.slot
        if slot in self._yes_no and not self._context.confirming:
            if slot not in self._informs and _ANY_THIS not in self._said():
                self._informs[slot] = {Act("inform", slot, self._yes_no[slot][not yes]): score}
        else:
            self._say(Act("affirm" if yes else "negate"), score)

    def _said(self) -> set[Act]:
        return {act for choice in self._choices[:8] for act in choice}

    def _no(self, index: int, term: Term) -> None:
        following = self._next(index)
        if following and (self._names_feature(following) or self._refuses(index, following)):
            self._not(index, term)
        else:
            self._answer(False, term.score)

    def _names_feature(self, term: Term) -> bool:
        return term.cue == Cue.SLOT and term.slots[0] in self._yes_no

    def _refuses(self, index: int, following: Term) -> bool:
        """Speech has no commas, so "no thai" mostly corrects a mistake and asks for thai."""
        if not following.values:
            return False
        value = following.values[0]
        return (
            (value.slot, value.value) in self._context.stated
            or self._cue_at(index - 1) in (Cue.WITH, Cue.AND, Cue.VALUE)
            or (index > 1 and self._cue_at(index - 1) == Cue.PAUSE and bool(self._informs))
        )

    def _agree(self, index: int, term: Term) -> None:
        if self._is_negated(index, term):
            self._answer(False, term.score)
        elif self._context.confirming or self._context.slot in self._yes_no:
            if self._cue_at(index + 1) in (Cue.PAUSE, "thankyou") and not self._valued:
                self._answer(True, term.score)
        else:
            self._agreed = True

    def _unsure(self, index: int, term: Term) -> None:
        if self._context.slot and not self._valued:
            self._say(_ANY_THIS, term.score)

    def _any(self, index: int, term: Term) -> None:
        position = index + (self._cue_at(index + 1) == Cue.NOTHING)
        following = self._next(position)
        if following and following.slots and following.cue != Cue.VALUE:
            if not self._names_feature(following) and self._valued.isdisjoint(following.slots):
                self._waive(following.slots, term.score)
                following.cue = Cue.NOTHING
        elif self._cue_at(position + 1) == "reqalts":
            return
        elif self._context.slot:
            if self._context.slot not in self._valued and self._mood != Mood.WISHING:
                self._say(_ANY_THIS, term.score)
        elif not self._valued and self._mood == Mood.PLAIN:
            self._say(_ANY_THIS, term.score)

    def _waiver(self, index: int, term: Term) -> None:
        if self._valued.isdisjoint(term.slots):
            self._waive(term.slots, term.score)

    def _not(self, index: int, term: Term) -> None:
        self._negated_until = term.end + NEGATION_REACH

    def _want(self, index: int, term: Term) -> None:
        if self._cue_at(index - 1) == Cue.NOT and term.start <= self._negated_until:
            self._not(index, term)
        elif self._cue_at(index - 1) != Cue.WANT:
            self._negated_until = -1
        self._mood = Mood.WISHING

    def _with(self, index: int, term: Term) -> None:
        if self._mood != Mood.CHECKING:
            self._mood = Mood.WISHING

    def _suggest(self, index: int, term: Term) -> None:
        self._pause(index, term)
        self._suggesting = True

    def _ask(self, index: int, term: Term) -> None:
        self._negated_until = -1
        if not (self._mood == Mood.WISHING and self._cue_at(index - 1) == Cue.NOTHING):
            self._mood = Mood.ASKING

    def _there(self, index: int, term: Term) -> None:
        following = self._next(index, gap=1)
        about_item = self._context.offered and following and self._names_feature(following)
        self._mood = Mood.CHECKING if about_item else Mood.WISHING

    def _auxiliary(self, index: int, term: Term) -> None:
        subject = self._next(index, gap=1)
        if subject is None or self._cue_at(index - 1) in (Cue.IT, Cue.NOTHING, Cue.VALUE):
            return
        opens = self._cue_at(index - 1) in (Cue.PAUSE, Cue.AND, Cue.AGREE)
        named = bool(subject.values) and subject.values[0].slot == NAME
        about_item = named or (self._context.offered and subject.cue == Cue.SLOT)
        if (subject.cue == Cue.IT and subject.start == term.end) or (opens and about_item):
            self._mood = Mood.CHECKING

    def _pause(self, index: int, term: Term) -> None:
        self._mood, self._negated_until = Mood.PLAIN, -1

    def _ordinal(self, index: int, term: Term) -> None:
        if len(options := self._context.options) > 1:
            option = options[{Cue.FIRST: 0, Cue.SECOND: 1, Cue.LAST: -1}[Cue(term.cue)]]
            self._inform(option.slot, {option: term.score})

    def _value(self, index: int, term: Term) -> None:
        if not term.values:
            return
        slot = term.values[0].slot
        kind = "inform"
        if self._is_negated(index, term):
            kind = "deny"
        elif self._mood == Mood.CHECKING and slot != NAME:
            kind = "confirm"
        share = term.score / len(term.values)
        choice = {Act(kind, value.slot, value.value): value.score * share for value in term.values}
        if kind == "inform":
            self._inform(slot, choice, as_well=self._cue_at(index - 1) in (Cue.OR, Cue.AND))
        else:
            self._choices.append(choice)

    def _slot(self, index: int, term: Term) -> None:
        slot = term.slots[0]
        if slot in self._yes_no and slot in self._informable:
            self._feature(index, term)
        elif self._is_request(index, term):
            self._say(Act("request", slot), term.score)

    def _is_request(self, index: int, term: Term) -> bool:
        asking = self._mood in (Mood.ASKING, Mood.CHECKING)
        if term.start <= self._negated_until:
            return False
        if not self._valued.isdisjoint(term.slots) and term.slots != (NAME,):
            beside_value = Cue.VALUE in (self._cue_at(index - 1), self._cue_at(index + 1))
            return self._cue_at(index - 1) == Cue.ASK and not beside_value
        if term.cue == Cue.HINT:
            alone = not any(
                other.cue in (Cue.SLOT, Cue.QUESTION, Cue.VALUE)
                for other in self._terms[max(index - 4, 0) : index + 5]
            )
            return asking and alone
        constrained = bool(self._valued - {NAME})
        if term.slots[0] not in self._informable:
            return not (
                constrained
                and self._mood == Mood.WISHING
                and self._cue_at(index - 1) != Cue.AND
                and not self._context.offered
            )
        if asking:
            return True
        if self._cue_at(index - 1) == "reqalts":
            return False
        return not constrained and (
            self._context.offered or self._mood == Mood.PLAIN and not self._context.slot
        )

    def _question(self, index: int, term: Term) -> None:
        following = self._next(index, gap=0)
        self._mood = Mood.ASKING
        # "How much memory" and "how much does it weigh" are not about the price.
        refined = (following and following.cue == Cue.SLOT) or any(
            other.cue == Cue.QUESTION
            for other in self._terms[index + 1 : index + 4]
            if self._cue_at(index + 1) == Cue.AUXILIARY
        )
        if not refined and (self._context.offered or not self._valued - {NAME}):
            self._say(Act("request", term.slots[0]), term.score)

    def _feature(self, index: int, term: Term) -> None:
        """A yes/no slot is asked about, wanted or refused just by being named."""
        slot = term.slots[0]
        if slot in self._valued:
            return
        negated = self._is_negated(index, term) or (
            self._cue_at(index + 1) in (Cue.NO, Cue.NOT) and self._cue_at(index + 2) == Cue.PAUSE
        )
        wondering = self._mood == Mood.ASKING or (self._mood == Mood.PLAIN and self._is_question)
        about_item = self._context.offered or NAME in self._valued
        if self._mood == Mood.CHECKING or (wondering and about_item and not negated):
            self._say(Act("request", slot), term.score)
        elif not (self._cue_at(index - 1) == Cue.SLOT and slot in self._terms[index - 1].slots):
            self._informs[slot] = {Act("inform", slot, self._yes_no[slot][negated]): term.score}


_READERS: dict[str, Callable[[Sentence, int, Term], None]] = {
    **dict.fromkeys(BARE_USER_KINDS, Sentence._bare_act),
    **dict.fromkeys((Cue.FIRST, Cue.SECOND, Cue.LAST), Sentence._ordinal),
    Cue.NO: Sentence._no,
    Cue.AGREE: Sentence._agree,
    Cue.UNSURE: Sentence._unsure,
    Cue.ANY: Sentence._any,
    Cue.WAIVER: Sentence._waiver,
    Cue.NOT: Sentence._not,
    Cue.WANT: Sentence._want,
    Cue.WITH: Sentence._with,
    Cue.SUGGEST: Sentence._suggest,
    Cue.ASK: Sentence._ask,
    Cue.THERE: Sentence._there,
    Cue.AUXILIARY: Sentence._auxiliary,
    Cue.PAUSE: Sentence._pause,
    Cue.VALUE: Sentence._value,
    Cue.SLOT: Sentence._slot,
    Cue.HINT: Sentence._slot,
    Cue.QUESTION: Sentence._question,
}
