"""What the policies and the parser share to run a network."""
