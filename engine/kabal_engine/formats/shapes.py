"""Which game a text is, when only the number and lengths of its lines can tell."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from kabal_engine.formats.lines import Entry
from kabal_engine.rules.cards import readings
from kabal_engine.rules.description import Game
from kabal_engine.rules.games import COMMON_GAMES, GAMES


def as_board(lines: list[Entry], asked: str | None) -> list[Entry] | None:
    """Lines with no labels as piles, if they have the shape of a game's columns.

    Klondike's columns are as long as a pyramid's rows. They are rows if they are indented as a
    pyramid, or if Klondike was not asked for.
    """
    sizes = _sizes(lines)
    rows_of = game_of_rows(lines)
    for game in (rules.game for rules in GAMES.values() if rules.game.columns):
        columns = game.dealt_columns
        if rows_of and (game.name != asked or lines[0].indent > lines[1].indent):
            continue
        heading = Entry(0, "game", (game.name,))
        is_open = game.name in (*COMMON_GAMES, asked)
        if sizes == columns or (is_open and _fits_open_columns(lines, game, game.name == asked)):
            return [heading, *lines]
        for at in (0, len(lines) - 1):
            if sizes[at] == game.dealt_stock and sizes[:at] + sizes[at + 1 :] == columns:
                return [heading, *lines[:at], replace(lines[at], label="stock"), *lines[at + 1 :]]
    return None


def game_of_rows(lines: list[Entry]) -> str | None:
    """The game whose deal lays these lines, one round at a time."""
    sizes, found = _sizes(lines), {}
    for name, rules in GAMES.items():
        rounds = rules.game.dealt_rows
        # Lines that go on at one length are a list with so many on each.
        is_list = len(set(sizes[: len(rounds) + 1])) == 1
        if sizes[: len(rounds)] == rounds and not is_list:
            found[name] = len(rounds)
    return max(found, key=found.__getitem__, default=None)


def nearest_game(lines: list[Entry], count: int) -> str:
    """For so many cards that are no whole pack, so that the slip among them can be named."""

    def misfit(name: str) -> tuple[int, int]:
        game = GAMES[name].game
        alike = sum(a == b for a, b in zip(_sizes(lines), game.dealt_rows, strict=False))
        return abs(len(game.pack) - count), -alike

    return min(COMMON_GAMES, key=misfit)


def with_blank_columns(columns: list[Entry], count: int) -> list[Entry]:
    """PySol and fc-solve write an empty column as a blank line.

    People also leave lines blank for air, so they count only where they make up `count` columns:
    all those among the columns, then those before, and then those after.
    """
    if not columns or len(columns) >= count or any(entry.label for entry in columns):
        return columns
    inner = list(_with_inner_blanks(columns))
    before = min(max(count - len(inner), 0), columns[0].blanks_before)
    after = count - len(inner) - before
    if not 0 <= after <= columns[-1].blanks_after:
        return columns
    empty = replace(columns[0], words=())
    return [*[empty] * before, *inner, *[empty] * after]


def count_with_blanks(columns: list[Entry]) -> int:
    """How many columns there are if each blank line among them is one."""
    is_numbered = any(entry.label for entry in columns)
    return 0 if is_numbered else len(columns) + sum(entry.blanks_after for entry in columns[:-1])


def _with_inner_blanks(columns: list[Entry]) -> Iterator[Entry]:
    for entry in columns[:-1]:
        yield from [entry, *[replace(entry, words=())] * entry.blanks_after]
    yield columns[-1]


def _sizes(lines: list[Entry]) -> tuple[int, ...]:
    return tuple(len(entry.words) for entry in lines)


def _fits_open_columns(lines: list[Entry], game: Game, is_asked: bool) -> bool:
    """Whether this is a game with no stock after some moves, or with a column left out."""
    if game.dealt_stock or game.hides:
        return False
    sizes = _sizes(with_blank_columns(lines, len(game.columns)))
    if len(sizes) != len(game.columns):
        return len(sizes) == len(game.columns) - 1 and set(sizes) <= set(game.columns)
    # What lies beyond the dealt length can only have been built there.
    ends = ([readings(word)[0] for word in e.words[max(game.columns) - 1 :]] for e in lines)
    links = (link for end in ends for link in pairwise(end))
    is_built = all(parent and card and game.builds.fit(card, parent) for parent, card in links)
    is_ragged = len(set(_sizes(lines)[:-1])) > 1  # or it is a list with so many on each line
    return is_ragged and (is_built or is_asked)
