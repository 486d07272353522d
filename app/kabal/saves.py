"""Saved games: one file each in the user's data folder, replaced whole after every move."""

import json
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from kabal_engine.errors import KabalError
from kabal_engine.following.record import Record, record_from_json, record_to_json
from kabal_engine.notation import as_object, quoted

FORMAT = 1
MOST_BYTES = 50_000_000


@dataclass(frozen=True)
class SavedGame:
    path: Path
    started: datetime
    record: Record


def data_folder() -> Path:
    return Path(os.environ.get("KABAL_DATA") or user_data_path("kabal", appauthor=False))


def game_files() -> list[Path]:
    """The oldest first."""
    return sorted((data_folder() / "games").glob("[!.]*.json"), key=lambda path: path.stem)


def new_game(record: Record) -> SavedGame:
    started = datetime.now().astimezone().replace(microsecond=0)
    # Named by universal time, so that a change of clocks keeps the order.
    stem = f"{started.astimezone(UTC):%Y%m%d-%H%M%S}"
    paths = (data_folder() / "games" / f"{stem}{f'-{n:03}' * bool(n)}.json" for n in count())
    return SavedGame(next(path for path in paths if not path.exists()), started, record)


def save(game: SavedGame) -> None:
    opening = {"format": FORMAT, "started": game.started.isoformat()}
    write_whole(game.path, json.dumps(opening | record_to_json(game.record)).encode())


def write_whole(path: Path, data: bytes) -> None:
    """A kill or a full disk leaves the file as it was."""
    unfinished = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as file:
            unfinished = Path(file.name)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        raise KabalError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            if unfinished:
                unfinished.unlink(missing_ok=True)


def load_game(path: Path) -> SavedGame:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise KabalError("It is too large to be a game.")
        data = as_object(json.loads(path.read_bytes()), "A saved game")
        if data.get("format") != FORMAT:
            found = quoted(data.get("format"))
            raise KabalError(f"It has format {found}, and this Kabal reads format {FORMAT}.")
        return SavedGame(
            path, datetime.fromisoformat(str(data.get("started"))), record_from_json(data)
        )
    except OSError as error:
        cause = f"{error.strerror}."
    except (ValueError, RecursionError):
        cause = "It is damaged or cut short."
    except KabalError as error:
        cause = str(error)
    raise KabalError(f"Cannot open the saved game {path}, which is left as it is. {cause}")
