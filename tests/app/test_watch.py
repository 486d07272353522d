"""Rendered video through the real nets. Only the camera is a stand-in."""

import os
import shutil
import subprocess
import sys
import time
from itertools import islice

import cv2
import pytest

import kabal
from kabal_vision import cameras, sources
from kabal_vision.pictures import save_picture
from tests.tables import AFTER_MOVE, MID_GAME, SHOT, showing


@pytest.fixture(scope="module")
def scenes():
    return SHOT.of(MID_GAME), SHOT.of(MID_GAME, hand=True), SHOT.of(AFTER_MOVE)


def filmed(path, frames):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, SHOT.size)
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


@pytest.fixture
def video(scenes, tmp_path):
    """A hand comes and goes without a move, then makes one."""
    before, hand, after = scenes
    return filmed(tmp_path / "game.avi", ([before] * 6 + [hand] * 2) * 2 + [after] * 6)


@pytest.fixture
def camera(monkeypatch, tmp_path):
    """Plugs in, as camera 0, one that shows the given frames and then gives no more."""

    def plug_in(frames):
        class Capture:
            def __init__(self, number, _backend):
                self.frames = iter(frames) if number == 0 else None

            def isOpened(self):
                return self.frames is not None

            def read(self):
                time.sleep(0.02)
                frame = next(self.frames, None)
                return frame is not None, frame

            def set(self, *_):
                return True

            def release(self):
                pass

        monkeypatch.setattr(cv2, "VideoCapture", Capture)
        monkeypatch.setattr(cameras, "DEVICES", tmp_path)
        monkeypatch.setattr(cameras, "DEVICE_NAMES", tmp_path)
        monkeypatch.setattr(sources, "PATIENCE", 1.0)

    return plug_in


def test_a_video_gives_a_hint_each_time_the_table_has_changed(kabal_command, video):
    run = kabal_command("watch", video, "--json")
    events = [(line["frame"], line["event"], line["moves"]) for line in run.lines]
    assert events == [
        (4, "position", []),
        (4, "hint", ["6C>4"]),
        (20, "position", ["6C>4"]),
        (20, "hint", ["AS>F"]),
    ]
    assert run.status == 0


def test_the_api_watches_too(video):
    seen = [showing(update.position) for update in kabal.watch(video)]
    assert seen == [showing(MID_GAME), showing(AFTER_MOVE)]


def test_stills_are_taken_in_name_order_and_a_bad_one_is_passed_over(
    kabal_command, scenes, tmp_path
):
    save_picture(scenes[0], tmp_path / "2.png")
    (tmp_path / "3.jpg").write_text("not a picture")
    save_picture(scenes[2], tmp_path / "10.JPG")
    run = kabal_command("watch", tmp_path, "--json", "--no-hints")
    assert [(line["event"], line.get("moves")) for line in run.lines] == [
        ("position", []),
        ("problem", None),
        ("position", ["6C>4"]),
    ]
    assert run.status == 1


def test_a_player_who_fidgets_beside_the_game_still_gets_a_hint(scenes, tmp_path):
    fidget = scenes[0].copy()
    fidget[-25:] = 0
    (update,) = kabal.watch(filmed(tmp_path / "fidget.avi", [scenes[0], fidget] * 22))
    assert showing(update.position) == showing(MID_GAME)


def test_a_video_that_never_rests_says_so(scenes, tmp_path):
    (update,) = kabal.watch(filmed(tmp_path / "restless.avi", scenes * 2))
    assert update.reading.problems[0].kind == "never_still"


def test_a_camera_is_followed_through_a_move(camera, scenes):
    showing_now = [scenes[0]]
    camera(showing_now[0] for _ in range(3000))
    moves = []
    for update in islice(kabal.watch(0), 2):
        moves += kabal.hint(update.position).moves
        showing_now[0] = scenes[2]
    assert moves == ["6C>4", "AS>F"]


def test_a_camera_that_is_unplugged_says_so(kabal_command, camera, scenes):
    camera([scenes[0]] * 60)
    run = kabal_command("watch", 0)
    assert "Hint: Move the six of clubs" in run.out
    assert "Camera 0 stopped sending pictures" in run.err
    assert run.status == 1


@pytest.mark.parametrize(
    ("number", "message"), [(0, "Close any other program"), (3, "was not found")]
)
def test_a_busy_or_missing_camera_says_so(kabal_command, camera, number, message):
    camera([])
    run = kabal_command("watch", number, "--json")
    assert message in run.lines[0]["error"]
    assert run.status == 1


def test_cameras_are_listed(kabal_command, camera, scenes):
    camera(scenes)
    assert kabal_command("cameras").out == "0: Camera, 1280x860\n"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent.mp4", "is not a camera number"),
        ("notes.txt", "is not a video"),
        ("", "no pictures"),
    ],
)
def test_a_bad_source_is_named(kabal_command, tmp_path, name, message):
    (tmp_path / "notes.txt").write_text("milk")
    assert message in kabal_command("watch", tmp_path / name).err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a screen")
def test_a_window_needs_a_screen(kabal_command, video, monkeypatch):
    monkeypatch.delitem(os.environ, "DISPLAY", raising=False)
    assert "needs a screen" in kabal_command("watch", video, "--window").err


@pytest.mark.skipif(
    not shutil.which("xvfb-run") or not cv2.currentUIFramework(),
    reason="needs Xvfb and OpenCV's windows",
)
def test_the_window_follows_a_video_to_its_end(video):
    command = ["xvfb-run", "-a", sys.executable, "-m", "kabal", "watch", video, "--window"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert run.stdout.count("Hint: ") == 2
