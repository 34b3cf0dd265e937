"""Read a domain from its folder: `domain.toml` and `catalogue.jsonl`."""

import hashlib
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from dialogue_core.description import Description
from dialogue_core.domain import Domain, Record
from dialogue_core.errors import InputError, unknown
from dialogue_core.formats import Format

FORMAT = Format[dict[str, Any]]()
DESCRIPTION_FILE = "domain.toml"
CATALOGUE_FILE = "catalogue.jsonl"
DEFAULT_DOMAIN = "restaurants"
BUILT_IN = Path(__file__).parent / "domains"

_item_decoder = msgspec.json.Decoder(dict[str, str | list[str] | None])


def find_folder(name_or_path: str | Path) -> Path:
    """A folder that holds a domain, or else the built-in domain of that name."""
    built_in = {folder.name: folder for folder in BUILT_IN.iterdir()}
    if (Path(name_or_path) / DESCRIPTION_FILE).is_file():
        return Path(name_or_path)
    if str(name_or_path) in built_in:
        return built_in[str(name_or_path)]
    raise InputError(
        f"there is no {Path(name_or_path) / DESCRIPTION_FILE}, and it is an "
        + unknown("built-in domain", str(name_or_path), built_in)
    )


def load_domain(name_or_path: str | Path = DEFAULT_DOMAIN) -> Domain:
    folder = find_folder(name_or_path)
    try:
        description, catalogue = _read(folder / DESCRIPTION_FILE), _read(folder / CATALOGUE_FILE)
        revision = hashlib.sha256((description + catalogue).encode()).hexdigest()[:8]
        return Domain(_parse_description(description), _parse_items(catalogue), revision)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from None


def load_description(folder: Path) -> Description:
    try:
        return _parse_description(_read(folder / DESCRIPTION_FILE))
    except InputError as error:
        raise InputError(f"{folder}: {error}") from None


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path.name}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path.name} must be saved as UTF-8") from None


def _parse_description(text: str) -> Description:
    try:
        table = tomllib.loads(text)
        table = FORMAT.upgrade(table, table.get("format", FORMAT.number))
        return msgspec.convert(table, Description)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"{DESCRIPTION_FILE}: {error}") from None


def _parse_items(text: str) -> list[Record]:
    items: list[Record] = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                items.append(_item_decoder.decode(line))
        except msgspec.DecodeError as error:
            raise InputError(f"{CATALOGUE_FILE}, line {number}: {error}") from None
    return items
