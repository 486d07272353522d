import os
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from kabal.page.server import LOOPBACK, Server
from tests.app.page.browser import VOICES, FakeCamera, chromium
from tests.tables import AMPLE

CAMERA_SIZE = (1600, 900)
PATIENCE = 1000 * AMPLE / 3  # milliseconds

expect.set_options(timeout=PATIENCE)


def until(holds):
    deadline = time.monotonic() + PATIENCE / 1000
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Servers:
    """Kabal's server, on loopback even when it is opened to a phone."""

    def __init__(self):
        self.running = Server(0, LOOPBACK)
        self.port = self.running.port

    def stop(self):
        self.running.close()

    def start(self):
        self.running = Server(self.port, LOOPBACK)

    @property
    def record(self):
        return self.running.room.solo.companion.follower.record


@pytest.fixture
def server():
    servers = Servers()
    yield servers
    servers.stop()


@pytest.fixture(scope="module")
def filming_browser(tmp_path_factory):
    if not chromium():
        if os.environ.get("KABAL_TESTS_NEED_BROWSER"):
            pytest.fail("Chromium is not installed.")
        pytest.skip("needs Chromium")
    camera = FakeCamera(tmp_path_factory.mktemp("camera") / "table.y4m", CAMERA_SIZE)
    with sync_playwright() as playwright:
        browser = camera.browser(playwright)
        yield camera, browser
        browser.close()


@pytest.fixture
def camera(filming_browser):
    filming_browser[0].clear()
    return filming_browser[0]


@pytest.fixture
def visit(filming_browser, camera, server):
    """Opens the page on a device that has never seen it. An error in its scripts fails the test."""
    contexts, errors = [], []

    def open_page(address=None, permissions=("camera",), **device):
        options = {"viewport": {"width": 1366, "height": 768}, "locale": "en-GB"} | device
        contexts.append(filming_browser[1].new_context(permissions=list(permissions), **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.add_init_script(VOICES)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address or server.running.address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
