"""English in and out, behind the `Parser` and `Speaker` protocols."""
