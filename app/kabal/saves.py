"""Saved games: one file each in the user's data folder, replaced whole after every move."""

import json
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from kabal_engine.errors import KabalError, quoted
from kabal_engine.following.record import Record, Result, record_from_json, record_to_json
from kabal_engine.notation import as_object
from kabal_engine.problems import Problem, Trouble

FORMAT = 1
MOST_EVENTS, MOST_BYTES = 10_000, 20_000_000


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


def numbered_game(number: int | None) -> Path:
    """As `kabal games` numbers them. None is the last."""
    files = game_files()
    if not files:
        raise KabalError("No game is saved yet.")
    if number is not None and not 1 <= number <= len(files):
        raise KabalError(f"There is no game {number}. `kabal games` lists games 1 to {len(files)}.")
    return files[(number or 0) - 1]


def new_game(record: Record) -> SavedGame:
    started = datetime.now().astimezone().replace(microsecond=0)
    # Named by universal time, so that a change of clocks keeps the order.
    stem = f"{started.astimezone(UTC):%Y%m%d-%H%M%S}"
    paths = (data_folder() / "games" / f"{stem}{f'-{n:03}' * bool(n)}.json" for n in count())
    return SavedGame(next(path for path in paths if not path.exists()), started, record)


def save(game: SavedGame) -> None:
    if len(game.record.events) > MOST_EVENTS:
        raise KabalError(f"A game can have {MOST_EVENTS} events at most.")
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


class Saver:
    """Saves one game after another, and never lets a failure stop the play."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._game: SavedGame | None = None

    def resume(self, game: str | None) -> tuple[Record | None, list[Problem]]:
        """The last game, unless it is over or not of the kind asked for."""
        for path in game_files()[-1:]:
            try:
                saved = load_game(path)
            except KabalError as error:
                return None, [Problem(Trouble.DAMAGED_SAVE, detail=str(error))]
            record = saved.record
            is_over = record.is_cleared_away or record.result is Result.WON
            if not is_over and game in (None, record.game.name):
                self._game = saved
                return record, []
        return None, []

    def save(self, record: Record | None) -> None:
        """With another record than the last, that game is over and is saved as it ended."""
        games = [self._game] if self._game else []
        if record and not (self._game and self._game.record is record):
            last = self._game.record if self._game else None
            # A table that was only half dealt, or never played, is not worth keeping.
            is_kept = not last or last.move_count or last.is_deck_known or last.is_certain
            self._game = new_game(record) if is_kept else replace(games.pop(), record=record)
            games.append(self._game)
        try:
            for game in games:
                save(game)
            self.problems = []
        except KabalError as error:
            self.problems = [Problem(Trouble.NOT_SAVED, detail=str(error))]
