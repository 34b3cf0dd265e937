"""What starts quickly, and leaves the name `service` to the user's own project."""

import subprocess
import sys

import pytest

import askback
from tests.conftest import ROOT


def packages_imported(*arguments):
    command = [sys.executable, "-X", "importtime", *map(str, arguments)]
    report = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}


def test_the_package_and_its_client_need_neither_torch_nor_the_service():
    packages = packages_imported("-c", "from askback import Client, InputError, Reply")
    assert packages & {"httpx", "torch", "service"} == {"httpx"}


def test_an_assistant_needs_no_service():
    packages = packages_imported("-c", "import askback; askback.Assistant().start().turn(text='')")
    assert packages & {"torch", "service", "fastapi"} == {"torch"}


def test_commands_that_run_no_model_load_no_torch(tmp_path, service_url):
    table = ROOT / "tests/dialogue_core/importing/hotels.csv"
    for command in (
        ["--help"],
        ["domain", "import", table, "--out", tmp_path / "hotels"],
        ["chat", "--url", service_url],
    ):
        assert packages_imported("-m", "askback", *command) & {"typer", "torch"} == {"typer"}


def test_the_public_names():
    assert [getattr(askback, name).__name__ for name in dir(askback)] == askback.__all__
    with pytest.raises(AttributeError, match="Asistant"):
        _ = askback.Asistant
