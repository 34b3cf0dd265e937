"""Read a table of an SQLite database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from dialogue_core.errors import InputError
from dialogue_core.importing.limits import MOST_ROWS, check_shape
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.table import Table, check_headings, choose_table, to_cells, to_text

MAGIC = b"SQLite format 3\0"


def read_database(path: Path, options: ImportOptions) -> Table:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            listed = database.execute(
                "SELECT name FROM sqlite_master"
                " WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
            )
            quoted = {name: '"{}"'.format(name.replace('"', '""')) for (name,) in listed}
            query = f"SELECT * FROM {choose_table(quoted, options.table, 'table')}"
            counted = database.execute(f"SELECT count(*) FROM ({query} LIMIT {MOST_ROWS + 1})")
            cursor = database.execute(query)
            check_shape(counted.fetchone()[0], len(cursor.description))
            headings = [to_text(column[0]) for column in cursor.description]
            rows = cursor.fetchall()
    except sqlite3.Error as error:
        raise InputError(f"it is not a readable SQLite database ({error})") from None
    if not rows:
        raise InputError("its table has no rows")
    check_headings(headings)
    columns = (to_cells(map(to_text, values)) for values in zip(*rows, strict=True))
    return Table(dict(zip(headings, columns, strict=True)), range(1, len(rows) + 1))
