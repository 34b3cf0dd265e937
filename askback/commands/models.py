"""`askback models`."""

import sys
from typing import Annotated

import typer
from typer import Argument

from askback.commands.options import ModelsOption
from dialogue_core.errors import InputError

app = typer.Typer(help="List, promote and roll back model versions.", no_args_is_help=True)


@app.command("list")
def list_(models: ModelsOption = None) -> None:
    """List every version. A star marks the promoted one."""
    from policies.models.folder import ModelFolder, Promotions
    from policies.models.manifest import read_manifest
    from policies.registry import RULES

    folder = ModelFolder(models)
    for name in folder.names():
        try:
            promotions = folder.promotions(name)
        except InputError as error:
            promotions = Promotions([], str(error))
        if promotions.damage:
            print(f"askback: {promotions.damage}", file=sys.stderr)
        for version in folder.versions(name):
            file = folder.find(f"{name}@{version}")
            try:
                manifest = read_manifest(file.path.read_bytes())
            except (InputError, OSError) as error:
                about = f"rejected: {error}"
            else:
                fits = manifest.domain.name if manifest.domain else "any domain"
                about = f"{manifest.algorithm}, {manifest.features} features, for {fits}"
            print(
                f"{'*' if [version] == promotions.history[-1:] else ' '} {file.label:<24} {about}"
            )
    for name in RULES:
        print(f"  {name:<24} handwritten, for any domain")


@app.command()
def promote(
    model: Annotated[str, Argument(metavar="NAME@VERSION")],
    version: Annotated[str | None, Argument(hidden=True)] = None,
    models: ModelsOption = None,
) -> None:
    """Serve this version to new sessions, on every replica that shares the folder."""
    from policies.models.folder import ModelFolder
    from policies.models.policy import load_model

    if not version and "@" not in model:
        raise InputError(f"say which version, as in {model}@2")
    folder = ModelFolder(models)
    file = folder.find(f"{model}@{version}" if version else model)
    load_model(file)
    folder.promote(file)
    print(f"{file.label} is promoted")


@app.command()
def rollback(name: str, models: ModelsOption = None) -> None:
    """Go back to the version promoted before this one, past any that is gone or broken."""
    from policies.models.folder import ModelFolder
    from policies.models.policy import load_model

    print(f"{ModelFolder(models).roll_back(name, load_model).label} is promoted")
