import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from askback.cli import app

QUESTION = "tell me the phone number of Baan Mali"


def chat(lines, *flags):
    result = CliRunner().invoke(app, ["chat", *map(str, flags)], lines, catch_exceptions=False)
    assert result.exit_code == 0
    return result


def test_piped_lines_get_the_same_answers_with_and_without_a_service(service_url, tmp_path):
    lines = f"thai food\n\nbye\n{QUESTION}\n"
    local = chat(lines, "--models", tmp_path).stdout
    assert local == chat(lines, "--url", service_url).stdout
    _, _, _, goodbye, answer = local.splitlines()
    assert goodbye == "Goodbye!"
    assert "01632 960924" in answer


def test_a_question_comes_with_its_options():
    question = chat("hello\n", "--policy", "handcrafted").stdout.splitlines()[1]
    assert question.count(" | ") >= 2 or "cheap, moderate or expensive" in question


def test_bad_lines_do_not_end_the_chat(service_url):
    result = chat(b"x" * 1001 + b"\ncaf\xe9\n" + QUESTION.encode(), "--url", service_url)
    assert "at most 1000 characters" in result.stderr
    assert "01632 960924" in result.stdout.splitlines()[2]


def test_a_catalogue_cannot_send_escape_codes(tmp_path):
    table, folder = tmp_path / "inns.csv", tmp_path / "inns"
    table.write_text("name,area\nAnchor,north\nIvy Court,north\nStay,south\x1b[2J\n")
    CliRunner().invoke(app, ["domain", "import", str(table), "--out", str(folder)])
    output = chat("help\n", "--domain", folder, "--models", tmp_path).stdout
    assert "south [2J" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(("keys", "last_line"), [("bye\n", b"Goodbye!"), ("\n\n\x04", b"> > > ")])
def test_a_terminal_is_left_by_goodbye_or_ctrl_d(service_url, keys, last_line):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    try:
        os.write(keyboard, keys.encode())
        command = [sys.executable, "-m", "askback", "chat", "--url", service_url]
        output = subprocess.check_output(command, stdin=terminal, timeout=120)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert output.endswith(last_line + b"\n")
