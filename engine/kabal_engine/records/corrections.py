"""A table with a card renamed, added, removed or moved, as the player says.

A place is a pile, such as "column:3", "row:7", "waste", "cell", "foundation" or the "open" card of
the stock, and perhaps a face-up card's number in it, as in "column:3:2" or "cell:1". The name of a
card that shows once is a place too. The result breaks the rules only if no likely meaning of the
correction keeps them.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from kabal_engine.errors import KabalError
from kabal_engine.records.counts import balanced, resized
from kabal_engine.records.tables import renamed
from kabal_engine.rules.cards import DECK, Card, Pile
from kabal_engine.rules.description import Goal
from kabal_engine.rules.play import settled
from kabal_engine.rules.rows import face_up_places
from kabal_engine.rules.table import Column, Table
from kabal_engine.rules.validity import broken_rules, named_cards, pack_of

CARDS_BY_NAME = {str(card): card for card in DECK}
_SIDE_PILES = {"waste": "waste", "cell": "cells", "foundation": "foundations"}


class Address(NamedTuple):
    pile: str
    at: int  # among its face-up cards. One past the last is where the next would go.

    @property
    def kind(self) -> str:
        return self.pile.partition(":")[0]


def with_card(table: Table, place: str, card: Card) -> tuple[Table, Card]:
    """Also gives the name that was there, or else `card`.

    Of a whole pile, the place is its last unknown card, or the waste's uncovered one.
    """
    address = _address(table, place)
    cards = _piles(table)[address.pile]
    if place == address.pile and (None in cards or (cards and place == "waste")):
        from_end = 0 if place == "waste" else cards[::-1].index(None)
        address = Address(place, len(cards) - 1 - from_end)
    if address.kind == "column" and not cards:
        table = _turned_up(table, _number(address.pile))
    if _is_vacant(table, address):
        return _added(table, address, card), card
    cards = _piles(table)[address.pile]
    old = cards[address.at]
    ways = []
    if old and table.game.decks == 1 and address.kind != "foundation":
        swapped = {old: card, card: old}
        ways.append(renamed(table, lambda one: swapped.get(one, one) if one else None))
    for stand_in in (None,) if address.kind == "foundation" else (old, None):
        freed = table if card == old else _freed(table, address, card, stand_in)
        ways.append(_with_pile(freed, address.pile, _spliced(freed, address, 1, (card,))))
    return _likeliest(ways), old or card


def with_added(table: Table, place: str, card: Card, *, is_under: bool) -> Table:
    """On the card at `place`, or under it."""
    address = _occupied(table, place)
    return _added(table, Address(address.pile, address.at + (not is_under)), card)


def without_card(table: Table, place: str) -> Table:
    """A foundation goes whole."""
    return _likeliest(_lifted(table, _occupied(table, place), 1)[-1:])


def with_moved(table: Table, place: str, to: str) -> Table:
    """To the end of that pile. From column to column, the cards that lie on it go along."""
    source, target = _occupied(table, place), _address(table, to)
    is_run = source.kind == target.kind == "column" and source.pile != target.pile
    cards = _piles(table)[source.pile][source.at : None if is_run else source.at + 1]
    if None in cards and target.kind not in ("column", "waste"):
        raise KabalError("That move cannot be made yet. First name the card that shows as ?.")
    lifted = _lifted(table, source, len(cards))
    return _likeliest([_inserted(one, target, cards) for one in lifted])


def _piles(table: Table) -> dict[str, Pile]:
    """The face-up cards of each pile. The cells count as one pile, and so do the foundations."""
    piles: dict[str, Pile] = {f"column:{n}": one.up for n, one in enumerate(table.columns, 1)}
    piles |= {f"row:{n}": row for n, row in enumerate(table.rows, 1)}
    piles |= {"open": table.open_card} if table.open_card else {}
    sides = (pair for pair in _SIDE_PILES.items() if pair[1] in table.game.piles)
    return piles | {name: getattr(table, field) for name, field in sides}


def _number(pile: str) -> int:
    return int(pile.partition(":")[2])


def _with_pile(table: Table, pile: str, cards: Pile) -> Table:
    """Nothing is checked, as a waste may hold a card too many until the stock has given one up."""
    if pile in _SIDE_PILES:
        return table.moved(**{_SIDE_PILES[pile]: cards})
    if pile == "open":
        return table.moved(stock=cards + table.stock[1:])
    n = _number(pile)
    if table.rows:
        unseen = frozenset((r, k) for r, k in table.unseen if r != n - 1 or not cards[k])
        return table.moved(rows=(*table.rows[: n - 1], cards, *table.rows[n:]), unseen=unseen)
    return table.with_column(n, Column(table.columns[n - 1].down, cards).turned_up())


def _addresses(table: Table, card: Card) -> list[Address]:
    piles = _piles(table).items()
    return [Address(pile, n) for pile, cards in piles for n, one in enumerate(cards) if one == card]


def _address(table: Table, place: str) -> Address:
    if card := CARDS_BY_NAME.get(place):
        if len(found := _addresses(table, card)) != 1:
            raise KabalError("That is not one card on the table. Choose the card where it lies.")
        return found[0]
    for pile, cards in _piles(table).items():
        if place == pile and not pile.startswith("row"):
            return Address(pile, len(cards))
        for n in (n for n in range(len(cards)) if place == f"{pile}:{n + 1}"):
            return Address(pile, n)
    raise KabalError("There is no card there to put right.")


def _is_vacant(table: Table, address: Address) -> bool:
    cards = _piles(table)[address.pile]
    is_gap = address.kind == "row" and not table.holds((_number(address.pile) - 1, address.at))
    return address.at == len(cards) or is_gap


def _occupied(table: Table, place: str) -> Address:
    if _is_vacant(table, address := _address(table, place)):
        raise KabalError("There is no card there to put right.")
    return address


def _spliced(table: Table, address: Address, count: int, new: Pile) -> Pile:
    cards, at = _piles(table)[address.pile], address.at
    return (*cards[:at], *new, *cards[at + count :])


def _turned_up(table: Table, number: int) -> Table:
    down = table.columns[number - 1].down
    return table.with_column(number, Column(down[:-1], down[-1:]))


def _lifted(table: Table, address: Address, count: int) -> list[Table]:
    """Off a foundation, a card bares the one below, unless it was only mistaken for a pile."""
    card = _piles(table)[address.pile][address.at]
    left: list[Pile] = [(None,) if address.kind == "row" else ()]
    if address.kind == "row":
        table = table.moved(unseen=table.unseen - {(_number(address.pile) - 1, address.at)})
    if address.kind == "foundation" and table.game.goal is Goal.BUILD_UP and card and card.rank > 1:
        left.insert(0, (Card(card.rank - 1, card.suit),))
    return [_with_pile(table, address.pile, _spliced(table, address, count, one)) for one in left]


def _inserted(table: Table, address: Address, cards: Pile) -> Table:
    if address.kind == "row" and not _is_vacant(table, address):
        raise KabalError("A card lies there already.")
    if address.kind == "foundation" and table.game.goal is Goal.BUILD_UP and (card := cards[0]):
        others = (one for one in table.foundations if one.suit != card.suit)
        return _freed(table, address, card, None).moved(foundations=(*others, card))
    return _with_pile(table, address.pile, _spliced(table, address, address.kind == "row", cards))


def _added(table: Table, address: Address, card: Card) -> Table:
    """If the card shows in another pile, it was most likely put in the wrong one."""
    elsewhere = [one for one in _addresses(table, card) if one.pile != address.pile]
    lifted = _lifted(table, elsewhere[0], 1) if elsewhere and table.game.decks == 1 else []
    ways = [*lifted, _freed(table, address, card, None)]
    changes = (1, 0, -1) if card in table.removed else (0, 1, -1)
    return _likeliest([_inserted(one, address, (card,)) for one in ways], changes)


def _freed(table: Table, address: Address, card: Card, stand_in: Card | None) -> Table:
    """So that `card` can lie at `address`, a hidden card of that name becomes `stand_in`."""
    if address.kind == "foundation" and table.game.goal is Goal.BUILD_UP:
        home = {Card(rank, card.suit) for rank in range(1, card.rank + 1)}
        buried = tuple(one for one in table.waste[:-1] if one not in home)
        stock = tuple(one for one in table.stock if one not in home)
        table = replace(table, waste=buried + table.waste[-1:], stock=stock)
        names = {one: iter([stand_in]) for one in home}
    elif named_cards(table)[card] >= pack_of(table)[card]:
        names = {card: iter([stand_in])}
    else:
        return table

    def freed(pile: Pile) -> Pile:
        return tuple(next(names[one], one) if one in names else one for one in pile)

    columns = tuple(Column(freed(column.down), column.up) for column in table.columns)
    waste, shown = freed(table.waste[:-1]) + table.waste[-1:], face_up_places(table)
    down = {at: freed((one,))[0] for one, at in table.places.items() if one not in shown}
    return replace(table.with_places(down), columns=columns, waste=waste, stock=freed(table.stock))


def _likeliest(ways: Sequence[Table], changes: Sequence[int] = (0, 1, -1)) -> Table:
    """The first that keeps the rules. Or else the last, which is the most literal."""
    for way in ways:
        for table in _made_whole(way, changes):
            if not broken_rules(table):
                return table
    return replace(next(_made_whole(ways[-1], (0, -1)), ways[-1]))


def _made_whole(table: Table, changes: Sequence[int]) -> Iterator[Table]:
    """Where cards are paired off, the stock may differ by a partner that nobody saw go."""
    if table.game.goal is Goal.OUTRANK:
        yield replace(table, removed=tuple(c for c in table.removed if c not in table.in_play))
        return
    if table.game.goal is not Goal.PAIR_OFF:
        yield settled(balanced(table))
        return
    gone = tuple(card for card in table.removed if card not in table.in_play)
    for removed, change in ((removed, change) for removed in (gone, ()) for change in changes):
        with suppress(KabalError):  # the stock is full
            yield replace(table, removed=removed, stock=resized(table.stock, change))
