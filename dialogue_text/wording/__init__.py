"""Text out: system acts become English, on any domain."""

from dialogue_text.wording.replies import Wording

__all__ = ["Wording"]
