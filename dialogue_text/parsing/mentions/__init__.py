"""Proposes all that a sentence may mention of a table. The network chooses among it."""
