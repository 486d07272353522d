"""Laying a pack out as a game."""

from collections.abc import Container, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import count, islice

from kabal_engine.errors import KabalError, quoted
from kabal_engine.rules.cards import Card, Pile
from kabal_engine.rules.description import Game, Rules
from kabal_engine.rules.play import cards_left
from kabal_engine.rules.rows import face_up_places
from kabal_engine.rules.table import Column, Table


def deal(number: int, rules: Rules) -> Table:
    """A numbered deal with every card known."""
    return laid_out(deal_order(number, rules), rules)


def deal_order(number: int, rules: Rules) -> list[Card]:
    if not isinstance(number, int) or number < 0:
        raise KabalError("A deal has a whole number from 0, not {number}.", number=quoted(number))
    game = rules.game
    if game.last_deal is not None and number > game.last_deal:
        raise KabalError("The deals of {game} end at {last}.", game=game.name, last=game.last_deal)
    return game.shuffle(number, game.decks)


def laid_out(pack: Sequence[Card | None], rules: Rules) -> Table:
    """Row by row, and the rest as the stock."""
    game, order = rules.game, _dealing_order(rules.game)
    columns = as_dealt([tuple([pack[n] for n in column]) for column in order], rules)
    cards, rows = iter(pack[sum(map(len, order)) :]), tuple((None,) * len(row) for row in game.rows)
    places = {place: next(cards) for place in game.places}
    waste = tuple(islice(cards, game.dealt_waste))
    table = Table(rules, columns, rows, waste=waste, stock=tuple(cards))
    return table.with_places(places) if places else table


@cache
def _dealing_order(game: Game) -> list[list[int]]:
    """For each column, the places in the pack of its cards."""
    columns, places = [list[int]() for _ in game.columns], count()
    for sizes in (game.columns, game.extra):
        for depth in range(max(sizes, default=0)):
            for n in (n for n, size in enumerate(sizes) if size > depth):
                columns[n].append(next(places))
    return columns


def as_dealt(piles: Sequence[Pile], rules: Rules) -> tuple[Column, ...]:
    downs = (rules.game.hides * (size - 1) for size in rules.game.columns)
    return tuple(Column(pile[:n], pile[n:]) for pile, n in zip(piles, downs, strict=True))


def other_layings(pack: Sequence[Card], rules: Rules) -> list[Table]:
    """As some people deal instead: pile by pile from either side, or each row from the right."""
    table, sizes = laid_out(pack, rules), rules.game.dealt_columns
    if table.rows:
        return [replace(table, rows=tuple(row[::-1] for row in table.rows))]
    tables = []
    for side in (1, -1):
        cards = iter(pack)
        piles = [tuple(islice(cards, size)) for size in sizes[::side]][::side]
        tables.append(replace(table, columns=as_dealt(piles, rules)))
    return tables


@cache
def _shown_in_deal(rules: Rules) -> list[int]:
    """Which cards of the pack lie face up in a fresh deal."""
    pack = [copy(card) for card in rules.game.pack]  # so that a card is told from its double
    seen = set(map(id, as_seen(laid_out(pack, rules)).in_play))
    return [n for n, card in enumerate(pack) if id(card) in seen]


def shown_count(rules: Rules) -> int:
    return len(_shown_in_deal(rules))


def showing(cards: Sequence[Card], rules: Rules) -> Table:
    """The fresh deal with these cards face up: column by column if those hide, or else as dealt."""
    game = rules.game
    if len(cards) != shown_count(rules):
        sizes = {"needed": shown_count(rules), "count": len(cards)}
        raise KabalError("A fresh deal shows {needed} cards, not {count}.", **sizes)
    if game.hides and game.columns:
        supply, dealt = iter(cards), zip(game.columns, game.dealt_columns, strict=True)
        piles = [(*[None] * (n - 1), *islice(supply, whole - n + 1)) for n, whole in dealt]
        return Table(rules, as_dealt(piles, rules), stock=(None,) * game.dealt_stock)
    named = dict(zip(_shown_in_deal(rules), cards, strict=True))
    return laid_out([named.get(n) for n in range(len(game.pack))], rules)


def as_seen(table: Table, seen: Container[Card | None] = ()) -> Table:
    """The table as a player knows it: of the face-down cards, only those in `seen`."""

    def masked(pile: Pile) -> Pile:
        # With two decks, the card that was seen is this one's double.
        return tuple(card if card in seen and table.game.decks == 1 else None for card in pile)

    columns = tuple(Column(masked(column.down), column.up) for column in table.columns)
    shown, stock = face_up_places(table), table.open_card
    hidden = (at for card, at in table.places.items() if card not in shown and card not in seen)
    stock += masked(table.stock[len(stock) :])
    return replace(table.with_places(dict.fromkeys(hidden)), columns=columns, stock=stock)


@cache
def cards_to_go(rules: Rules) -> int:
    """How many are left in a fresh deal."""
    return cards_left(laid_out(rules.game.pack, rules))
