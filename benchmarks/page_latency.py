"""From the hand leaving to the move, and then the hint, showing on the page in Chromium."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
from playwright.sync_api import sync_playwright

import kabal
from kabal_engine.dealing import deal
from tests.app.page.browser import FakeCamera
from training.render.games import Film
from training.sample import SHOT, casually_played

RATE = 30
ARM_SECONDS, REST_SECONDS = 0.6, 2.0
# Notes when the drawing and the hint change, and how long each video frame stayed on the screen.
WATCHING = """() => {
  window.log = { board: [], hint: [], frames: [] };
  const cards = () =>
    [...document.querySelectorAll('.board .card')].map((one) => one.ariaLabel).join();
  let last = cards(), hinted = true;
  new MutationObserver(() => {
    const hasHint = Boolean(document.querySelector('.headline:not(.waiting)'));
    const hasMoved = cards() !== last;
    if (hasMoved) log.board.push(Date.now());
    if (hasHint && (hasMoved || !hinted)) log.hint.push(Date.now());
    [last, hinted] = [cards(), hasHint];
  }).observe(document.body, { childList: true, subtree: true });
  const video = document.getElementById('video');
  const onFrame = (now, { presentedFrames }) => {
    log.frames.push([now, presentedFrames]);
    video.requestVideoFrameCallback(onFrame);
  };
  video.requestVideoFrameCallback(onFrame);
}"""


def played(page: Any, camera: Any, moves: int, size: tuple[int, int]) -> list[list[float]]:
    """When the hand came and when it left, each time."""
    start = deal(2, kabal.Rules())
    film, positions = (
        Film(replace(SHOT, size=size), start),
        [casually_played(start, n) for n in range(moves + 1)],
    )
    pictures = [
        (film.picture(one), [film.picture(one, arm=True) for _ in range(4)]) for one in positions
    ]
    frames = [(camera.frame(still), [*map(camera.frame, arms)]) for still, arms in pictures]
    camera.send(frames[0][0])
    page.get_by_role("button", name="Start the camera").click()
    page.wait_for_selector(".headline.hint", timeout=120_000)
    time.sleep(5)
    page.evaluate(WATCHING)
    visits = []
    for still, arms in frames[1:]:
        came = 1000 * time.time()
        for n in range(round(ARM_SECONDS * 15)):
            camera.send(arms[n % len(arms)])
            time.sleep(1 / 15)
        camera.send(still)
        visits.append([came, 1000 * time.time()])
        time.sleep(REST_SECONDS)
    return visits


@click.command()
@click.option("--moves", default=30, show_default=True)
@click.option("--height", default=1080, show_default=True, help="Of the camera's picture.")
def main(moves: int, height: int) -> None:
    size = height * 16 // 9, height
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [sys.executable, "-m", "kabal", "--no-browser", "--port", "0", "--language", "en"]
        environment = os.environ | {"KABAL_DATA": folder}
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment
        ) as server:
            try:
                address = next(line for line in server.stdout or () if line.startswith("http"))
                camera = FakeCamera(Path(folder) / "camera.y4m", size, RATE)
                device = {"permissions": ["camera"], "viewport": {"width": 1366, "height": 768}}
                page = camera.browser(playwright).new_context(locale="en", **device).new_page()
                page.goto(address.strip())
                visits, log = played(page, camera, moves, size), page.evaluate("log")
            finally:
                server.kill()
    for name, key in (("The move", "board"), ("The hint", "hint")):
        shown = [min((at for at in log[key] if at > came), default=np.inf) for came, _ in visits]
        # An arm that rests beside the game hides nothing, and the move shows before it has left.
        delays = [at - left for at, (_, left) in zip(shown, visits, strict=True) if at > left]
        usual, most = np.median(delays), max(delays)
        print(f"{name}: {usual:.0f} ms in the median of {len(delays)}, and {most:.0f} at most")
    times, counts = np.array(log["frames"]).T
    rate, gaps = 1000 * np.ptp(counts) / np.ptp(times), np.diff(times) / np.diff(counts)
    print(f"The video: {rate:.1f} frames a second, and none shown for over {gaps.max():.0f} ms")


if __name__ == "__main__":
    main()
