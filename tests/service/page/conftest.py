import pytest
from playwright.sync_api import sync_playwright

from tests.programs import find_program
from tests.service.page.visitor import Visitor

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


# Playwright's event loop must be gone before any other test starts one.
@pytest.fixture(scope="package")
def browser():
    chromium = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_QUIET)


@pytest.fixture
def visit(browser):
    """Opens the page. A script error or a breach of the content policy fails the test."""
    visitors = []

    def open_page(url, width=1280, height=800, **options):
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        visitors.append(Visitor(page, url))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def visitor(visit, service_url):
    return visit(service_url).wait()
