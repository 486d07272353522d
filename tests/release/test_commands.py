import json
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

import kabal
from tests.release.comparing import assert_holds, assert_same_shape, picked
from tests.release.surface import RELEASES, flags, recorded, run, run_json

CASES = [
    pytest.param(folder, command, case, id=f"{folder.name} {command[:70]}")
    for folder in RELEASES
    for command, case in recorded(folder, "output").items()
]
NOTES = ("news", "doubt", "problem")  # a later version may say more or less of these


def test_each_command_still_lists_its_flags(release):
    for command, old in recorded(release, "flags").items():
        assert set(old) <= set(flags(command)), command


@pytest.mark.parametrize(("folder", "command", "case"), CASES)
def test_a_command_gives_the_same_answer(enter, folder, command, case):
    enter(folder)
    status, lines = run_json(command)
    new, old = (
        [line for line in some if line.get("event") not in NOTES] for some in (lines, case["lines"])
    )
    assert (status, len(new)) == (case["status"], len(old))
    for new_line, old_line in zip(new, old, strict=True):
        assert ("error" in new_line) == ("error" in old_line)
        assert_same_shape(new_line, old_line)
        for path in case["same"]:
            if (value := picked(old_line, path)) is not None:
                assert_holds(picked(new_line, path), value, path)


def test_cards_are_placed_in_the_pixels_of_the_photo(release):
    old = next(c for name, c in recorded(release, "output").items() if name.startswith("read"))
    (line,) = run_json(f"read {old['lines'][0]['input']}")[1]
    places = {seen["card"]: seen["at"] for seen in line["cards"]}
    for seen in old["lines"][0]["cards"]:
        assert places[seen["card"]] == pytest.approx(seen["at"], abs=60)  # half a card's width


def test_positions_are_answered_line_by_line_from_standard_input(release):
    position = Path("positions/klondike.json").read_text(encoding="utf-8")
    status, lines = run_json("show -", f"{position}{{\n\n{position}")
    assert [line["input"] for line in lines] == ["line 1", "line 2", "line 4"]
    assert (status, ["error" in line for line in lines]) == (1, [False, True, False])
    assert_holds(lines[2]["position"], json.loads(position))


def test_a_line_that_the_release_wrote_is_an_input(release):
    for command, case in recorded(release, "output").items():
        for line in case["lines"]:
            if (
                "input" in line
                and "problems" in line
                and line["position"]
                and "solve" not in command
            ):
                (shown,) = run_json("show -", json.dumps(line))[1]
                assert_holds(shown["position"], line["position"], command)


def test_show_writes_the_typed_form(release):
    status, text = run("show positions/klondike.json --text")
    assert (status, kabal.from_text(text)) == (0, kabal.load("positions/klondike.json"))


@pytest.mark.parametrize("command", ["read", "hint --seconds 0.1", "watch --no-hints"])
def test_a_picture_is_drawn_on_request(release, command):
    assert run(f"{command} pictures/klondike.jpg --picture out.png")[0] == 0
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_the_page_is_served_and_keeps_the_settings_and_games(release):
    settings, games = json.loads(Path("data/settings.json").read_bytes()), run_json("games")[1]
    command = [sys.executable, "-m", "kabal", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = next(line for line in server.stdout if line.startswith("http")).strip()
            with build_opener(ProxyHandler({})).open(address, timeout=120) as page:
                assert b"<title>Kabal" in page.read()
        finally:
            server.kill()
    kept = json.loads(Path("data/settings.json").read_bytes())
    assert kept["format"] >= settings["format"]
    if kept["format"] == settings["format"]:
        assert_holds(kept["rules"]["pyramid"], settings["rules"]["pyramid"])
        assert kept["spoilers"] == settings["spoilers"]
    assert [game["moves"] for game in run_json("games")[1]] == [game["moves"] for game in games]
