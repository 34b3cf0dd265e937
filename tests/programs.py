"""Other programs that tests need."""

import os
import shutil

import pytest


def find_program(*names):
    """The path of the first that is installed. Only CI insists on one."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{names[0]} is not on PATH")
    return path
