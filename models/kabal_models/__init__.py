"""The shipped nets. Not public: use `kabal`."""

from pathlib import Path

FOLDER = Path(__file__).parent
