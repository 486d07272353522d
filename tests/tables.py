"""Positions written briefly, and the shot that most rendered tests use."""

from pathlib import Path

from kabal import PyramidPosition, PyramidRules
from kabal_engine.cards import Card
from kabal_engine.klondike.position import Column, Position, Rules, Table
from training.render.games import Shot

SHARED = Path(__file__).parents[2] / "shared"
AMPLE = 120  # seconds, so that no test depends on the speed of the machine
SHOT = Shot(seed=14, size=(1280, 860))


def pile(text):
    return tuple(None if word == "??" else Card.parse(word) for word in text.split())


def table(columns, foundations="", waste="", stock=None, pass_number=1, **rules):
    """`columns` is as "KH | # # 7S 6D | ...", with # for a face-down card.

    Cards that are not named make up the stock, or lie under column 7 if the stock is given.
    """
    texts = [*columns.split("|"), *[""] * 7][:7]
    built = [Column((None,) * text.count("#"), pile(text.replace("#", ""))) for text in texts]
    placed = sum(len(column.down + column.up) for column in built) + len(
        pile(f"{waste} {stock or ''}")
    )
    rest = (None,) * (52 - placed - sum(card.rank for card in pile(foundations)))
    if stock is not None:
        built[6] = Column(rest + built[6].down, built[6].up)
    talon = rest if stock is None else pile(stock)
    return Table(tuple(built), pile(foundations), talon, pile(waste), Rules(**rules), pass_number)


def position(*words, **more):
    return Position.of(table(*words, **more))


def known(columns, foundations="", waste="", stock="", **rules):
    """As `position`, with every card named, and all but the last of each column face down."""
    piles = [pile(text) for text in [*columns.split("|"), *[""] * 7][:7]]
    built = tuple(Column(cards[:-1], cards[-1:]) for cards in piles)
    return Position(built, pile(foundations), pile(stock), pile(waste), Rules(**rules))


def pyramid(rows, waste="", stock="", removed="", pass_number=1, **rules):
    """`rows` is as "QH | 2C 9D | 5S -- KD", from the tip. The rows after those have gone."""
    built = [pile(text.replace("--", "??")) for text in rows.split("|")]
    built += [(None,) * n for n in range(len(built) + 1, 8)]
    piles = pile(stock), pile(waste), pile(removed)
    return PyramidPosition(tuple(built), *piles, PyramidRules(**rules), pass_number)


def showing(table):
    """What a picture shows of a table."""
    if hasattr(table, "rows"):
        return table.rows, table.waste[-1:]
    columns = [(len(column.down), column.up) for column in table.columns]
    return columns, set(table.foundations), table.waste[-1:]


# The hint is 6C>4, and after that AS>F.
MID_GAME = position(
    "KH QS | # 9D | # # JC TH | # # 7H | # # # 4S 3D | # # # # 6C | # # # # # QC",
    foundations="2H AD 3C",
    waste="JS",
)
AFTER_MOVE = position(
    "KH QS | # 9D | # # JC TH | # # 7H 6C | # # # 4S 3D | # # # AS | # # # # # QC",
    foundations="2H AD 3C",
    waste="JS",
)
