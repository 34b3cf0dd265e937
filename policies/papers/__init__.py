"""The two papers' policies, and the rule baselines that they compare with."""
