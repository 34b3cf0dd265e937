import csv
from pathlib import Path

import pytest

from dialogue_core.importing.draft import import_domain
from dialogue_core.importing.options import ImportOptions

HOTELS = Path(__file__).parent / "hotels.csv"


@pytest.fixture
def hotels_csv():
    return HOTELS


@pytest.fixture
def hotel_rows():
    return list(csv.reader(HOTELS.read_text(encoding="utf-8").splitlines()))


@pytest.fixture
def imported(tmp_path):
    """Import a file with this content as a domain called `hotels`."""

    def run(content, file="table.csv", **options):
        path = tmp_path / file
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_domain([path], "hotels", ImportOptions(**options))

    return run
