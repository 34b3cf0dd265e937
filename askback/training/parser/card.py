"""The card that ships beside the parser's network."""

from collections.abc import Mapping

from askback.training.parser.encoder import PRETRAINED

_CREDITS = (
    "It learned from model-written, model-labelled sentences over invented tables, and from the "
    "training parts of Schema-Guided Dialogue (Rastogi et al. 2020; CC BY-SA 4.0), WOZ 2.0 (Wen et "
    "al. 2017, Mrkšić et al. 2017; Apache-2.0), DSTC2 (Henderson, Thomson and Williams 2014), "
    "WikiSQL (Zhong et al. 2017, Finegan-Dollak et al. 2018; BSD) and CLINC150 (Larson et al. "
    "2019; CC BY 3.0), and from Circa (Louis, Roth and Radlinski 2020; CC BY 4.0)."
)


def write_card(
    rounds: int, seed: int, accuracies: Mapping[str, float], temperatures: Mapping[str, float]
) -> str:
    rows = "".join(f"\n| {name} | {share:.3f} |" for name, share in accuracies.items())
    heats = ", ".join(f"{name} {value}" for name, value in temperatures.items())
    paragraphs = (
        f"The parser's network: `{PRETRAINED}` (Apache-2.0), fine-tuned with a tagger and a "
        "linker.",
        "Made by:",
        f"    askback train-parser --data DIR --out DIR --rounds {rounds} --seed {seed}",
        "On the written tables and frames that training leaves out, before the encoder is cut to "
        "8 bits:",
        f"| Output | Share right |\n|---|---|{rows}",
        f"The same sentences set its temperatures: {heats}.",
        _CREDITS,
    )
    return "\n\n".join(paragraphs) + "\n"
