"""Public corpora, read as labelled sentences about their own tables."""
