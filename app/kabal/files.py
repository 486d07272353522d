"""The user's data folder, and files in it that a kill or a full disk cannot spoil."""

from __future__ import annotations

import json
import os
import re
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from platformdirs import user_data_path

from kabal_engine.errors import KabalError
from kabal_engine.machine import cause_of
from kabal_engine.notation import Json, as_object

if TYPE_CHECKING:
    from filelock import BaseFileLock

MOST_BYTES = 20_000_000
WRITING = "writing"  # the lock that is held while any file is written
WRITING_SECONDS = 5  # the longest wait for another Kabal to finish a file
_UNFINISHED = re.compile(r"\.[a-z0-9_]{8}")  # as `tempfile` names them

Value = TypeVar("Value")


def data_folder() -> Path:
    return Path(os.environ.get("KABAL_DATA") or user_data_path("kabal", appauthor=False))


def exists(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False


def file_lock(folder: Path, name: str) -> BaseFileLock:
    """The system lets go of it when the process ends, however it ends."""
    from filelock import FileLock  # slow to import, and most commands write nothing

    return FileLock(folder / "locks" / f"{name}.lock", WRITING_SECONDS, thread_local=False)


def claimed(folder: Path, name: str) -> BaseFileLock | None:
    """That lock, or None if another holds it. Where nothing can be written, it holds nothing."""
    lock = file_lock(folder, name)
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(file_lock(data_folder(), WRITING))
        try:
            lock.acquire(blocking=False)
        except TimeoutError:
            return None
        except OSError:
            pass  # saving says so
    return lock


def remove_idle_locks(folder: Path) -> None:
    """Also those that a kill left. `claimed` waits meanwhile, or it could lock a removed file."""
    with suppress(OSError), file_lock(data_folder(), WRITING):
        for path in (folder / "locks").glob("*.lock"):
            if path.stem != WRITING:
                with suppress(OSError):  # it is held
                    file_lock(folder, path.stem).acquire(blocking=False).lock.release()
                    path.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    unfinished = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with file_lock(data_folder(), WRITING):
            with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as file:
                unfinished = Path(file.name)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
    except OSError as error:
        raise KabalError(
            "Cannot write {path}: {cause}.", path=path, cause=cause_of(error)
        ) from None
    finally:
        with suppress(OSError):
            if unfinished:
                unfinished.unlink(missing_ok=True)


def clean_up(*folders: Path) -> None:
    """Removes what a kill left half written. The lock keeps it from a file still being written."""
    for path in (path for folder in folders for path in folder.glob(".*")):
        if _UNFINISHED.fullmatch(path.name):
            with suppress(OSError), file_lock(data_folder(), WRITING):
                if path.read_bytes()[:1] in (b"", b"{"):  # so not another program's own file
                    path.unlink()


def write_json(path: Path, data: Json) -> None:
    write_whole(path, json.dumps(data).encode())


def read_json(path: Path, parse: Callable[[Json], Value]) -> Value:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise KabalError("It is too large.")
        return parse(as_object(json.loads(path.read_bytes()), path.name))
    except OSError as error:
        cause = KabalError("The cause: {cause}.", cause=cause_of(error))
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
        cause = KabalError("It is damaged or cut short.")
    except KabalError as error:
        cause = error
    raise KabalError("Cannot open {path}, which is left as it is. {cause}", path=path, cause=cause)


def of_format(number: int, data: Json) -> Json:
    if data.get("format") != number:
        raise KabalError("This Kabal reads format {number} only.", number=number)
    return data
