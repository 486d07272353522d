"""Finding and opening cameras."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import cv2

from kabal_engine.errors import KabalError

NUMBERS = range(10)
WANTED_SIZE = 1920, 1080
DEVICES, DEVICE_NAMES = Path("/dev"), Path("/sys/class/video4linux")
# Windows' default, MSMF, can take 20 seconds to open.
BACKEND = {"win32": cv2.CAP_DSHOW, "linux": cv2.CAP_V4L2}.get(sys.platform, cv2.CAP_ANY)


@dataclass(frozen=True)
class Camera:
    number: int
    name: str | None
    size: tuple[int, int] | None  # None when it is there but gives no picture


def open_camera(number: int) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(number, BACKEND)
    if not capture.isOpened():
        capture.release()
        raise KabalError(_why_not(number))
    # Left alone, a camera gives 640x480, and without MJPG few manage more at a useful rate.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
    return capture


def busy_message(number: int) -> str:
    return f"Camera {number} gives no picture. Close any other program that is using it."


def _why_not(number: int) -> str:
    device = DEVICES / f"video{number}"
    if not device.exists():
        elsewhere = (
            " Another program may be using it, or the system's privacy settings may block it."
        )
        return (
            f"Camera {number} was not found. Check that it is plugged in."
            f"{elsewhere * (sys.platform != 'linux')} `kabal cameras` lists the cameras."
        )
    if not os.access(device, os.R_OK | os.W_OK):
        return f"You are not allowed to use camera {number}. Ask to be added to the group `video`."
    return busy_message(number)


def list_cameras() -> list[Camera]:
    cameras = []
    for number in NUMBERS:
        try:
            capture = open_camera(number)
        except KabalError:
            # On Linux each camera has a second device, for its metadata, whose index is not 0.
            if _described(number, "index") == "0":
                cameras.append(Camera(number, _described(number, "name"), None))
            continue
        works, frame = capture.read()
        capture.release()
        size = (frame.shape[1], frame.shape[0]) if works else None
        cameras.append(Camera(number, _described(number, "name"), size))
    return cameras


def _described(number: int, detail: str) -> str | None:
    file = DEVICE_NAMES / f"video{number}" / detail
    return file.read_text(errors="replace").strip() if file.exists() else None
