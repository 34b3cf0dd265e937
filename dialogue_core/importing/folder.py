"""Write a domain's folder, never over the user's edits and never by halves."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.domain import Domain
from dialogue_core.domain_folder import CATALOGUE_FILE, DESCRIPTION_FILE, load_description
from dialogue_core.errors import InputError
from dialogue_core.importing.description_file import render_description
from dialogue_core.importing.draft import Draft, draft_catalogue, draft_domain
from dialogue_core.importing.headings import slot_name
from dialogue_core.importing.options import ImportOptions

RECEIPT_FILE = ".import.json"


class _Receipt(Struct):
    """What imports wrote here, and how the last one read its cells."""

    hashes: dict[str, list[str]] = {}
    choices: ImportOptions = ImportOptions()


def import_folder(
    paths: Sequence[Path], folder: Path, name: str, options: ImportOptions
) -> tuple[Draft, Domain]:
    receipt = _read_receipt(folder)
    _refuse_edits(folder, CATALOGUE_FILE, receipt)
    _refuse_edits(folder, DESCRIPTION_FILE, receipt)
    draft = draft_domain(paths, name, options)
    description = render_description(draft.description).encode()
    return draft, _save(draft, folder, receipt, {DESCRIPTION_FILE: description})


def refresh_catalogue(
    paths: Sequence[Path], folder: Path, options: ImportOptions
) -> tuple[Draft, Domain]:
    """Replace the catalogue. The folder's `domain.toml` says which columns to take, and as what."""
    description, receipt = load_description(folder), _read_receipt(folder)
    _refuse_edits(folder, CATALOGUE_FILE, receipt)
    slots, before = description.slots, receipt.choices
    still_open = slots.keys() - set(map(slot_name, [*options.lists, *options.single]))
    options = replace(
        options,
        name_column=options.name_column or before.name_column,
        lists=[*options.lists, *(name for name in before.lists if name in still_open)],
        single=[*options.single, *(name for name in before.single if name in still_open)],
        missing=options.missing or before.missing,
        dates=options.dates or before.dates,
    )
    draft = draft_catalogue(paths, description, options)
    return draft, _save(draft, folder, receipt, {})


def _read_receipt(folder: Path) -> _Receipt:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; give --out a folder")
    try:
        return msgspec.json.decode((folder / RECEIPT_FILE).read_bytes(), type=_Receipt)
    except (FileNotFoundError, msgspec.DecodeError):
        return _Receipt()  # So every file here counts as the user's own.


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _refuse_edits(folder: Path, name: str, receipt: _Receipt) -> None:
    path = folder / name
    if path.exists() and _hash(path.read_bytes()) not in receipt.hashes.get(name, ()):
        advice = "add --catalogue-only to keep it" if name == DESCRIPTION_FILE else "move it away"
        raise InputError(
            f"{path} has been edited, or no import wrote it; {advice}, or choose another --out"
        )


def _save(draft: Draft, folder: Path, receipt: _Receipt, files: dict[str, bytes]) -> Domain:
    items = draft.items()
    domain = Domain(draft.description, items)
    files = {CATALOGUE_FILE: msgspec.json.Encoder().encode_lines(items)} | files
    for name, content in files.items():
        # The receipt lands first and vouches for both versions, so a crash blocks no later import.
        old = [_hash(path.read_bytes())] if (path := folder / name).exists() else []
        receipt.hashes[name] = sorted({*old, _hash(content)})
    receipt.choices = draft.reading
    _publish(folder, {RECEIPT_FILE: msgspec.json.encode(receipt)} | files)
    return domain


def _publish(folder: Path, files: dict[str, bytes]) -> None:
    """Write everything aside first. Then rename a new folder into place, or each file in turn."""
    is_new = not folder.exists()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".import-", dir=folder.parent if is_new else folder) as scratch:
        staged = Path(scratch) / "domain"  # The scratch folder itself is private to its owner.
        staged.mkdir()
        for name, content in files.items():
            with (staged / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        if is_new:
            staged.rename(folder)
        else:
            for name in files:
                (staged / name).replace(folder / name)
