"""The `askback` command."""

import os
import sys
from io import TextIOWrapper

import typer

from askback.commands import (
    bench,
    chat,
    domain,
    errands,
    evaluate,
    models,
    replay,
    reproduce,
    serve,
    train,
    understanding,
)
from dialogue_core.errors import InputError
from dialogue_core.importing.escaping import printable

app = typer.Typer(
    help="A dialogue manager that runs as a service.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(serve.serve)
app.command()(chat.chat)
app.add_typer(domain.app, name="domain")
app.command()(train.train)
app.command()(train.pretrain)
app.command()(train.train_parser)
app.command()(evaluate.evaluate)
app.command()(errands.evaluate_errands)
app.command()(understanding.evaluate_parser)
app.command()(replay.replay)
app.command()(reproduce.reproduce)
app.add_typer(models.app, name="models")
app.command()(bench.bench)


def main() -> None:
    # Our networks are too small to share out, and idle threads spin.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Replies and reports quote the catalogue, whose letters the terminal may lack.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except (InputError, OSError) as error:
        lines = f"askback: {error}".split("\n")
        print(*map(printable, lines), sep="\n", file=sys.stderr)
        sys.exit(1)
