"""A small table with numbers, dates, lists and namesakes, and a way to shop in it by acts."""

from askback import Assistant
from dialogue_core.description import Description, Slot
from dialogue_core.domain import Domain
from dialogue_core.notation import parse_short

SLOTS = {
    "name": Slot("name"),
    "area": Slot("search"),
    "stars": Slot("search", "number"),
    "amenities": Slot("filter"),
    "price": Slot("filter", "number", "£", label="price per night"),
    "guests": Slot("filter", "number", flexible=True),
    "opens": Slot("filter", "date"),
    "review": Slot("detail"),
    "phone": Slot("detail"),
}
ROWS = [
    ("Palace", "centre", "5", ["pool", "gym"], "260", "1-4", "2027-01-10", "Grand rooms", "01"),
    ("Wren Inn", "centre", "3", ["gym"], "92", "1-2", "2027-03-04", "A quiet café", "02"),
    ("Bunks", "centre", "1", None, "55", "2-8", "2027-02-01", "Noisy, not quiet", "03"),
    ("Dune Inn", "beach", "3", ["pool"], "85", "2-6", None, "Sea-view terrace", "04"),
    ("Lido", "beach", "4", ["gym", "pool"], "160", "1-3", "2027-06-01", None, "05"),
    ("Wren Inn", "hills", "2", None, "48", "1-2", "2027-03-05", "Quietly run", "06"),
    ("Yurt", None, "2", None, None, "4-10", "2027-04-01", None, None),
]


def hotels(rows=ROWS, revision="1"):
    items = [dict(zip(SLOTS, row, strict=True)) for row in rows]
    return Domain(Description(2, "hotels", SLOTS, "hotel"), items, revision)


HOTELS = hotels()


def kinds(reply):
    return [act["act"] for act in reply.acts]


def has(reply, acts):
    """Whether the reply has all these acts."""
    written = [(act["act"], list(map(tuple, act["slots"]))) for act in reply.acts]
    return all((act["act"], act["slots"]) in written for act in parse_short(acts))


class Shopping:
    """Says acts, agrees to checks of what it said, and has no wishes beyond them."""

    def __init__(self, domain=HOTELS, policy="default"):
        self.conversation = Assistant(domain, policy).start()

    def say(self, acts):
        return self.conversation.explain_turn(nbest=[{"acts": acts}])

    def __call__(self, *turns):
        for acts in turns:
            reply = self.say(acts)
            for _ in range(12):
                asked = [kind for kind in kinds(reply) if kind.startswith(("request", "expl-conf"))]
                if not asked or "available" in kinds(reply):
                    break
                slot = reply.acts[-1]["slots"][0][1]
                known = reply.matches.constraints.get(slot)
                answer = f'inform({slot}="{known}")' if known else "inform(this=dontcare)"
                reply = self.say(answer if asked[0] == "request" else "affirm()")
        return reply
