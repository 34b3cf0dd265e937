"""Text in: typed or recognised words become a scored list of user acts, on any domain."""

from dialogue.parsing.parser import TextParser
from dialogue.parsing.scoring import act_f1

__all__ = ["TextParser", "act_f1"]
