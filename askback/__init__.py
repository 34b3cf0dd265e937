"""askback: a dialogue manager that runs as a service."""
