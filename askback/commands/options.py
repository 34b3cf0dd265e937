"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

DomainOption = Annotated[
    str | None,
    Option(
        metavar="NAME|DIR",
        help="A built-in domain or a folder. By default restaurants, or the service's first.",
    ),
]
PolicyOption = Annotated[str, Option(metavar="NAME", help="A name, or name@version.")]
ModelsOption = Annotated[
    Path | None,
    Option(
        metavar="DIR", envvar="ASKBACK_MODELS", help="Your model folder, beside the shipped models."
    ),
]
UrlOption = Annotated[
    str | None, Option(help="A running service. Without it, all runs in this process.")
]
EnvOption = Annotated[
    str,
    Option(help="ser-15, pydial-3, dstc2-low and the like; fitted:CALLS#SPLIT; or a TOML file."),
]
DialoguesOption = Annotated[int, Option(min=1)]
SeedOption = Annotated[int, Option(min=0, max=2**32)]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON object.")]
DataOption = Annotated[
    Path | None,
    Option(metavar="DIR", exists=True, file_okay=False, help="Holds PyDial's and DSTC's files."),
]
