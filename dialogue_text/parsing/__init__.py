"""Text in: typed or recognised words become a scored list of user acts, on any domain."""

from dialogue_text.parsing.parser import TextParser

__all__ = ["TextParser"]
