"""Each reason is true of the move that it stands beside, and false of the better one."""

from collections import Counter
from functools import reduce
from itertools import pairwise, permutations

from kabal_engine.advice.consideration import weigh
from kabal_engine.advice.drawbacks import drawback
from kabal_engine.rules.deals import as_seen, deal
from kabal_engine.rules.description import Stock
from kabal_engine.rules.moves import Turn, parse_move
from kabal_engine.rules.play import legal_moves, play
from kabal_engine.rules.rows import free_cards
from kabal_engine.search.answers import Advice, Drawback, Reason
from kabal_engine.search.budget import Budget
from tests.engine.playouts import EVERY_GAME_AND_RULE, playout
from tests.tables import position


def gaps(table):
    return sum(column.is_empty for column in table.columns)


def uncovered(table, after):
    """The hidden cards of the column in which one is uncovered."""
    pairs = zip(table.columns, after.columns, strict=True)
    return max((len(a.down) for a, b in pairs if a.down and a.up and not b.up), default=0)


def links(table):
    fit = table.rules.moves_together.fit
    pairs = (pair for column in table.columns for pair in pairwise(column.up))
    return sum(fit(card, parent) for parent, card in pairs) + 13 * len(table.foundations)


def is_true(why, table, move, better):
    """What the sentence says of `move`, read off the tables."""
    after, rival = (
        table if one is Turn.DRAW and table.game.stock is Stock.TO_COLUMNS else play(table, one)
        for one in (move, better)
    )
    column = getattr(move, "column", None)
    onto = table.columns[column - 1].up if column else ()
    cards, better_cards = (getattr(one, "cards", frozenset()) for one in (move, better))
    return {
        Drawback.PASSES_BY: lambda: table.waste[-1] == why.card in after.waste[:-1],
        Drawback.RUSHES: lambda: why.card in set(after.foundations) - set(table.foundations),
        Drawback.NO_KING: lambda: (
            after.columns[why.column - 1].is_empty and gaps(after) > gaps(table)
        ),
        Drawback.HIDES_FEWER: lambda: (
            why.count == uncovered(table, after) < uncovered(table, rival)
        ),
        Drawback.TAKES_PLACE: lambda: onto[-1:] == (why.other,) and move.card != why.card,
        Drawback.FILLS_GAP: lambda: gaps(play(table, move)) < gaps(table),
        Drawback.UNCOVERS_NONE: lambda: not uncovered(table, after),
        Drawback.FREES_FEWER: lambda: (
            len({*free_cards(after)} - {*free_cards(table)})
            < len({*free_cards(rival)} - {*free_cards(table)})
        ),
        Drawback.USES_PARTNER: lambda: why.card in cards and why.other in better_cards - cards,
        Drawback.SPENDS_PAIR: lambda: cards and not cards & better_cards,
        Drawback.OFF_SUIT: lambda: links(after) < links(rival),
        Drawback.BURIES: lambda: any(card.rank < move.card.rank for card in onto),
        Drawback.TAKES_CELL: lambda: len(after.cells) > len(table.cells),
    }[why.kind]()


def test_any_reason_is_true_of_its_move_and_false_of_the_better_one():
    met = Counter()
    for number, rules in enumerate(EVERY_GAME_AND_RULE):
        for whole, _ in list(playout(deal(number, rules), number, 40))[::3]:
            table = as_seen(whole)
            moves = list(legal_moves(table))
            for better, move in permutations({*moves[:3], *moves[-2:]}, 2):
                why = drawback(table, (better,), (move,))
                if why.kind is not Drawback.UNNAMED:
                    assert is_true(why, table, move, better), (why, table, move, better)
                    assert not is_true(why, table, better, move), (why, table, move, better)
                    met[why.kind] += 1
    assert set(Drawback) - set(met) == {Drawback.BLIND, Drawback.UNPROVED, Drawback.UNNAMED}


def test_a_move_is_not_blamed_for_achieving_as_little_as_the_first_of_a_plan():
    table = position("8S | # 6C | 9H", waste="7H")
    plan = tuple(map(parse_move, ["7H>1", "6C>1"]))
    assert not reduce(play, plan, table).columns[1].up
    assert drawback(table, plan, (parse_move("8S>3"),)).kind is not Drawback.UNCOVERS_NONE


def test_a_turn_is_not_blamed_for_what_the_search_would_play_after_it():
    # After the turn, the search puts the king into an empty column.
    table = position("7S | # 5C", "5H 4C 6D 6S", "6H", "9S 9D KD" + " ??" * 23, draw=3, passes=1)
    best = Advice(Reason.UNCOVERS, 0.5, tuple(map(parse_move, ["6H>1", "5C>1"])))
    why = weigh(table, Turn.DRAW, Budget.of_states(500_000), best).drawback
    assert (why.kind, str(why.card)) == (Drawback.PASSES_BY, "6H")
