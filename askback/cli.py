"""The `askback` command."""

import sys

import typer

from askback.commands import domain
from dialogue.errors import InputError

app = typer.Typer(
    help="A dialogue manager that runs as a service.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(domain.app, name="domain")


def main() -> None:
    try:
        app()
    except (InputError, OSError) as error:
        print(f"askback: {error}", file=sys.stderr)
        sys.exit(1)
