"""Reruns the papers' tables and the benchmark."""
