"""The items on offer, indexed for search."""

from dialogue_core.catalogue.catalogue import Catalogue, Item, Values
from dialogue_core.catalogue.column import Cell
from dialogue_core.catalogue.rows import Rows

__all__ = ["Catalogue", "Cell", "Item", "Rows", "Values"]
