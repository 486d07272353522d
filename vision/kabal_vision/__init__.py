"""From frames to what lies on the table. Not public: use `kabal`."""

import os

from kabal_engine.errors import KabalError

# OpenCV and FFmpeg write their own complaints to the terminal. Ours say more.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")

try:
    import cv2  # noqa: F401
except ImportError as error:
    raise KabalError(
        f"OpenCV cannot start: {error}. On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0"
    ) from None
