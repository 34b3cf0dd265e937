"""Labelled calls of the Dialog State Tracking Challenges, and their scoring."""
