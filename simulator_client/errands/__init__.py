"""Simulated users who find items in several domains, and book some of them."""
