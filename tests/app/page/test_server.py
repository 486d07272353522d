"""The server's guards and limits, on loopback."""

import json
import ssl
import subprocess
import sys
import time
from datetime import timedelta

import cv2
import httpx
import numpy as np
import pytest
from cryptography import x509

import kabal
from kabal.page import routes
from kabal.page.requests import REQUESTS
from kabal_engine.dealing import deal
from kabal_engine.legacy import KLONDIKE
from tests.app.page.conftest import until
from tests.tables import SHOT, showing

OWN = {"x-kabal": "laptop"}
ODD_VALUES = (None, -1, 10**30, 1.5, True, "", "<b>", "AS", "klondike", [], ["AS", 1], {"draw": []})
FIELDS = """seat target device place value moves text game cards rules spoilers number hidden
names minutes shared side"""


@pytest.fixture
def client(server):
    with httpx.Client(
        base_url=f"http://127.0.0.1:{server.port}", headers=OWN, trust_env=False, timeout=60
    ) as client:
        yield client


def jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


def test_plain_kabal_serves_the_page_and_a_taken_port_says_so(server, kabal_command):
    command = [sys.executable, "-m", "kabal", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stdout if line.startswith("http")).strip()
            assert "<title>Kabal" in httpx.get(address, trust_env=False).text
        finally:
            process.kill()
    assert "Try another with --port" in kabal_command("--no-browser", "--port", server.port).err


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "example.test"},
        {"host": "localhost.example.test"},
        {"origin": "http://example.test"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
    ids=str,
)
def test_other_sites_can_neither_drive_nor_read_it(client, headers):
    assert client.post("/_page/ask/games", json={}).status_code == 200
    assert client.post("/_page/ask/games", json={}, headers=headers).status_code == 403
    assert client.get("/_page/phrases", headers=headers).status_code == 403


def test_a_plain_form_cannot_post(client):
    del client.headers["x-kabal"]
    assert client.post("/_page/ask/new_game", content="{}").status_code == 403


def test_once_it_is_open_to_a_phone_nothing_is_served_without_the_secret(client, data_folder):
    address = httpx.URL(client.post("/_page/phone").json()["address"])
    (file,) = data_folder.glob("*.pem")
    certificate = x509.load_pem_x509_certificate(file.read_bytes())
    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc <= timedelta(825)
    assert client.get("/").status_code == 200  # the laptop's own page was given it
    client.cookies.clear()
    trusting = ssl.create_default_context(cafile=file)
    with httpx.Client(
        base_url=address.copy_with(query=None), verify=trusting, trust_env=False
    ) as phone:
        for device in (client, phone):
            for path in ("/", "/?key=wrong", "/?key=ø", "/_page/static/main.js", "/_page/events"):
                assert device.get(path).status_code == 403
        assert phone.get(address).status_code == 200
        assert phone.get("/_page/phrases").status_code == 200


def test_uploads_past_the_limit_are_refused(client, monkeypatch):
    monkeypatch.setitem(routes.MOST_BYTES, "photo", 1000)
    assert client.post("/_page/photo/table", content=b"x" * 1001).status_code == 413
    assert client.post("/_page/photo/table", content=iter([b"x" * 600] * 2)).status_code == 413
    assert "is not a JPEG" in client.post("/_page/photo/table", content=b"x").json()["error"]


def test_a_frame_is_dropped_while_another_is_read(client, server, picture):
    with server.running.room.filming("solo", "laptop"):
        assert client.post("/_page/film/solo/frame", content=jpeg(picture)).json() == {
            "dropped": True
        }
    assert "wanted" in client.post("/_page/film/solo/frame", content=jpeg(picture)).json()


@pytest.mark.parametrize("name", sorted(REQUESTS.keys() - {"line", "winnable"}))
def test_odd_requests_get_an_answer_or_a_reason(client, name):
    client.post("/_page/ask/enter", json={"text": kabal.to_text(deal(2, kabal.Rules()))})
    good = {"place": "pass", "game": "klondike", "names": ["A", "B"], "shared": True, "number": 1}
    bodies = [
        json.dumps(dict.fromkeys(FIELDS.split(), value) | base)
        for value in ODD_VALUES
        for base in ({}, good)
    ]
    for body in (*bodies, "[]", "{", "\udcff".encode(errors="surrogateescape")):
        assert client.post(f"/_page/ask/{name}", content=body).status_code in (200, 400)


def test_the_house_rules_outlast_a_restart_and_a_damaged_file_is_left_alone(
    client, server, data_folder
):
    client.post("/_page/ask/rules", json={"game": "klondike", "rules": {"draw": 3}})
    server.stop(), server.start()
    assert server.running.room.settings.rules == {"klondike": kabal.Rules(draw=3)}
    (data_folder / "settings.json").write_text("{")
    server.stop(), server.start()
    assert client.post("/_page/ask/rules", json={"game": "pyramid", "rules": {}}).is_success
    assert (data_folder / "settings.json").read_text() == "{"
    assert [news.kind for _, news in server.running.room.solo.news] == ["damaged_save"]


def test_with_a_camera_each_the_neighbours_edge_is_ignored_and_the_clock_decides(client, server):
    client.post("/_page/ask/race", json={"names": ["A", "B"], "shared": False, "minutes": 5})
    race, deals = server.running.room.race, [deal(2, kabal.Rules()), deal(3, kabal.Rules())]
    assert "dealt" in client.post("/_page/ask/start_race", json={}).json()["error"]
    game = deal(2, kabal.Rules())
    for left in (game, KLONDIKE.play(game, KLONDIKE.parse_move("AH>F"))):
        both = np.hstack([SHOT.of(left)[:, :-45], SHOT.of(deals[1])[:, 45:]])
        for side, part in (("left", both[:, :1520]), ("right", both[:, -1520:])):
            for _ in range(2):
                client.post(
                    f"/_page/film/{side}/frame", content=jpeg(part), headers={"x-kabal": side}
                )
    assert [showing(seat.companion.position) for seat in race.seats.values()] == [
        showing(left),
        showing(deals[1]),
    ]
    client.post("/_page/ask/start_race", json={})
    race.start = time.monotonic() - 5 * 60
    until(lambda: race.winners)
    assert (race.winners, race.counts()) == (["left"], {"left": 1, "right": 0})
