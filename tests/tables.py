"""Positions written briefly, and the shot that most rendered tests use."""

from dataclasses import replace
from functools import wraps
from inspect import signature
from pathlib import Path

from kabal.api.position_types import table_of
from kabal_engine.errors import KabalError
from kabal_engine.rules.cards import Card
from kabal_engine.rules.deals import as_seen
from kabal_engine.rules.games import KlondikeRules, PyramidRules
from kabal_engine.rules.table import Column, Table
from kabal_engine.rules.validity import checked
from training.vision.render.games import Shot

SHARED = Path(__file__).parents[2] / "shared"
AMPLE = 120  # seconds, so that no test depends on the speed of the machine
SHOT = Shot(seed=14, size=(1280, 860))
DECKS, MOST_FAILURES = 5, 1


def on_most_decks(test):
    """Gives `test` the usual shot with one seed after another, as `shot`. One in five may fail."""

    @wraps(test)
    def on_each(**arguments):
        failures = []
        for seed in range(DECKS):
            try:
                test(shot=replace(SHOT, seed=seed), **arguments)
            except (AssertionError, KabalError) as failure:
                failure.add_note(f"With seed {seed}")
                failures.append(failure)
            if seed + 1 - len(failures) == DECKS - MOST_FAILURES:
                return
        raise ExceptionGroup(f"{len(failures)} of {DECKS} decks failed", failures)

    others = [one for one in signature(test).parameters.values() if one.name != "shot"]
    on_each.__signature__ = signature(test).replace(parameters=others)
    return on_each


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
    piles = {"foundations": pile(foundations), "stock": talon, "waste": pile(waste)}
    return Table(KlondikeRules(**rules), tuple(built), pass_number=pass_number, **piles)


def position(*words, **more):
    return checked(table(*words, **more))


def known(columns, foundations="", waste="", stock="", **rules):
    """As `position`, with every card named, and all but the last of each column face down."""
    piles = [pile(text) for text in [*columns.split("|"), *[""] * 7][:7]]
    built = tuple(Column(cards[:-1], cards[-1:]) for cards in piles)
    others = {"foundations": pile(foundations), "stock": pile(stock), "waste": pile(waste)}
    return checked(Table(KlondikeRules(**rules), built, **others))


def pyramid(rows, waste="", stock="", removed="", pass_number=1, **rules):
    """`rows` is as "QH | 2C 9D | 5S -- KD", from the tip. The rows after those have gone."""
    built = [pile(text.replace("--", "??")) for text in rows.split("|")]
    built += [(None,) * n for n in range(len(built) + 1, 8)]
    piles = {"stock": pile(stock), "waste": pile(waste), "removed": pile(removed)}
    return checked(Table(PyramidRules(**rules), (), tuple(built), pass_number=pass_number, **piles))


def showing(table):
    """What a picture shows of a table."""
    if table.rules.game.rows:
        table = table if isinstance(table, Table) else table_of(table)
        return as_seen(table).rows, table.waste[-1:] + table.open_card
    columns = [(len(column.down), column.up) for column in table.columns]
    return columns, set(table.foundations), table.waste[-1:]


def assert_shows(position, table):
    """Compression blurs the edges of the backs, so a count may be wrong if it is called a guess."""
    (columns, *rest), (true_columns, *true_rest) = showing(position), showing(table)
    assert ([up for _, up in columns], rest) == ([up for _, up in true_columns], true_rest)
    for number, (one, true) in enumerate(zip(columns, true_columns, strict=True), 1):
        assert one == true or f"down:{number}" in position.assumed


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
