"""A user's act in PyDial's form, one intent with any number of items. Noise works on these."""

from msgspec import Struct

from dialogue_core.acts import DONTCARE, THIS, Act, Acts

SlotValue = tuple[str, str]
"""A slot and a value. The value is "" in a request."""

KIND_OF_THING: SlotValue = ("", "")
"""As in "I want a restaurant". It tells the manager nothing, but it can be misheard."""
ANYTHING: SlotValue = (THIS, DONTCARE)


class Utterance(Struct, frozen=True, gc=False):
    intent: str
    items: tuple[SlotValue, ...] = ()
    """A `deny` denies its first item and informs of the rest."""
    others: Acts = ()
    """Acts that PyDial has no form for."""

    def acts(self) -> Acts:
        """The same in DSTC2's acts."""
        intent = self.intent
        questioning = intent == "request" or intent == "confirm"
        acts = [] if questioning or intent in ("inform", "deny", "null") else [Act(intent)]
        for position, (slot, value) in enumerate(self.items):
            if not value:
                if slot and questioning:
                    acts.append(Act("request", slot))
            elif intent == "confirm" or (intent == "deny" and position == 0):
                acts.append(Act(intent, slot, value))
            else:
                acts.append(Act("inform", slot, value))
        return (*acts, *self.others)
