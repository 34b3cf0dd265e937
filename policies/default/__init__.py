"""The default model's actions, masks and features, and rules over the same actions."""
