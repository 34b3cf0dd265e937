import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.servers import Service

os.environ["OMP_NUM_THREADS"] = "1"  # As the commands set it, before torch is imported.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
TEST_SETTINGS = ("ASKBACK_DATA", "ASKBACK_SCREENSHOT")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_files(tmp_path_factory):
    """No test, nor any process that it starts, sees the user's sessions, models or settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith("ASKBACK_") and name not in TEST_SETTINGS:
                patch.delenv(name)
        patch.delenv("PROMETHEUS_MULTIPROC_DIR", raising=False)
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("user-data")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("user-state")))
        yield


@pytest.fixture(scope="session")
def service_url(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("service"), domain="restaurants,tourist") as service:
        yield service.url


@pytest.fixture(scope="session")
def data():
    """The folder of public data."""
    folder = Path(os.environ.get("ASKBACK_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no public data at {folder}; set ASKBACK_DATA")
    return folder


def _fail_a_skip_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"CI may skip nothing. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))
