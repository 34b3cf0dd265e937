"""Trains the network that reads text."""
