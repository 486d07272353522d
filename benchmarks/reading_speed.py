"""How long reading takes and what watching costs, on a rendered game. Linux only."""

import os
import subprocess
import sys
import tempfile
import threading
import time
import timeit
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
import cv2
import numpy as np

import kabal
from kabal.cli import main as kabal_command
from kabal.reading import look_at
from kabal_engine.dealing import deal
from kabal_engine.legacy import KLONDIKE
from kabal_vision.arrays import Array
from kabal_vision.frames.pictures import load_picture, save_picture
from kabal_vision.sight import understand
from training.render.games import Film
from training.sample import SHOT, casually_played, sample_position

FULL_HD, RATE = replace(SHOT, size=(1920, 1080)), 30
REPEATS, MOVES, STILL_SECONDS = 21, 20, 10


def report(name: str, job: Callable[[], object]) -> None:
    times = 1000 * np.array(timeit.repeat(job, number=1, repeat=REPEATS))
    print(f"{name}: {np.median(times):.0f} ms in the median, {times.min():.0f} ms at best")


def stills(folder: Path) -> None:
    frame = FULL_HD.of(sample_position())
    detections = look_at(frame)
    report("A 1080p frame", lambda: kabal.read(frame))
    report("  both nets", lambda: look_at(frame))
    report("  the reasoning", lambda: understand(frame, detections, None, {}))
    pyramid = deal(1, kabal.PyramidRules())
    crowded = FULL_HD.of(casually_played(deal(2, kabal.Rules()), 70))
    for name, other in (("late Klondike", crowded), ("a pyramid", FULL_HD.of(pyramid))):
        report(f"A 1080p frame of {name}", lambda other=other: kabal.read(other))  # type: ignore[misc]
    photo = folder / "photo.jpg"
    save_picture(replace(SHOT, size=(4000, 3000)).of(sample_position()), photo)
    report("A 12-megapixel JPEG", lambda: kabal.read(photo))
    report("  decoding", lambda: load_picture(photo))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    command = [sys.executable, "-m", "kabal", "read", str(photo)]
    report("`kabal read` on it", lambda: subprocess.run(command, capture_output=True, check=True))


def video(folder: Path) -> None:
    """A move every two seconds, half of which an arm takes."""
    position, file = deal(2, kabal.Rules()), folder / "game.mp4"
    film = Film(FULL_HD, position)
    writer = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"mp4v"), RATE, FULL_HD.size)
    for moves in range(MOVES):
        now = casually_played(position, moves)
        arms = [film.picture(now, arm=True) for _ in range(3)]
        for picture in arms * (RATE // 3) + [film.picture(now)] * RATE:
            writer.write(picture)
    writer.release()
    start = time.perf_counter()
    positions = sum(bool(update.position) for update in kabal.watch(file))
    rate = 2 * RATE * MOVES / (time.perf_counter() - start)
    print(f"`watch` on 1080p video: {rate:.0f} frames a second, {positions} of {MOVES} positions")


class Webcam:
    """Sends noisy MJPG at 30 frames a second, and like a real one, is decoded only on request."""

    def __init__(self, jpegs: list[Array]) -> None:
        self._jpegs, self._count, self._start = jpegs, 0, time.monotonic()

    def grab(self) -> bool:
        self._count += 1
        time.sleep(max(0, self._start + self._count / RATE - time.monotonic()))
        return True

    def retrieve(self) -> tuple[bool, Any]:
        return True, cv2.imdecode(self._jpegs[self._count % len(self._jpegs)], cv2.IMREAD_COLOR)

    def release(self) -> None:
        pass


def live(folder: Path) -> None:
    """In a process of its own, for the sake of the memory figure."""
    jpegs = [np.fromfile(file, np.uint8) for file in folder.glob("still*.jpg")]

    def watch() -> None:
        with suppress(SystemExit):
            kabal_command(["watch", "0", "--no-save", "--json"])

    KLONDIKE.brain()
    with patch("kabal_vision.frames.sources.open_camera", lambda _number: Webcam(jpegs)):
        threading.Thread(target=watch, daemon=True).start()
        time.sleep(6)
        start = time.process_time()
        time.sleep(STILL_SECONDS)
    share = (time.process_time() - start) / STILL_SECONDS
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    megabytes = int(peak) * 1024 / 10**6
    print(f"A still table: {share:.0%} of a core, {megabytes:.0f} MB at most", file=sys.stderr)


@click.command(help=__doc__)
@click.option("--still-frames", type=Path, hidden=True)
def main(still_frames: Path | None) -> None:
    if still_frames:
        return live(still_frames)
    with tempfile.TemporaryDirectory() as name:
        folder, frame = Path(name), FULL_HD.of(sample_position())
        stills(folder)
        video(folder)
        for n in range(5):
            noisy = np.clip(frame + np.random.default_rng(n).normal(0, 3, frame.shape), 0, 255)
            cv2.imwrite(
                str(folder / f"still{n}.jpg"),
                noisy.astype(np.uint8),
                [cv2.IMWRITE_JPEG_QUALITY, 85],
            )
        said = subprocess.run(
            [sys.executable, __file__, "--still-frames", name], stdout=subprocess.PIPE, text=True
        ).stdout
        assert '"event": "hint"' in said
    return None


if __name__ == "__main__":
    main()
