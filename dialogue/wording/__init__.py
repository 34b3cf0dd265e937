"""Text out: system acts become English, on any domain."""

from dialogue.wording.replies import Wording

__all__ = ["Wording"]
