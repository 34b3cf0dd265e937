"""How much an import takes."""

LONGEST_NAME = 1000
