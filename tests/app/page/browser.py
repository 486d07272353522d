"""Real Chromium, whose fake camera shows whatever picture it is given."""

import shutil

import cv2
import numpy as np

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome")
# Headless, Chromium has no voices, so these stand in for the device's and keep what is said.
VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
const voices = ["en-GB", "nb-NO", "da-DK"].map((lang) => ({ lang, localService: true }));
speechSynthesis.getVoices = () => [{ lang: "en-US", localService: false }, ...voices];
speechSynthesis.speak = ({ text, voice }) => text && spoken.push({ text, ...voice });
"""


def chromium():
    return next(filter(None, map(shutil.which, BROWSER_NAMES)), None)


class FakeCamera:
    """A video of one frame, which Chromium reads again and again while it is rewritten."""

    def __init__(self, path, size, rate=15):
        self.path, self.size = path, size
        self._header = f"YUV4MPEG2 W{size[0]} H{size[1]} F{rate}:1 Ip A1:1 C420\nFRAME\n".encode()
        path.touch()
        self.clear()

    def clear(self):
        self.show(np.full((*self.size[::-1], 3), (70, 115, 165), np.uint8))

    def frame(self, picture):
        assert picture.shape[1::-1] == self.size
        return self._header + cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes()

    def send(self, frame):
        with self.path.open("r+b") as file:
            file.write(frame)

    def show(self, picture):
        self.send(self.frame(picture))

    def browser(self, playwright):
        return launch(playwright, f"--use-file-for-fake-video-capture={self.path}")


def launch(playwright, *flags, cameras=1):
    flags += (f"--use-fake-device-for-media-stream=device-count={cameras}",)
    # So that nothing but Kabal's own server can be reached.
    flags += ("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",)
    return playwright.chromium.launch(executable_path=chromium(), args=flags)
