"""Short ways to hold a conversation that has a task in it."""

from datetime import UTC, datetime

from dialogue_core.notation import to_short

NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)
"""A Monday."""
ALL_SAID = 'inform(name="Baan Mali", day=2027-03-04, time=19:00, people=4)'
FIELDS = {"day": "2027-03-04", "time": "19:00", "people": 4}


class Guest:
    """Each method gives the reply to its last turn."""

    def __init__(self, assistant):
        self.conversation = assistant.start()

    @property
    def said(self):
        return to_short(self.conversation.state.system)

    def acts(self, *turns, score=1.0):
        for acts in turns:
            reply = self.conversation.turn(nbest=[{"acts": acts, "score": score}], now=NOW)
        return reply

    def types(self, *texts):
        for text in texts:
            reply = self.conversation.turn(text=text, now=NOW)
        return reply

    def result(self, ok=True, **fields):
        result = {"id": (self.conversation.reply.call or {}).get("id"), "ok": ok} | fields
        return self.conversation.turn(result=result, now=NOW)
