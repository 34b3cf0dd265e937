"""Acts, domains, catalogues, queries, state and import. No torch, no HTTP and no English."""
