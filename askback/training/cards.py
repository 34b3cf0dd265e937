"""The card that is published beside a model."""

from policies.models.manifest import Manifest


def write_card(manifest: Manifest) -> str:
    fits = f"domains with the slots of {manifest.domain.name}" if manifest.domain else "any domain"
    lines = [
        f"{manifest.algorithm.upper()} on the `{manifest.features}` features, with the "
        f"`{manifest.actions}` actions and the `{manifest.tracker}` tracker. It fits {fits}.",
        "",
        "Made by:",
        "",
        f"    {manifest.recipe['command']}",
        "",
        "Scores against simulated users, with 95% intervals:",
        "",
        "| Setting | Dialogues | Success % | Reward |",
        "|---|---|---|---|",
    ]
    for setting, scores in manifest.scores.items():
        success = "{:.1f} ({:.1f} to {:.1f})".format(scores["success"], *scores["success_interval"])
        reward = "{:.2f} ({:.2f} to {:.2f})".format(scores["reward"], *scores["reward_interval"])
        lines.append(f"| {setting} | {scores['dialogues']} | {success} | {reward} |")
    return "\n".join([*lines, "", manifest.credits]).rstrip() + "\n"
