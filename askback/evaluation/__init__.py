"""Scores a policy on simulated users or logged calls."""
