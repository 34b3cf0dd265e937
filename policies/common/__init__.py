"""What every policy shares."""
