"""`askback evaluate-parser`."""

from pathlib import Path
from typing import Annotated

from typer import Option


def evaluate_parser(
    data: Annotated[
        Path,
        Option(metavar="DIR", exists=True, file_okay=False, help="Holds the corpora and tables."),
    ],
    conversations: Annotated[
        Path | None,
        Option(metavar="FILE", help="Score these typed conversations, and not the corpora."),
    ] = None,
) -> None:
    """Score the understanding of typed text."""
    from askback.evaluation.understanding import score_conversations, score_corpora

    shares = score_conversations(conversations, data) if conversations else score_corpora(data)
    print("| Measure | % (95% interval) | Of |\n|---|---|---|")
    for share in shares:
        print(share.row(), flush=True)
