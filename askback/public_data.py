"""Finds the public data sets that experiments use, by file name, anywhere under a folder."""

from functools import cache
from itertools import cycle
from pathlib import Path

from dialogue_core.domain import Domain
from dialogue_core.domain_folder import BUILT_IN, load_domain
from dialogue_core.errors import InputError
from dialogue_core.importing.draft import import_domain

DSTC2_CALLS = "dstc2_traindev*"

TABLES = ("cheeses", "films", "laptops", "lego", "trails", "used_cars")
DOMAIN_FILES: dict[str, tuple[str, ...]] = {
    **{name: (f"{name}.csv",) for name in TABLES},
    "CamRestaurants": ("CamRestaurants-rules.json", "CamRestaurants-dbase.db"),
    "SFRestaurants": ("SFRestaurants-rules.json", "SFRestaurants-dbase.db"),
    "Laptops11": ("Laptops11-rules.json", "Laptops11-dbase.db"),
    "DSTC2": ("ontology_dstc2.json", "CamRestaurants-dbase.db"),
    "DSTC3": ("ontology_dstc3.json", "dbase_dstc3.json"),
}
STAND_INS = {
    **dict(zip(TABLES, cycle(("restaurants", "tourist")))),
    "CamRestaurants": "restaurants",
    "DSTC2": "restaurants",
    "SFRestaurants": "tourist",
    "Laptops11": "tourist",
    "DSTC3": "tourist",
}


def find_file(data: Path, pattern: str) -> Path:
    found = min(data.rglob(pattern), key=lambda path: (len(path.parts), path), default=None)
    if found is None:
        raise InputError(f"there is no {pattern} under {data}")
    return found


def real_domain(data: Path, name: str) -> Domain:
    return import_domain([find_file(data, pattern) for pattern in DOMAIN_FILES[name]], name)


@cache
def domain_or_stand_in(data: Path | None, name: str) -> Domain:
    """A public domain, or without the data a built-in one in its place. Built-in names work too."""
    if data and name in DOMAIN_FILES:
        return real_domain(data, name)
    return load_domain(BUILT_IN / STAND_INS.get(name, name))
