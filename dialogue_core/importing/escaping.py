"""Keep a file's text from commanding the terminal that shows it."""


def printable(text: str) -> str:
    """With control characters written out, as Python writes them."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
