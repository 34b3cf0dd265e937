"""A turn's way through the store: queue, read, compute, compare-and-set."""
