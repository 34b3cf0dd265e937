"""What `askback bench` measures."""
