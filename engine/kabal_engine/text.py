"""Typed positions: a label and some words on each line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kabal_engine.cards import DECK, Card, Pile
from kabal_engine.errors import KabalError
from kabal_engine.notation import UNKNOWN, names, quoted

NOTHING = "-"
_WORD = re.compile(r"[|<>()]|[^\s,;|<>()]+")
_NUMBERED = re.compile(r"(?:column|col|row)? ?([0-9]{1,3})")


@dataclass(frozen=True)
class Entry:
    line: int
    label: str | None  # in lower case. A column's or row's is its bare number.
    words: tuple[str, ...]

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except KabalError as error:
            raise KabalError(f"Line {self.line}: {error}") from None

    def cards(self, words: tuple[str, ...] | None = None) -> list[str]:
        """A bare number is that many unknown cards."""
        found = []
        with self.blamed():
            for word in self.words if words is None else words:
                if re.fullmatch("[0-9]{1,2}", word):
                    found += [UNKNOWN] * int(word)
                elif word.strip(NOTHING):
                    found.append(str(Card.parse(word)) if word.strip("?") else UNKNOWN)
                if len(found) > len(DECK):
                    raise KabalError("There are more cards here than in a deck.")
        return found

    def refuse(self, known: str) -> KabalError:
        what = f"{quoted(self.label)} is not a label" if self.label else "There is no label"
        return KabalError(f"Line {self.line}: {what}. Start it with one of {known}, and a colon.")


def entries(text: str) -> list[Entry]:
    """The lines that are not blank or comments."""
    found = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            head, colon, rest = line.partition(":")
            label = " ".join(head.lower().split()) if colon else None
            numbered = _NUMBERED.fullmatch(label or "")
            words = tuple(_WORD.findall(rest if colon else line))
            found.append(Entry(number, str(int(numbered[1])) if numbered else label, words))
    return found


def spelled(pile: Pile) -> str:
    return str(len(pile)) if len(pile) > 1 and not any(pile) else " ".join(names(pile)) or NOTHING
