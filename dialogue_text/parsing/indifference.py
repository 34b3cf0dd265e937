"""Read the ways of saying that any value will do."""

from collections.abc import Iterable

from dialogue_core.acts import DONTCARE, THIS, Act
from dialogue_text.parsing.context import Context
from dialogue_text.parsing.readings import Readings
from dialogue_text.parsing.terms import Cue, Term, cue_at, next_term

CUES = frozenset({Cue.DONTCARE, Cue.NEEDLESS, Cue.UNSURE, Cue.ANY, Cue.WAIVER})
MAX_REACH = 8
"""In terms, from "don't care" to the last slot that it lists."""

_IN_LISTS = (Cue.AND, Cue.OR, Cue.NOTHING)
_BEFORE_QUANTITIES = (Cue.WANT, Cue.AUXILIARY, Cue.NOT, Cue.IT)
"""As in "do you have any…" and "is it any good"."""
_BEFORE_LISTS = (*_IN_LISTS, Cue.ASK, Cue.IT, Cue.AUXILIARY, Cue.ANY, Cue.WITH, Cue.THERE)


class Indifference:
    """Runs before the rest of a sentence is read, and silences the terms that it uses."""

    def __init__(
        self, terms: list[Term], context: Context, valued: set[str], out: Readings
    ) -> None:
        self._terms = terms
        self._context = context
        self._valued = valued
        self._out = out

    def read(self, index: int) -> None:
        term = self._terms[index]
        if term.cue == Cue.ANY:
            self._any(index, term)
        elif term.cue == Cue.WAIVER:
            if self._valued.isdisjoint(term.slots):
                self._waive(term.slots, term.score)
        elif term.cue == Cue.UNSURE:
            if self._context.slot and not self._valued:
                self._waive_this(term.score)
        else:
            self._dontcare(index, term)

    def _waive(self, slots: Iterable[str], score: float) -> None:
        for slot in slots:
            if slot in self._context.kinds.constraining:
                self._out.inform(slot, {Act("inform", slot, DONTCARE): score})
                return

    def _waive_this(self, score: float) -> None:
        asked = self._context.slot
        if asked not in self._valued and asked not in self._out.informs:
            self._out.inform(THIS, {Act("inform", THIS, DONTCARE): score})

    def _any(self, index: int, term: Term) -> None:
        if cue_at(self._terms, index + 1) == Cue.NOTHING:  # "any kind of food"
            index += 1
        following = next_term(self._terms, index)
        if following and following.slots and not following.values:
            is_feature = following.slots[0] in self._context.kinds.yes_no
            if not is_feature and self._valued.isdisjoint(following.slots):
                self._waive(following.slots, term.score)
                following.silence()
        elif cue_at(self._terms, index + 1) not in ("reqalts", Cue.WITH, Cue.ANY):
            opens = cue_at(self._terms, index - 1) not in _BEFORE_QUANTITIES
            ends = cue_at(self._terms, index + 1) == Cue.PAUSE
            if (opens or ends) if self._context.slot else (opens and not self._valued):
                self._waive_this(term.score)

    def _dontcare(self, index: int, term: Term) -> None:
        """It is about the slots named after it, or else before it, or else just asked for."""
        targets = self._targets(index, 1) or self._targets(index, -1)
        for target in targets:
            self._waive([value.slot for value in target.values] or target.slots, term.score)
            target.silence()
        if not targets and (self._context.slot or (term.cue == Cue.DONTCARE and not self._valued)):
            self._waive_this(term.score)

    def _targets(self, index: int, step: int) -> list[Term]:
        # "I don't mind thai" asks for thai, and "it needn't be thai" does not.
        lifts_values = self._terms[index].cue == Cue.NEEDLESS
        targets: list[Term] = []
        for position in range(index + step, index + MAX_REACH * step, step):
            cue = cue_at(self._terms, position)
            if cue == Cue.VALUE:
                if not lifts_values or (targets and self._terms[position - step].cue != Cue.OR):
                    break
                targets.append(self._terms[position])
            elif cue in (Cue.SLOT, Cue.HINT, Cue.QUESTION):
                if not (lifts_values or self._valued.isdisjoint(self._terms[position].slots)):
                    break
                targets.append(self._terms[position])
            elif cue not in (_IN_LISTS if targets else _BEFORE_LISTS):
                break
        return targets
