import os
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

import httpx
import pytest
from playwright.sync_api import sync_playwright

from kabal.page.server import LOOPBACK, Server
from kabal.session import host
from kabal.storage.saves import Store
from kabal_engine.errors import KabalError
from kabal_engine.rules.games import GAMES
from kabal_engine.solvers.registry import advisor_for
from tests.app.page.browser import VOICES, FakeCamera, chromium
from tests.app.page.client import OWN
from tests.app.page.player import CAMERA_SIZE, LAPTOP, PATIENCE


class Servers:
    """Kabal's server, on loopback even when it is opened to a phone."""

    def __init__(self):
        self.running = Server(0, LOOPBACK)
        self.port = self.running.port

    def stop(self):
        self.running.close()

    def start(self):
        self.running = Server(self.port, LOOPBACK)

    def restart(self, *pages):
        """Each page is then reloaded, in a browser that has opened the new server's link."""
        self.stop()
        self.start()
        for page in pages:
            page.request.get(self.running.address)
            page.reload()

    @property
    def session(self):
        return self.running.session

    def change(self, change):
        """As a request does, on the owner's thread."""
        return self.session.owner.call(partial(change, self.session)).result()

    def start_game(self, table):
        self.change(lambda session: session.solo.game.start(table))

    def wind_race_clock(self, seconds):
        """So that the race began that long ago."""
        race, start = self.session.race, time.time() - seconds
        self.change(lambda _: race.update(replace(race.record, start=start)))

    @property
    def record(self):
        return self.session.solo.game.record

    @property
    def saved(self):
        return [Store().load(game) for game in Store().ids()]


@pytest.fixture(scope="session")
def searches():
    """Compiled beforehand, which takes longer than a page is waited for."""
    for rules in GAMES.values():
        with suppress(KabalError):
            advisor_for(rules())


@pytest.fixture
def server(searches, monkeypatch):
    monkeypatch.setattr(host, "HINT_SECONDS", 0.1)
    servers = Servers()
    yield servers
    servers.stop()


@pytest.fixture
def client(server):
    with httpx.Client(
        base_url=f"http://127.0.0.1:{server.port}", headers=OWN, trust_env=False, timeout=60
    ) as client:
        client.get("/", params=httpx.URL(server.running.address).params)
        yield client


@pytest.fixture(scope="session")
def playwright():
    if not chromium():
        if os.environ.get("KABAL_TESTS_NEED_BROWSER"):
            pytest.fail("Chromium is not installed.")
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def filming_browser(playwright, tmp_path_factory):
    camera = FakeCamera(tmp_path_factory.mktemp("camera") / "table.y4m", CAMERA_SIZE, rate=8)
    browser = camera.browser(playwright)
    yield camera, browser
    browser.close()


@pytest.fixture
def camera(filming_browser):
    filming_browser[0].clear()
    return filming_browser[0]


@pytest.fixture(scope="session")
def laptop(filming_browser):
    """It serves every test, as a window is slow to open. Each server's port has its own storage."""
    context = filming_browser[1].new_context(**LAPTOP)
    context.new_page()
    return context


@pytest.fixture
def visit(filming_browser, laptop, camera, server):
    """Opens the page in a tab of the laptop, or on a new `device`. Script errors fail."""
    opened, errors = [], []

    def open_page(address=None, browser=None, **device):
        context = laptop
        if browser or device:
            opened.append(context := (browser or filming_browser[1]).new_context(**LAPTOP | device))
        opened.append(page := context.new_page())
        page.set_default_timeout(PATIENCE)
        page.add_init_script(VOICES)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address or server.running.address)
        return page

    yield open_page
    for one in reversed(opened):
        one.close()
    assert not errors
