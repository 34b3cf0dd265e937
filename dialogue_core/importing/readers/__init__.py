"""Read each kind of file as a table of text."""
