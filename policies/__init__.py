"""The search for an item: trackers, features, actions, learners, rules and model files."""
