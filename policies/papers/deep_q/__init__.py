"""The deep-Q paper: N-best features, composite actions and Algorithm 1."""
