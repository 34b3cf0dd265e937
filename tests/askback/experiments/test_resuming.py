import shutil

import pytest

from askback.experiments import fingerprints, grid
from askback.experiments.runs import Result, Run, run_key
from dialogue_core.errors import InputError
from tests.conftest import ROOT

RUN = Run("handcrafted", (("restaurants", "ser-0"),), 1)


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A copy of the code, which the digest is taken of."""
    for package in fingerprints._PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / "source" / package)
    monkeypatch.setattr(fingerprints, "_ROOT", tmp_path / "source")
    yield tmp_path / "source"
    fingerprints.code_digest.cache_clear()


def append(path, text):
    with path.open("a") as file:
        file.write(text)
    fingerprints.code_digest.cache_clear()
    fingerprints.data_digest.cache_clear()


@pytest.mark.parametrize(
    ("changed", "times_performed"),
    [
        ("simulator_client/judge.py", 2),
        ("dialogue_core/domains/restaurants/domain.toml", 2),
        ("policies/.manager.py.swp", 1),
    ],
)
def test_a_result_is_reused_only_by_the_code_that_made_it(
    tmp_path, monkeypatch, source, changed, times_performed
):
    performed = []

    def perform_all(runs, _):
        performed.extend(runs)
        return [Result(run, []) for run in runs]

    monkeypatch.setattr(grid, "_on_all_cores", perform_all)
    for edit in ("# An edit\n", "", ""):
        grid.run_grid("", [RUN], None, tmp_path / "runs", None, lambda *_: None)
        append(source / changed, edit)
    assert performed == [RUN] * times_performed


def test_other_data_has_other_results(tmp_path):
    append(tmp_path / "ontology_dstc2.json", "{}")
    before = run_key(RUN, tmp_path)
    append(tmp_path / "notes.txt", "Unrelated")
    assert run_key(RUN, tmp_path) == before
    append(tmp_path / "ontology_dstc2.json", " ")
    assert run_key(RUN, tmp_path) != before


def test_a_worker_with_other_code_makes_no_result(tmp_path, source):
    append(source / "simulator_client" / "judge.py", "# An edit\n")
    with pytest.raises(InputError, match="copy of askback differs"):
        grid.run_grid("", [RUN], None, tmp_path / "runs", None, lambda *_: None)
    assert list((tmp_path / "runs").iterdir()) == []
