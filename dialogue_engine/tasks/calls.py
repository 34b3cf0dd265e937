"""Makes a call of a confirmed form, and takes in its result."""

from datetime import date
from hashlib import blake2b

import msgspec

from dialogue_core.acts import NAME, Act, Acts
from dialogue_core.conversation import ConversationState
from dialogue_core.domain import Domain
from dialogue_core.tasks.fields import broken_limit, for_call, read_field
from dialogue_core.tasks.state import PendingCall, Receipt, Result
from dialogue_engine.tasks.prompts import values_of


def make_call(domain: Domain, conversation: ConversationState, today: date) -> PendingCall:
    """The id follows from the form, so a yes that is computed twice gives one id."""
    form, search = conversation.forms.pop(domain.name), conversation.search
    declared, values = (
        domain.description.tasks[form.task].fields,
        values_of(domain, form, search, today),
    )
    fields = {name: for_call(declared[name], value) for name, value in values.items() if value}
    item, form.calls = domain.catalogue.item(search.row), form.calls + 1
    content = msgspec.msgpack.encode((form.key, form.calls, form.task, item, fields))
    call_id = f"call_{blake2b(content, digest_size=16).hexdigest()}"
    return PendingCall(call_id, domain.name, form.task, item, fields, conversation.turn, form)


def settle(domain: Domain, conversation: ConversationState, result: Result, today: date) -> Acts:
    """Ends the pending call. A refused form is open again."""
    call, conversation.call = conversation.call, None
    assert call
    reason = (Act("reason", "", result.message),) * bool(result.message)
    if result.ok:
        values = {name: str(value) for name, value in call.fields.items()}
        receipt = Receipt(call.task, str(call.item[NAME]), values, result.facts)
        conversation.receipts[domain.name] = receipt
        return restate(receipt) + reason
    if (form := call.form) and (task := domain.description.tasks.get(form.task)):
        conversation.forms[domain.name], form.assent = form, 1.0
        name = domain.find_field(result.field) or ""
        if (field := task.fields.get(name)) and name not in domain.shared_fields:
            offered = filter(None, (read_field(field, each, today) for each in result.alternatives))
            form.choices[name] = [v for v in offered if not broken_limit(field, v, today)]
            form.values.pop(name, None)
        else:
            form.is_disputed = True
            reason += tuple(Act("fact", "alternative", each) for each in result.alternatives)
    return (Act("refused", "", call.task), *reason)


def restate(receipt: Receipt) -> Acts:
    stated = {NAME: receipt.item} | receipt.values
    return (
        Act("done", "", receipt.task),
        *(Act("noted", name, value) for name, value in stated.items()),
        *(Act("fact", name, value) for name, value in receipt.facts.items()),
    )
