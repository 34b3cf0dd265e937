"""`make run` in an empty project, with stand-ins for Python that install nothing."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.conftest import ROOT
from tests.programs import find_program

PYTHON = """#!/bin/sh
case "$1 $2" in
  -c*) exec "{real}" -c "import sys; sys.version_info = (3, {minor}, 0); $2" ;;
  "-m venv")
    mkdir -p .venv/bin && touch .venv/pyvenv.cfg && cp "$0" .venv/bin/python
    [ "$FAIL" != venv ] && cp "$0" .venv/bin/pip ;;
  "-m pip") [ "$FAIL" != pip ] && cp "$0" .venv/bin/askback && echo installed ;;
  serve*) echo "serving on 3.{minor}" ;;
esac
"""


class Project:
    def __init__(self, folder):
        self.folder, self.venv, self._bin = folder, folder / ".venv", folder / "bin"
        self._bin.mkdir()
        for name in ("make", "cp", "mkdir", "rm", "touch"):
            (self._bin / name).symlink_to(find_program(name))
        shutil.copy(ROOT / "Makefile", folder)
        for name in ("pyproject.toml", "constraints.txt"):
            (folder / name).touch()

    def add_python(self, name, minor):
        path = self._bin / name
        path.write_text(PYTHON.format(real=sys.executable, minor=minor))
        path.chmod(0o755)
        return path

    def run(self, **variables):
        environment = {"PATH": str(self._bin), **variables}
        done = subprocess.run(
            ["make", "run"], cwd=self.folder, env=environment, capture_output=True, text=True
        )
        assert (done.returncode == 0) == ("serving" in done.stdout)
        return done.stdout + done.stderr


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_it_picks_a_supported_python_and_installs_once(project):
    project.add_python("python3", 9)
    project.add_python("python3.12", 12)
    assert re.search("installed.*serving on 3.12", project.run(), re.DOTALL)
    assert "installed" not in project.run()


def test_it_accepts_just_the_pythons_that_the_package_does(project):
    allowed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    lowest, beyond = map(int, re.fullmatch(r">=3\.(\d+),<3\.(\d+)", allowed).groups())
    for minor in (lowest - 1, beyond):
        project.add_python("python3", minor)
        assert re.search(rf"needs Python 3\.{lowest}, .* or 3\.{beyond - 1},", project.run())
        assert not project.venv.exists()
    for minor in (lowest, beyond - 1):
        assert f"serving on 3.{minor}" in project.run(PYTHON=project.add_python("mine", minor))
        shutil.rmtree(project.venv)


@pytest.mark.parametrize("step", ["venv", "pip"])
def test_a_failed_set_up_leaves_nothing(project, step):
    project.add_python("python3", 11)
    assert "serving" not in project.run(FAIL=step)
    assert not project.venv.exists()
    assert "serving" in project.run()


@pytest.mark.parametrize("fault", ["old python", "no python", "no pip"])
def test_a_broken_venv_is_made_again(project, fault):
    project.add_python("python3", 11)
    project.run()
    if fault == "old python":
        shutil.copy(project.add_python("old", 9), project.venv / "bin" / "python")
    else:
        (project.venv / "bin" / fault.removeprefix("no ")).unlink()
    assert re.search("Making .venv.*installed.*serving on 3.11", project.run(), re.DOTALL)


def test_a_failed_update_keeps_the_venv_and_is_tried_again(project):
    project.add_python("python3", 11)
    project.run()
    for made in project.venv.iterdir():
        os.utime(made, (1, 1))
    assert "serving" not in project.run(FAIL="pip")
    assert project.venv.exists()
    assert "installed" in project.run()
