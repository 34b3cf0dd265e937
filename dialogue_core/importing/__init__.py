"""Turn a table, or an ontology and its venues, into a domain."""
