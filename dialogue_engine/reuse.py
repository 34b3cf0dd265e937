"""What "the same area" stands for."""

from collections.abc import Iterator, Mapping

from dialogue_core.acts import DONTCARE, Act, Acts, Hypothesis, NBest, ranked
from dialogue_core.conversation import ConversationState
from dialogue_core.domain import Domain
from dialogue_core.facets import is_value
from dialogue_core.spelling import loose


def spell_out(
    domains: Mapping[str, Domain], conversation: ConversationState, nbest: NBest
) -> tuple[NBest, Acts]:
    """Each `reuse` as an `inform`; and an admission for those that nothing earlier answers."""
    asked = {act for guess in nbest for act in guess.acts if act.kind == "reuse"}
    if not asked:
        return nbest, ()
    meant = {act: _meant(domains, conversation, act) for act in asked}
    spelled = [
        Hypothesis(tuple(new for act in each.acts for new in meant.get(act, (act,))), each.score)
        for each in nbest
    ]
    # In "another area, same budget", it holds already.
    holding = {facet.partition(" ")[0] for facet in conversation.search.goals}
    lost = (act for act in nbest[0].acts if not meant.get(act, True) and act.slot not in holding)
    return ranked(spelled), tuple(Act("ignore.reuse", act.slot) for act in lost)


def _meant(domains: Mapping[str, Domain], conversation: ConversationState, act: Act) -> Acts:
    here = domains[conversation.domain]
    others = [name for name in reversed(conversation.searches) if name != here.name]
    for name in [act.value] if act.value in others else [*others, here.name]:
        for slot in _counterparts(here, act.slot, domains[name]):
            if value := next(_values(domains[name], conversation, slot), ""):
                known = here.find_value(act.slot, value) if act.slot in here.informable else None
                return (Act("inform", act.slot, known or value),)
    return ()


def _counterparts(here: Domain, slot: str, there: Domain) -> list[str]:
    """Those called the same or, failing that, its only date or time."""

    def names(domain: Domain, key: str) -> set[str]:
        about = domain.fields.get(key) or domain.slots[key]
        return {loose(name.replace("_", "")) for name in (key, about.label, *about.aliases) if name}

    def kind(domain: Domain, key: str) -> str:
        return (domain.fields.get(key) or domain.slots[key]).type

    keys = list(dict.fromkeys([*there.fields, *there.slots]))
    alike = [key for key in keys if kind(there, key) == kind(here, slot) in ("date", "time")]
    namesakes = [key for key in keys if names(there, key) & names(here, slot)]
    return namesakes or alike * (len(alike) == 1)


def _values(domain: Domain, conversation: ConversationState, slot: str) -> Iterator[str]:
    """What was given for a task, then what was wished for, then what the item happens to have."""
    name, call = domain.name, conversation.call
    if (form := conversation.forms.get(name)) and slot in form.values:
        yield form.values[slot]
    if call and call.domain == name and slot in call.fields:
        yield str(call.fields[slot])
    if (receipt := conversation.receipts.get(name)) and slot in receipt.values:
        yield receipt.values[slot]
    search = conversation.searches[name]
    if is_value(wished := search.constraints.get(slot, DONTCARE)) and wished != DONTCARE:
        yield wished
    is_own_detail = slot in domain.fields and slot not in domain.shared_fields
    if search.revision == domain.revision and search.row >= 0 and not is_own_detail:
        yield from domain.catalogue.columns[slot][search.row]
