"""The languages. Each is a folder in `languages`, with a file per topic. English fills gaps."""

import locale
import os
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from kabal_engine.errors import KabalError

FOLDER = Path(__file__).with_name("languages")
ENGLISH = "en"

_spoken = ContextVar("language", default=ENGLISH)


def codes() -> list[str]:
    return sorted({file.parent.name for file in FOLDER.glob("*/*.toml")})


def own_phrases(code: str) -> dict[str, dict[str, Any]]:
    """A section may be spread over several files."""
    book: dict[str, dict[str, Any]] = defaultdict(dict)
    for file in sorted((FOLDER / code).glob("*.toml")):
        for section, entries in tomllib.loads(file.read_text("utf-8")).items():
            book[section] |= entries
    return book


@cache
def phrasebook(code: str) -> dict[str, dict[str, Any]]:
    own = own_phrases(code)
    english = own if code == ENGLISH else phrasebook(ENGLISH)
    return {section: english[section] | own[section] for section in {*english, "errors"}}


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


def section(name: str) -> dict[str, Any]:
    return phrasebook(_spoken.get())[name]


def entry(key: str) -> Any:
    topic, name = key.split(".")
    return section(topic)[name]


def words(key: str, **values: object) -> str:
    """An entry with two forms has the first for a `count` of one."""
    template = entry(key)
    if isinstance(template, list):
        template = template[values["count"] != 1]
    return str(template).format(**values)


def error_text(error: KabalError) -> str:
    """The English template of an error is its key under `errors`."""
    template = str(section("errors").get(error.template, error.template))
    values = {k: error_text(v) if isinstance(v, KabalError) else v for k, v in error.values.items()}
    return template.format(**values) if values else template
