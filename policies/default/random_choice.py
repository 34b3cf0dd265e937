"""Takes any action that the mask allows, to show how much the mask decides by itself."""

from random import Random

from policies.common.rules import Rules
from policies.common.situation import Situation
from policies.default.actions import RichActions


class RandomChoice(RichActions, Rules):
    tracker = "focus"

    def decide(self, situation: Situation) -> str:
        allowed = [
            name for name, flag in zip(self.names, self.mask(situation), strict=True) if flag
        ]
        # Seeded by the turn, so that a reply depends on its conversation alone.
        return Random(f"{situation.state.turn}/{situation.evidence.heard.nbest}").choice(allowed)
