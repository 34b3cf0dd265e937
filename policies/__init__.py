"""From belief to reply: trackers, features, action sets, learners, model files, and the turn."""
