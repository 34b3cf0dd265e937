"""From independent choices to the likeliest whole readings of a text."""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from dialogue_core.acts import DONTCARE, INDIFFERENCE, MAX_ACTS, NAME, THIS, USER_KINDS, Act, Acts
from dialogue_core.domain import Domain
from dialogue_text.parsing.context import Context
from dialogue_text.parsing.labels import PROMPTS, SENTENCE_ACTS
from dialogue_text.parsing.outcomes import Outcomes
from dialogue_text.parsing.roles import answer

MAX_READINGS = 10
_AS_GOOD_AS_SURE = 0.8
"""A check of anything surer would nearly always be answered with yes."""
_TWO_VALUES = 0.15
"""Without an "or", two values are more likely of two slots: where from, and where to."""
_SURE_OF_SENTENCE_ACT = 0.75
"""No question can check "thanks" or "anything else?", so their doubt would only thin the rest."""
_SURE_OF_ANOTHER = 0.85
"""A new wish brings another item anyway, unless the present one meets it."""
_SENTENCE_ACTS = {name: Act(name) for name in SENTENCE_ACTS} | {"dontcare": INDIFFERENCE}
_KIND_ORDER = {kind: order for order, kind in enumerate(USER_KINDS)}


def sentence_acts(
    probabilities: list[list[float]], context: Context, has_tasks: bool, has_wishes: bool
) -> Iterator[Outcomes]:
    for name, p in zip(SENTENCE_ACTS, probabilities[PROMPTS.index(context.prompt)], strict=True):
        if name == "reqalts" and has_wishes and p < _SURE_OF_ANOTHER:
            continue
        if p > 1 - _SURE_OF_SENTENCE_ACT:
            act = _SENTENCE_ACTS["negate" if name == "cancel" and not has_tasks else name]
            yield {(act,): 1.0 if p > _SURE_OF_SENTENCE_ACT else p}


def likeliest(
    domain: Domain, choices: Iterable[Outcomes], context: Context, has_alternatives: bool
) -> list[tuple[Acts, float]]:
    """The likeliest ways to make every choice, without the one in which nothing was said."""
    readings: list[tuple[Acts, float]] = [((), 1.0)]
    for outcomes in choices:
        best = max(outcomes, key=outcomes.__getitem__)
        options = [*outcomes.items(), ((), max(0.0, 1 - sum(outcomes.values())))]
        if outcomes[best] > _AS_GOOD_AS_SURE:
            options = [(best, 1.0)]
        readings = [
            (
                acts + more,
                p * q * (1.0 if has_alternatives or not _clash(acts, more) else _TWO_VALUES),
            )
            for acts, p in readings
            for more, q in options
            if q
        ]
        readings = sorted(readings, key=itemgetter(1), reverse=True)[: 2 * MAX_READINGS]
    # Each act keeps its probability, however many readings there was no room for.
    total = sum(p for _, p in readings[:MAX_READINGS])
    return [
        (_tidy(domain, acts, context), p / total) for acts, p in readings[:MAX_READINGS] if acts
    ]


def _clash(acts: Acts, more: Acts) -> bool:
    return any(
        old.kind == new.kind == "inform" and old.slot == new.slot != NAME and old.value != new.value
        for new in more
        for old in acts
    )


def _tidy(domain: Domain, acts: Sequence[Act], context: Context) -> Acts:
    """What answers the system's question becomes the value that it stands for."""
    answered = any(act.slot == context.asked for act in acts) or INDIFFERENCE in acts
    implied = [Act("list")] * any(act.kind == "list" and act.value for act in acts)
    implied += [Act("reqmore")] * any(act.slot == NAME for act in acts)
    implied += [act for act in acts if act.kind == "start"] * (Act("cancel") in acts)
    wanted = {act.slot for act in acts if act.kind == "inform" and act.value != DONTCARE}
    tidied: list[Act] = []
    for act in acts:
        if context.prompt == "yes/no" and act.kind in ("affirm", "negate"):
            tidied += () if answered else answer(domain, context.asked, act.kind == "affirm")
        elif act.kind == "pick" and abs(place := int(act.value)) <= len(context.options):
            tidied.append(context.options[place - (place > 0)])
        elif act.value == DONTCARE:
            is_overruled = (context.asked if act.slot == THIS else act.slot) in wanted
            tidied += () if is_overruled else (act,)
        elif act not in implied:
            tidied.append(act)
    return tuple(sorted(dict.fromkeys(tidied), key=_place)[:MAX_ACTS])


def _place(act: Act) -> tuple[int, str, str]:
    """References keep the order in which they were said."""
    return _KIND_ORDER[act.kind], act.slot, "" if act.slot in ("", NAME) else act.value
