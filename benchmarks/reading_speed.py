"""How long reading takes and what watching costs, on a rendered game. Linux only."""

import os
import subprocess
import sys
import tempfile
import threading
import time
import timeit
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
import cv2
import numpy as np

import kabal
from kabal.cli import main as kabal_command
from kabal.session.detector import look_at
from kabal.session.frame_reader import FrameReader
from kabal_engine.following.looks import differing_sites
from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import KlondikeRules, PyramidRules, games_named
from kabal_vision.arrays import Array
from kabal_vision.frames.pictures import load_picture, save_picture
from kabal_vision.tracking.motion import Activity
from training.vision.render.arrangements import casually_played
from training.vision.render.games import Film
from training.vision.sample import SHOT, sample_position

FULL_HD, RATE = replace(SHOT, size=(1920, 1080)), 30
REPEATS, MOVES, STILL_SECONDS = 21, 20, 10
TABLES = {
    "early Klondike": sample_position(),
    "late Klondike": casually_played(deal(2, KlondikeRules()), 70),
    "a pyramid": deal(1, PyramidRules()),
}
RELEASE_READER = """
import sys, time, numpy, kabal
for _ in sys.stdin:
    frame = numpy.load("frame.npy")
    start, used = time.perf_counter(), time.process_time()
    kabal.read(frame)
    print(time.perf_counter() - start, time.process_time() - used, flush=True)
"""


def report(name: str, job: Callable[[], object]) -> None:
    times = 1000 * np.array(timeit.repeat(job, number=1, repeat=REPEATS))
    print(f"{name}: {np.median(times):.0f} ms in the median, {times.min():.0f} ms at best")


def timed(job: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of all cores."""
    start, used = time.perf_counter(), time.process_time()
    job()
    return time.perf_counter() - start, time.process_time() - used


def against_release(release: Path, folder: Path) -> None:
    """The two take turns on the same frames, so that a busy machine slows both alike."""
    paths = os.pathsep.join(str(release / part) for part in ("app", "engine", "vision", "models"))
    with subprocess.Popen(
        [sys.executable, "-c", RELEASE_READER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": paths, "ORT_DISABLE_TELEMETRY": "1"},
    ) as other:

        def by_release(frame: Array) -> list[float]:
            assert other.stdin and other.stdout
            np.save(folder / "frame.npy", frame)
            print(file=other.stdin, flush=True)
            return [float(seconds) for seconds in other.stdout.readline().split()]

        for name, table in TABLES.items():
            frame = FULL_HD.of(table)
            job = partial(kabal.read, frame)
            compare(
                f"A 1080p frame of {name}",
                [(timed(job), by_release(frame)) for _ in range(REPEATS)],
            )
        looks = [
            (piles, ours, by_release(frame), timed(partial(kabal.read, frame)))
            for piles, ours, frame in second_looks()
        ]
        for name, is_one in (("one changed pile", True), ("a move", False)):
            chosen = [times for piles, *times in looks if (piles == 1) == is_one]
            compare(f"A second look at {name}", [(ours, old) for ours, old, _ in chosen])
            compare("  the same", [(ours, full) for ours, _, full in chosen], "a full read's")


def second_looks() -> Iterator[tuple[int, Sequence[float], Array]]:
    """For each step of a game: the piles it changes, what `watch` takes to read it, its frame."""
    first = deal(2, KlondikeRules())
    film, reader = Film(FULL_HD, first), FrameReader(has_neighbour=False)
    no_hands, games = np.zeros((1, 1), bool), games_named(None)

    def read(frame: Array) -> None:
        looks = reader.looks(frame, games, Activity(no_hands, no_hands, no_hands), {}, None)
        reader.sight(next(iter(looks)), is_confirming=False)

    read(film.picture(first))
    for before, table in pairwise(casually_played(first, moves) for moves in range(3 * MOVES)):
        frame = film.picture(table)
        yield len(differing_sites(before, table)), timed(partial(read, frame)), frame


def compare(
    name: str, pairs: list[tuple[Sequence[float], Sequence[float]]], other: str = "the release's"
) -> None:
    (clock, cores), (old_clock, old_cores) = 1000 * np.median(np.array(pairs), axis=0)
    print(
        f"{name}: {clock:.0f} ms, {clock / old_clock:.2f} of {other} {old_clock:.0f};"
        f" CPU time {cores:.0f} ms, {cores / old_cores:.2f} of its {old_cores:.0f}",
        flush=True,
    )


def stills(folder: Path) -> None:
    for name, table in TABLES.items():
        frame = FULL_HD.of(table)
        report(f"A 1080p frame of {name}", partial(kabal.read, frame))
        report("  finding and naming", partial(look_at, frame))
    photo = folder / "photo.jpg"
    save_picture(replace(SHOT, size=(4000, 3000)).of(sample_position()), photo)
    report("A 12-megapixel JPEG", lambda: kabal.read(photo))
    report("  decoding", lambda: load_picture(photo))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    command = [sys.executable, "-m", "kabal", "read", str(photo)]
    report("`kabal read` on it", lambda: subprocess.run(command, capture_output=True, check=True))


def video(folder: Path) -> None:
    """A move every two seconds, half of which an arm takes."""
    position, file = deal(2, KlondikeRules()), folder / "game.mp4"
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

    kabal.hint(kabal.deal(1))  # so that the search is compiled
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
@click.option(
    "--release",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A checkout of an earlier release. Gives the times of reading as ratios to its own.",
)
@click.option("--still-frames", type=Path, hidden=True)
def main(release: Path | None, still_frames: Path | None) -> None:
    if still_frames:
        return live(still_frames)
    with tempfile.TemporaryDirectory() as name:
        folder, frame = Path(name), FULL_HD.of(sample_position())
        if release:
            return against_release(release, folder)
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
