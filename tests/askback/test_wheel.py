"""A built wheel, installed outside the checkout and run from somebody else's project."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from tests.conftest import ROOT
from tests.servers import Service
from tests.service.calling import THAI, say


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from no more than the image's build is given."""
    source, out = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("wheel")
    for line in (ROOT / ".dockerignore").read_text().splitlines():
        if line.startswith("!"):
            path = ROOT / line[1:]
            (shutil.copytree if path.is_dir() else shutil.copy)(path, source / path.name)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", out, source)
    return next(out.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(tmp_path_factory, wheel):
    """The `bin` of a new environment, which borrows only its dependencies from this one."""
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=True)
    run(sys.executable, "-m", "pip", "--python", home, "install", "--no-deps", "--no-index", wheel)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return home / "bin"


@pytest.fixture
def project(tmp_path):
    for name in ("service.py", "models.py", "dialogue.py"):
        (tmp_path / name).write_text(f"raise SystemExit('the project\\'s own {name} was run')")
    return tmp_path


def test_it_ships_the_data_files_and_no_tests(wheel):
    with zipfile.ZipFile(wheel) as archive:
        shipped = set(archive.namelist())
    data = [
        *ROOT.glob("dialogue_*/**/*.toml"),
        *ROOT.glob("dialogue_core/domains/*/*"),
        *ROOT.glob("dialogue_text/parsing/weights/*"),
        *ROOT.glob("service/page/**/*.*"),
        *ROOT.glob("models/*/[!.]*"),
    ]
    names = {path.relative_to(ROOT).as_posix() for path in data}
    assert "models/default/promoted.json" in names
    assert {name.replace("models/", "policies/shipped/") for name in names} <= shipped
    assert not [name for name in shipped if name.startswith(("tests/", "models/"))]
    assert wheel.stat().st_size < 60e6


def test_the_library_and_the_chat(programs, project):
    code = "import askback; askback.Assistant('tourist').start().turn(text='a pub'); print(askback)"
    assert str(programs.parent) in run(programs / "python", "-c", code, cwd=project)
    said = run(programs / "askback", "chat", input="italian food\ngoodbye\n", cwd=project)
    assert len(said.splitlines()) == 3


@pytest.mark.parametrize(
    ("program", "workers"), [(["askback"], 1), (["python", "-m", "askback"], 2)]
)
def test_serve_train_and_the_page(programs, project, program, workers):
    askback = [programs / program[0], *program[1:]]
    with Service(project, [*askback, "serve", "--training", "--workers", workers]) as service:
        http = service.http
        assert say(http, "a", THAI)["policy"].startswith("default@")
        assert "scripts/main.js" in http.get("/").text
        assert http.get("/static/scripts/main.js").status_code == 200
        options = ("--dialogues", "64", "--models", service.models, "--url", service.url)
        run(*askback, "train", "--name", "mine", *options, cwd=project)
        assert say(http, "b", THAI, policy="mine")["policy"] == "mine@1"


def test_the_client_works_beside_any_of_the_users_files(programs, project, service_url):
    for name in ("policies.py", "simulator_client.py"):
        (project / name).write_text("raise SystemExit('run')")
    code = f"import askback; print(askback.Client({service_url!r}).turn('beside', text='hi').turn)"
    assert run(programs / "python", "-c", code, cwd=project) == "1\n"


def test_an_assistant_says_why_it_cannot_work_beside_a_policies_file(programs, project):
    (project / "policies.py").write_text("raise SystemExit('run')")
    command = [programs / "python", "-c", "import askback; askback.Assistant()"]
    error = subprocess.run(command, capture_output=True, text=True, cwd=project).stderr
    assert f"{project / 'policies.py'} hides askback's own package" in error
