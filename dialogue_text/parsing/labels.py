"""What the network's outputs stand for. Changing any of it means training again."""

ROLES = (
    "is", "not", "and", "or", "min", "max", "over", "under", "about",
    "lowest", "highest", "low", "high", "lower", "higher",
    "any", "ask", "options", "same", "do", "pick", "recall", "show",
)  # fmt: skip
"""What a mention or a phrase is for. The training sentences' README explains each."""

SENTENCE_ACTS = (
    "affirm", "negate", "ack", "dontcare", "reqalts", "reqmore", "back", "list", "count", "compare",
    "hello", "thankyou", "bye", "help", "repeat", "restart", "cancel", "human",
)  # fmt: skip

PROMPTS = ("none", "asked", "yes/no", "check", "offer", "refusal", "more")
"""What the system has just done. The network gives a sentence's acts after each of them."""

UNMENTIONED, ASKED, SAID = range(3)
"""What the system has just done with a slot. The network scores a link to it for each."""

OUTSIDE, BEGINS, CONTINUES, IN_VALUE = range(4)
"""A word's place in the phrase for a wish and, apart from that, whether it spells the value."""
