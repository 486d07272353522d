"""How long reading takes, on a rendered game."""

import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import kabal
from kabal_vision.pictures import save_picture
from kabal_vision.settling import Settler
from training.sample import SHOT, sample_position


def report(name: str, job: Callable[[], object]) -> None:
    seconds = statistics.median(timeit.repeat(job, number=1, repeat=11))
    print(f"{name}: {1000 * seconds:.0f} ms")


def main() -> None:
    frame = replace(SHOT, size=(1920, 1080)).of(sample_position())
    report("A 1080p frame", lambda: kabal.read(frame))
    settler = Settler()
    report("Checking a 1080p frame for movement", lambda: settler.has_settled(frame, 0))
    with tempfile.TemporaryDirectory() as folder:
        photo = Path(folder) / "photo.jpg"
        save_picture(replace(SHOT, size=(4000, 3000)).of(sample_position()), photo)
        report("A 12-megapixel JPEG", lambda: kabal.read(photo))
        command = [sys.executable, "-m", "kabal", "read", str(photo)]
        report(
            "`kabal read` on it", lambda: subprocess.run(command, capture_output=True, check=True)
        )


if __name__ == "__main__":
    main()
