"""The cards that nobody has seen, and the ways in which they could lie."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from random import Random

from kabal_engine.rules.cards import ACE, KING, Card, UnsuitedCard
from kabal_engine.rules.description import Goal
from kabal_engine.rules.pairs import SUM, owed_ranks, pairs_among, ways_to_have_gone
from kabal_engine.rules.play import settled
from kabal_engine.rules.table import Column, Table
from kabal_engine.rules.validity import broken_rules, named_cards, pack_of, unaccounted


def unknown_cards(table: Table, shuffler: Random | None = None) -> list[Card]:
    """Cards for the unknown places, in the order of the pack unless there is a `shuffler`."""
    cards = unaccounted(table)
    if table.game.goal is Goal.PAIR_OFF:
        shuffler = shuffler or Random(0)
        cards = _less_those_gone(table, cards, shuffler)
    elif len(cards) > table.unknown_count and table.game.goal is Goal.OUTRANK:
        (shuffler or Random(0)).shuffle(cards)  # any but the aces may have gone unseen
        cards = sorted(cards, key=lambda card: card.rank != ACE)[: table.unknown_count]
    if shuffler:
        shuffler.shuffle(cards)
    return cards


def _less_those_gone(table: Table, cards: list[Card], shuffler: Random) -> list[Card]:
    """Takes out a sample of the cards that went unseen, which must pair to 13."""
    shuffler.shuffle(cards)
    gone = owed_ranks(table)
    spare = Counter(card.rank for card in cards) - gone
    pairs, ways = pairs_among(spare), ways_to_have_gone(table)
    counts = [math.comb(len(pairs), n) * math.comb(spare[KING], kings) for n, kings in ways]
    ((pairs_gone, gone[KING]),) = shuffler.choices(ways, counts)
    for rank in shuffler.sample(pairs, pairs_gone):
        gone.update([rank, SUM - rank])
    left = []
    for card in cards:
        gone[card.rank] -= 1
        if gone[card.rank] < 0:
            left.append(card)
    return left


def arrangement(table: Table, shuffler: Random | None = None) -> Table:
    """One way for the unknown cards to lie: always the same one, unless there is a `shuffler`."""
    if _has_hidden_runs(table):
        table = next(_with_runs_named(table, unknown_cards(table, shuffler)))
    return filled(table, unknown_cards(table, shuffler))


def deduced(table: Table) -> Table:
    """An arrangement on which to tell a line, which then names no suit that is not known.

    With fewer than four suits, nobody knows which suits went in Spider's finished runs.
    """
    if table.game.goal is not Goal.FINISH_RUNS:
        return arrangement(table)
    kind, unnamed = table.rules.moves_together.kind, pack_of(table) - named_cards(table)

    def told(card: Card) -> Card:
        alike = [other for other in unnamed if (other.rank, kind(other)) == (card.rank, kind(card))]
        return UnsuitedCard(card.rank, card.suit) if len(alike) > 1 else card

    return filled(table, list(map(told, unknown_cards(table))))


def completed(table: Table) -> Table:
    """In a game that is dealt face up, a lone unknown card is the one that is missing."""
    is_open = not (table.game.hides or table.game.dealt_stock)
    return arrangement(table) if is_open and table.unknown_count == 1 else table


def every_run(table: Table) -> Iterator[Table]:
    """Each way to name the unknown cards that lie face up, with the others left unknown."""
    return _with_runs_named(table, unknown_cards(table))


def every_arrangement(table: Table, most: int) -> list[Table] | None:
    """None if there are more than `most`."""
    cards, count = unaccounted(table), table.unknown_count
    if math.perm(len(cards), count) > most:
        return None
    tables = [filled(table, order) for order in dict.fromkeys(permutations(cards, count))]
    if len(cards) > count or _has_hidden_runs(table):
        return [one for one in tables if not broken_rules(one)]
    return tables


def filled(table: Table, cards: Sequence[Card]) -> Table:
    """With `cards` in the unknown places, in the order of `Table.with_each`."""
    supply = iter(cards)
    whole = table.with_each(lambda card: card or next(supply))
    columns = tuple(column.turned_up() for column in whole.columns)
    return settled(replace(whole, columns=columns, assumed=(), is_one_look=False))


def _has_hidden_runs(table: Table) -> bool:
    return table.game.shows_only_runs and any(None in column.up for column in table.columns)


def _with_runs_named(table: Table, cards: list[Card]) -> Iterator[Table]:
    if not _has_hidden_runs(table):
        yield table
        return
    gaps = [(n, column) for n, column in enumerate(table.columns, 1) if None in column.up]
    # A lone card can be any, so it comes last.
    number, column = max(gaps, key=lambda gap: len(gap[1].up))
    run, place = column.up, column.up.index(None)
    for card in cards:
        if all(table.game.builds.fit(card, c, place - at) for at, c in enumerate(run) if c):
            named = Column(column.down, (*run[:place], card, *run[place + 1 :]))
            left = [other for other in cards if other != card]
            yield from _with_runs_named(table.with_column(number, named), left)
