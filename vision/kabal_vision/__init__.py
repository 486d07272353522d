"""From frames to what lies on the table. Not public: use `kabal`."""

import os

from kabal_engine.machine import loading

# OpenCV and FFmpeg write their own complaints to the terminal. Ours say more.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")

with loading("OpenCV"):
    import cv2  # noqa: F401
