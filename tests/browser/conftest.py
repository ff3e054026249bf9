import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import CHROMIUM_FLAGS, Server, chromium_path, settle

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    if not chromium_path():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chromium on PATH or in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("reviews")) as running:
        yield running


@pytest.fixture
def blank_page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        yield context.new_page()


@pytest.fixture
def page(blank_page, server):
    """The first page, with no review. The test fails if the server logs a traceback meanwhile."""
    shutil.rmtree(server.home, ignore_errors=True)
    logged = len(server.output())
    blank_page.goto(server.at())
    settle(blank_page)
    yield blank_page
    assert "Traceback" not in server.output()[logged:]
