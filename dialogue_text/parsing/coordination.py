"""What "or" and "and" make of several wishes about one slot."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from dialogue_core.acts import DONTCARE, MAX_VALUE_LENGTH, NAME, Act
from dialogue_text.parsing.choices import Choice
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.outcomes import Outcomes

ALTERNATIVES = frozenset({"or", "/", "either", "whichever", "maybe", "otherwise", "failing"})
_TOGETHER = frozenset({"and", "&", "+", "plus", "with", "both", "also", "well"})
_WANTING = ("inform", "require", "contains")


def coordinate(lexicon: Lexicon, words: Sequence[str], choices: list[Choice]) -> list[Choice]:
    for first, second in pairwise(choices):
        if "or" in words[first.span.end : second.span.start][:2]:
            _agree_on_slot(first, second)
    by_slot: dict[str, list[Choice]] = defaultdict(list)
    for choice in choices:
        act, *others = choice.best
        if act.kind in _WANTING and act.value != DONTCARE and not others:
            by_slot[act.slot].append(choice)
    for slot, wanted in by_slot.items():
        if lexicon.column[slot].kind == "list" and len(wanted) > 1:
            is_either = not ALTERNATIVES.isdisjoint(
                words[wanted[0].span.start : wanted[-1].span.end + 3]
            )
            between = words[wanted[0].span.end : wanted[-1].span.start]
            is_either |= (
                _TOGETHER.isdisjoint(between) and bool(between) and _never_meet(lexicon, wanted)
            )
            for choice in wanted:
                choice.outcomes = _restated(
                    choice.outcomes, slot, "inform" if is_either else "require"
                )
        for first, second in reversed(list(pairwise(wanted))):
            between = words[first.span.end : second.span.start]
            is_listed = between == [","] and "|" in second.best[0].value
            if (is_listed or not ALTERNATIVES.isdisjoint(between)) and _join_words(first, second):
                choices = [choice for choice in choices if choice is not second]
    return choices


def _agree_on_slot(first: Choice, second: Choice) -> None:
    """Alternatives are of one column, if any can take both: "D major or G major"."""

    def masses(choice: Choice) -> dict[str, float]:
        by_slot: dict[str, float] = defaultdict(float)
        for acts, p in choice.outcomes.items():
            by_slot[acts[0].slot] += p
        return by_slot

    firsts, seconds = masses(first), masses(second)
    both = {slot: p * seconds[slot] for slot, p in firsts.items() if slot and seconds[slot]}
    if both and first.best[0].slot != second.best[0].slot:
        slot = max(both, key=both.__getitem__)
        for choice, own in ((first, firsts), (second, seconds)):
            scale = choice.mass / own[slot]
            choice.outcomes = {
                a: p * scale for a, p in choice.outcomes.items() if a[0].slot == slot
            }


def _never_meet(lexicon: Lexicon, wanted: list[Choice]) -> bool:
    acts = [choice.best[0] for choice in wanted if choice.best[0].kind != "contains"]
    return not lexicon.domain.catalogue.having_all([(act.slot, act.value) for act in acts])


def _restated(outcomes: Outcomes, slot: str, kind: str) -> Outcomes:
    restated: Outcomes = defaultdict(float)
    for acts, p in outcomes.items():
        is_wanted = acts[0].slot == slot and acts[0].kind in ("inform", "require")
        restated[(replace(acts[0], kind=kind),) if is_wanted else acts] += p
    return dict(restated)


def _join_words(first: Choice, second: Choice) -> bool:
    """Makes `first` ask for the words of either, if both are words to look for."""
    alternatives = [
        act.value if act.kind == "contains" else choice.in_names * (act.slot == NAME)
        for choice in (first, second)
        for act in choice.best
    ]
    joined = "|".join(alternatives)
    if not all(alternatives) or len(joined) > MAX_VALUE_LENGTH:
        return False
    p = max(choice.outcomes[choice.best] for choice in (first, second))
    first.outcomes = {(Act("contains", first.best[0].slot, joined),): p}
    return True
