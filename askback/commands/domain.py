"""`askback domain import` and `askback domain check`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from dialogue_core.errors import InputError
from dialogue_core.importing.escaping import printable
from dialogue_core.importing.options import DateOrder, ImportOptions

app = typer.Typer(help="Make a domain from your own table, and check it.", no_args_is_help=True)

_TRIAL_ENVIRONMENT, _TRIAL_DIALOGUES = "ser-15", 200

Columns = list[str] | None


@app.command("import")
def import_(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="A table, or a PyDial or DSTC ontology and its venues."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The domain's folder.")],
    name: Annotated[str, Option(help="The domain's name; by default the folder's.")] = "",
    noun: Annotated[str, Option(help="What one item is called.")] = "",
    name_column: Annotated[str, Option(metavar="COLUMN", help="It names the items.")] = "",
    search: Annotated[Columns, Option(metavar="COLUMNS", help="The system asks for them.")] = None,
    filter_: Annotated[
        Columns, Option("--filter", metavar="COLUMNS", help="Searched by, but never asked for.")
    ] = None,
    detail: Annotated[Columns, Option(metavar="COLUMNS", help="Told on request.")] = None,
    skip: Annotated[Columns, Option(metavar="COLUMNS", help="Left out.")] = None,
    lists: Annotated[
        Columns, Option("--list", metavar="COLUMNS", help="Their cells hold several values.")
    ] = None,
    single: Annotated[Columns, Option(metavar="COLUMNS", help="Never split into lists.")] = None,
    missing: Annotated[
        list[str] | None,
        Option(metavar="WORD", help="Marks a missing fact, in place of n/a and the like."),
    ] = None,
    dates: Annotated[
        DateOrder | None, Option(help="How to read 01/02/2027, if no other date shows it.")
    ] = None,
    table: Annotated[str, Option(help="The sheet, SQLite table or JSON key to read.")] = "",
    header_row: Annotated[
        int, Option(min=0, metavar="N", show_default=False, help="The row of headings, from 1.")
    ] = 0,
    delimiter: Annotated[str, Option(help="One character, or the word tab.")] = "",
    encoding: Annotated[str, Option(help="If not UTF-8, UTF-16 or Windows-1252.")] = "",
    catalogue_only: Annotated[
        bool, Option("--catalogue-only", help="Replace the items and keep domain.toml.")
    ] = False,
) -> None:
    """Turn CSV, TSV, xlsx, JSON, JSON Lines or SQLite into a domain folder."""
    from rich.console import Console

    from dialogue_core.domain_check import check_domain
    from dialogue_core.importing.folder import import_folder, refresh_catalogue
    from dialogue_core.importing.report import decisions

    options = ImportOptions(
        noun=noun,
        name_column=name_column,
        search=search or (),
        filter=filter_ or (),
        detail=detail or (),
        skip=skip or (),
        lists=lists or (),
        single=single or (),
        missing=missing or (),
        dates=dates,
        table=table,
        header_row=header_row,
        delimiter=delimiter,
        encoding=encoding,
    )
    if catalogue_only and (name or noun or search or filter_ or detail or skip):
        raise InputError("with --catalogue-only, set the name, noun and roles in domain.toml")
    with _reading_files():
        if catalogue_only:
            draft, domain = refresh_catalogue(files, out, options)
        else:
            draft, domain = import_folder(files, out, name or out.resolve().name, options)

    size, noun = domain.catalogue.size, domain.description.noun
    _say(f"Imported {size:,} items into {out}. One item is called {noun!r}.")
    Console().print("", decisions(draft), "")
    for remark in (*draft.notes, *check_domain(domain)):
        _say(remark)
    _say(f"Flags overrule these guesses (see --help). Try it: askback chat --domain {out}")


@app.command()
def check(
    folder: Annotated[str, Argument(metavar="DIR", help="A folder, or a built-in domain's name.")],
) -> None:
    """Report the mistakes in a domain, then simulate it. Only errors make the exit status 1."""
    from dialogue_core.domain_check import check_domain
    from dialogue_core.domain_folder import load_domain

    with _reading_files():
        domain = load_domain(folder)
    findings = check_domain(domain)
    for finding in findings:
        _say(finding)
    errors = sum(finding.severity == "error" for finding in findings)
    searched = [*domain.search] or domain.informable
    _say(
        f"{domain.name}: {domain.catalogue.size:,} items, searched by {', '.join(searched)}. "
        f"Errors: {errors}. Warnings: {len(findings) - errors}."
    )
    if errors:
        raise typer.Exit(1)

    from askback.evaluation.simulated import describe_scores, trial_run

    scores = trial_run(domain, _TRIAL_ENVIRONMENT, _TRIAL_DIALOGUES)
    print(f"The default policy with simulated users at {_TRIAL_ENVIRONMENT}:")
    print(describe_scores(scores))


def _say(line: object) -> None:
    print(printable(str(line)))


@contextmanager
def _reading_files() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(printable(str(error))) from None
    except MemoryError:
        raise InputError("there is not enough memory for so large a table") from None
