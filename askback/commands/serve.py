"""`askback serve`."""

from pathlib import Path
from typing import Annotated

from typer import Option


def serve(
    domain: Annotated[
        list[str] | None,
        Option(metavar="NAME|DIR,…", help="One, or several. The first is the default."),
    ] = None,
    store: Annotated[
        str | None,
        Option(metavar="URL", help="redis://… or sqlite:///…; by default an SQLite file."),
    ] = None,
    models: Annotated[
        Path | None, Option(metavar="DIR", help="Your model folder, beside the shipped models.")
    ] = None,
    host: Annotated[
        str | None, Option(help="127.0.0.1 by default. Others need ASKBACK_API_KEY.")
    ] = None,
    port: Annotated[int | None, Option(help="8000 by default.")] = None,
    workers: Annotated[int | None, Option(help="Processes; 1 by default.")] = None,
    training: Annotated[
        bool | None, Option("--training", help="Add the route that `askback train --url` uses.")
    ] = None,
    allow_no_key: Annotated[
        bool | None, Option("--allow-no-key", help="Serve beyond loopback with no key.")
    ] = None,
) -> None:
    """Run the service. Each flag is also a variable: ASKBACK_DOMAIN, ASKBACK_STORE and so on."""
    from service import server
    from service.settings import read_settings, split_list

    # A folder's own name may have a comma.
    domains = [
        d
        for given in domain or ()
        for d in ([given] if Path(given).is_dir() else split_list(given))
    ]
    server.serve(
        read_settings(
            domain=domains or None,
            store=store,
            models=models,
            host=host,
            port=port,
            workers=workers,
            training=training or None,
            allow_no_key=allow_no_key or None,
        )
    )
