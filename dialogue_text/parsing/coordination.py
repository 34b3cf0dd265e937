"""What "or" and "and" make of several wishes about one slot."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from dialogue_core.acts import DONTCARE, MAX_VALUE_LENGTH, NAME, Act
from dialogue_text.parsing.choices import Choice, Outcomes
from dialogue_text.parsing.lexicon import Lexicon

ALTERNATIVES = frozenset({"or", "/", "either", "whichever", "maybe", "otherwise", "failing"})
_WANTING = ("inform", "require", "contains")


def coordinate(lexicon: Lexicon, words: Sequence[str], choices: list[Choice]) -> list[Choice]:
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
