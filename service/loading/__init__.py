"""Keeps the served domains and policies in step with their files."""
