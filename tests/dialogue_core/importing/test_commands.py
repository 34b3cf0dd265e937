import os
import subprocess
import sys
from pathlib import Path

import pytest

from dialogue_core.domain_folder import load_domain


@pytest.fixture
def askback(tmp_path):
    def run(*arguments, **environment):
        command = [Path(sys.executable).with_name("askback"), "domain", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
        )

    return run


def test_import_edit_check_and_refresh(askback, hotels_csv, tmp_path):
    done = askback("import", hotels_csv, "--out", "inns", "--filter", "stars,parking")
    assert "Imported 10 items into inns. One item is called 'inn'." in done.stdout
    assert load_domain(tmp_path / "inns").search == ("type", "area", "languages")
    assert "Errors: 0." in askback("check", "inns").stdout

    with (tmp_path / "inns" / "domain.toml").open("a") as description:
        description.write('[slots.area.synonyms]\nmiddle = ["downtown"]\n')
    checked = askback("check", "inns")
    assert checked.returncode == 1
    assert "error: area: synonyms for an unknown value 'middle'" in checked.stdout

    refused = askback("import", hotels_csv, "--out", "inns")
    assert refused.returncode == 1
    assert refused.stderr.startswith("askback: inns/domain.toml has been edited")
    assert askback("import", hotels_csv, "--out", "inns", "--catalogue-only").returncode == 0
    assert load_domain(tmp_path / "inns").slots["area"].synonyms == {"middle": ["downtown"]}


def test_import_needs_neither_torch_nor_a_unicode_terminal(askback, hotels_csv):
    environment = {"PYTHONPROFILEIMPORTTIME": "1", "PYTHONIOENCODING": "ascii"}
    done = askback("import", hotels_csv, "--out", "inns", **environment)
    assert done.returncode == 0
    assert "dialogue_core.importing" in done.stderr
    assert "torch" not in done.stderr


def test_a_file_cannot_command_the_terminal(askback, tmp_path):
    (tmp_path / "a.csv").write_text("name,area\x1b[2J\nElm,\x1b[2Jnorth\nOak,\x1b[2Jnorth\n")
    (tmp_path / "b.json").write_text(r'{"\u001b[2J": [{"name": "Elm"}], "b": [{"name": "Oak"}]}')
    for file in ("a.csv", "b.json"):
        done = askback("import", file, "--out", "inns")
        assert "\x1b" not in done.stdout + done.stderr
        assert r"\x1b[2J" in done.stdout + done.stderr
