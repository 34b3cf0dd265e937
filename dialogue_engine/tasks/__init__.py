"""Fills in a task's form, reads it back, makes the call and tells its outcome."""
