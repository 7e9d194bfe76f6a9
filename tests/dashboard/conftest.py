import shutil

import pytest


@pytest.fixture
def browser(home):
    """Started for each test, so that it too runs in the scratch home."""
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    api.expect.set_options(timeout=60_000)  # only there to end a failing test
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def sign_in(world, browser):
    """Gives a signed-in page. The test fails if any of its pages reports an error."""
    errors = []

    def open_page(address=""):
        page = browser.new_context().new_page()
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.errors = errors
        page.goto(world.json("open")["url"] + address)
        page.get_by_role("navigation", name="Pages").wait_for()
        return page

    yield open_page
    assert errors == []
