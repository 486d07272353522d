"""The languages. Each is one file in `languages`, named by its code, and English fills any gaps."""

import locale
import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).with_name("languages")
ENGLISH = "en"

_spoken = ContextVar("language", default=ENGLISH)


def codes() -> list[str]:
    return sorted(file.stem for file in FOLDER.glob("*.toml"))


@cache
def phrasebook(code: str) -> dict[str, dict[str, Any]]:
    own = tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8"))
    english = own if code == ENGLISH else phrasebook(ENGLISH)
    return {section: english[section] | own.get(section, {}) for section in english}


def nearest(wishes: Iterable[str]) -> str | None:
    """The first language that there is, of those such as `da-DK`, `nb_NO.UTF-8` or `Danish`."""
    for wish in wishes:
        name = re.split(r"[^a-zæøå]", wish.strip().lower())[0]
        for code in codes():
            if name == code or (name and name in phrasebook(code)["language"]["also"]):
                return code
    return None


def of_system() -> str:
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            wishes = value.split(":")
            break
    else:  # Windows sets none of those
        wishes = []
        with suppress(ValueError):
            wishes = [locale.getlocale()[0] or ""]
    # To look for English among the other languages' names would slow every start.
    is_plain = not wishes or wishes[0].startswith((ENGLISH, "C", "POSIX"))
    return ENGLISH if is_plain else nearest(wishes) or ENGLISH


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _spoken.set(code)
    try:
        yield
    finally:
        _spoken.reset(token)


def entry(key: str) -> Any:
    section, name = key.split(".")
    return phrasebook(_spoken.get())[section][name]


def words(key: str, **values: object) -> str:
    """An entry with two forms has the first for a `count` of one."""
    template = entry(key)
    if isinstance(template, list):
        template = template[values["count"] != 1]
    return str(template).format(**values)
