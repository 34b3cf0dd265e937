"""Read a domain from its folder: `domain.toml` and `catalogue.jsonl`."""

import hashlib
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, get_args

import msgspec

from dialogue_core.catalogue.building import Record
from dialogue_core.description import Description, Field, FieldType, Slot, Task
from dialogue_core.domain import Domain
from dialogue_core.domain_upgrades import FORMAT
from dialogue_core.errors import InputError, unknown

DESCRIPTION_FILE = "domain.toml"
CATALOGUE_FILE = "catalogue.jsonl"
DEFAULT_DOMAIN = "restaurants"
BUILT_IN = Path(__file__).parent / "domains"

_SAMPLED_ITEMS = 5000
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
    folder, revision = find_folder(name_or_path), hashlib.sha256()

    def hashed_lines(name: str) -> Iterator[str]:
        for line in _read_lines(folder / name):
            revision.update(line.encode())
            yield line

    with _naming(folder):
        text, items = "".join(hashed_lines(DESCRIPTION_FILE)), _parse(hashed_lines(CATALOGUE_FILE))
        sample = list(islice(items, _SAMPLED_ITEMS))
        domain = Domain(_parse_description(text, sample), chain(sample, items))
    domain.revision = revision.hexdigest()[:8]
    return domain


def load_domains(given: str | Path | Domain | Sequence[str | Path | Domain]) -> list[Domain]:
    """Several may be joined by commas, unless the whole is the name of a folder."""
    if isinstance(given, str) and not Path(given).is_dir():
        given = [name.strip() for name in given.split(",")]
    each = [given] if isinstance(given, str | Path | Domain) else given
    domains = [one if isinstance(one, Domain) else load_domain(one) for one in each]
    if not 0 < len(domains) == len({domain.name for domain in domains}):
        raise InputError("give one domain, or several with different names")
    return domains


def load_description(folder: Path) -> Description:
    with _naming(folder):
        text, catalogue = "".join(_read_lines(folder / DESCRIPTION_FILE)), folder / CATALOGUE_FILE
        sample: list[Record] = []
        with suppress(InputError):  # The catalogue may be the thing that is being replaced.
            sample += islice(_parse(_read_lines(catalogue)), _SAMPLED_ITEMS)
        return _parse_description(text, sample)


@contextmanager
def _naming(folder: Path | str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{folder}: {error}") from None


def _read_lines(path: Path) -> Iterator[str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from file
    except OSError as error:
        raise InputError(f"cannot read {path.name}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path.name} must be saved as UTF-8") from None


def _parse_description(text: str, sample: list[Record]) -> Description:
    try:
        table = tomllib.loads(text)
        table, _ = FORMAT.upgrade((table, sample), table.get("format", 1))
        for place, part, shape in _parts(table):
            with _naming(f"{DESCRIPTION_FILE}: {place}"):
                _convert(part, shape)
        return msgspec.convert(table, Description)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"{DESCRIPTION_FILE}: {error}") from None


def _parts(table: dict[str, Any]) -> Iterator[tuple[str, Any, type]]:
    """Each field, task and slot by its name, which msgspec's own errors leave out."""

    def entries(parent: Any, key: str) -> Iterable[tuple[str, Any]]:
        found = parent.get(key) if isinstance(parent, dict) else None
        return found.items() if isinstance(found, dict) else ()

    for name, task in entries(table, "tasks"):
        yield from ((f"tasks.{name}.fields.{k}", v, Field) for k, v in entries(task, "fields"))
        yield f"tasks.{name}", task, Task
    yield from ((f"slots.{name}", slot, Slot) for name, slot in entries(table, "slots"))


def _convert(part: Any, shape: type) -> None:
    try:
        msgspec.convert(part, shape)
    except msgspec.ValidationError as error:
        is_type = shape is Field and str(error).endswith("`$.type`")
        hint = f"; use one of {', '.join(get_args(FieldType))}" * is_type
        raise InputError(f"{error}{hint}") from None


def _parse(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        try:
            if not line.isspace():
                yield _item_decoder.decode(line)
        except msgspec.DecodeError as error:
            raise InputError(f"{CATALOGUE_FILE}, line {number}: {error}") from None
