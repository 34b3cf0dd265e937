"""How what a simulated user says is misheard."""
