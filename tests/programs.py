"""Other programs that tests need."""

import shutil

import pytest


def find_program(*names):
    """The path of the first that is installed."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip(f"{names[0]} is not on PATH")
    return path
