"""The vocabulary: acts, domains, catalogues, belief state, and text in and out."""
