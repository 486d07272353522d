"""Frames from a camera, a stream, a video file or a folder of stills."""

import os
import re
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from queue import Empty, Queue

import cv2

from kabal_engine.errors import KabalError
from kabal_engine.formats import PICTURE_SUFFIXES
from kabal_vision.arrays import Array
from kabal_vision.frames.cameras import busy_message, open_camera
from kabal_vision.frames.pictures import load_picture
from kabal_vision.frames.recordings import recorded_seconds

PATIENCE = 5.0  # seconds without a frame before a camera or stream counts as gone
USUAL_RATE = 30.0
# Between the frames of a camera that are decoded. Decoding them all would take a third of a core.
LEAST_INTERVAL = 0.09


@dataclass(frozen=True)
class Frame:
    number: int
    picture: Array | KabalError  # a still that cannot be read does not end the others
    seconds: float | None = None  # None for a still
    is_settled: bool = False  # known to be worth a look, as in a recording


Frames = Generator[Frame, None, None]


def _is_camera(source: object) -> bool:
    return isinstance(source, int) or bool(
        isinstance(source, str) and re.fullmatch("[0-9]{1,3}", source)
    )


def is_live(source: object) -> bool:
    return _is_camera(source) or (isinstance(source, str) and "://" in source)


def frames(source: int | str | os.PathLike[str]) -> Frames:
    if _is_camera(source):
        number = int(str(source))
        gone = f"Camera {number} stopped sending pictures. Check that it is still plugged in."
        return _newest(open_camera(number), busy_message(number), gone)
    if is_live(source):
        return _stream(str(source))
    path = Path(source)  # type: ignore[arg-type]
    if path.is_dir():
        return _stills(_pictures_in(path))
    if not path.is_file():
        raise KabalError(f"{path} is not a camera number, a stream address, a video or a folder.")
    return _stills([path]) if path.suffix.lower() in PICTURE_SUFFIXES else _video(path)


def _pictures_in(folder: Path) -> list[Path]:
    def name_order(file: Path) -> list[str]:
        """So that 2.jpg comes before 10.jpg."""
        return [
            part.zfill(20) if part.isdigit() else part
            for part in re.split(r"(\d+)", file.name.lower())
        ]

    files = [f for f in folder.glob("[!.]*") if f.suffix.lower() in PICTURE_SUFFIXES]
    if not files:
        raise KabalError(f"There are no pictures in {folder}.")
    return sorted(files, key=lambda file: (name_order(file), file))


def _stills(files: list[Path]) -> Frames:
    for number, file in enumerate(files):
        try:
            yield Frame(number, load_picture(file), recorded_seconds(file), is_settled=True)
        except KabalError as error:
            yield Frame(number, error)


def _video(path: Path) -> Frames:
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    try:
        rate = capture.get(cv2.CAP_PROP_FPS)
        for number in count():
            works, picture = capture.read()
            if not works and not number:
                raise KabalError(f"{path} is not a video that can be played.")
            if not works:
                return
            seconds = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            yield Frame(number, picture, seconds or number / (rate if rate > 0 else USUAL_RATE))
    finally:
        capture.release()


def _stream(address: str) -> Frames:
    wait = round(1000 * PATIENCE)
    limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, wait, cv2.CAP_PROP_READ_TIMEOUT_MSEC, wait]
    capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, limits)
    # The address is left out of the messages, as it may hold a password.
    silent = "The stream gives no picture. Check its address, and that it is running."
    if not capture.isOpened():
        raise KabalError(silent)
    return _newest(capture, silent, "The stream has stopped.")


def _newest(capture: cv2.VideoCapture, silent: str, gone: str) -> Frames:
    """Only ever the latest frame, since reading a table takes longer than a frame lasts."""
    latest: Queue[Frame] = Queue(maxsize=1)
    finished = threading.Event()

    def keep_reading() -> None:
        numbers, due = count(), 0.0
        while not finished.is_set():
            if not capture.grab():
                finished.wait(0.05)
                continue
            number, now = next(numbers), time.monotonic()
            works, picture = capture.retrieve() if now >= due else (False, None)
            if works and picture is not None:
                due = now + LEAST_INTERVAL
                with suppress(Empty):
                    latest.get_nowait()
                latest.put(Frame(number, picture, now))
        capture.release()

    reader = threading.Thread(target=keep_reading, daemon=True)
    reader.start()
    message = silent
    try:
        while True:
            yield latest.get(timeout=PATIENCE)
            message = gone
    except Empty:
        raise KabalError(message) from None
    finally:
        finished.set()
        reader.join(1)
