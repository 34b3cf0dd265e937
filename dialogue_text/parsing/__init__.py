"""English in: the catalogue proposes mentions, and a network says what each is for."""

from dialogue_text.parsing.parser import TextParser

__all__ = ["TextParser"]
