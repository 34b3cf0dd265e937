"""Simulated users, their environments, the judge, and episode runners."""
