"""Sets Kabal up in .venv on first use, then runs it.

python3 run.py           the page
python3 run.py demo      any kabal command
python3 run.py test      the tests, with any pytest arguments after it
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
OLDEST_PYTHON = (3, 11)


def must(failure: str, *command: str) -> None:
    # Standard output is kept for Kabal's own answers.
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(failure)


def pip(*words: str) -> None:
    quietly = "--quiet", "--disable-pip-version-check"
    must("Installing failed. It needs the internet once.", PYTHON, "-m", "pip", *quietly, *words)


def set_up(extras: str) -> None:
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT) + extras.encode()
    done = VENV / ("installed-" + hashlib.sha256(recipe).hexdigest()[:12])
    if done.exists() and Path(PYTHON).exists():
        return
    print("Setting up. This takes a minute, once.", file=sys.stderr)
    advice = "Python could not make an environment. On Debian or Ubuntu, install python3-venv."
    must(advice, sys.executable, "-m", "venv", str(VENV))
    pip("install", "--editable", str(ROOT) + extras)
    if subprocess.call([PYTHON, "-c", "import cv2"], stderr=subprocess.DEVNULL):
        # A Linux with no desktop lacks libGL. This build does everything but open windows.
        pip("uninstall", "--yes", "opencv-python")
        pip("install", "--force-reinstall", "--no-deps", "opencv-python-headless")
    done.touch()


def main(words: list[str]) -> int:
    if words[:1] == ["test"]:
        set_up("[test]")
        return subprocess.call([PYTHON, "-m", "pytest", *words[1:]], cwd=ROOT)
    set_up("")
    return subprocess.call([PYTHON, "-m", "kabal", *words])


if __name__ == "__main__":
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Kabal needs Python 3.11 or later.")
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
