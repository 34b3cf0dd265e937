"""Simulated users: their goals, habits and replies."""
