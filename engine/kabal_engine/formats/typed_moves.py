"""A move as a player types it: what to move, by card or pile, and where, unless that is plain."""

import re
from contextlib import suppress

from kabal_engine.errors import KabalError, quoted
from kabal_engine.rules.cards import Card, with_plain_suits
from kabal_engine.rules.description import Goal
from kabal_engine.rules.moves import CELL, FOUNDATION, TO_WASTE, Move, Removal, Transfer, parse_move
from kabal_engine.rules.play import legal_moves
from kabal_engine.rules.table import Table

Word = Card | int | str  # a card, a column, or the letter of another pile

_WORD = re.compile(r"[\w♠-♧]+")


def words_in(text: str) -> list[Word]:
    """Raises KabalError for one that is neither a card nor a pile."""
    return [
        int(word) if re.fullmatch("[0-9]{1,2}", word) else _card_or_pile(word)
        for word in _WORD.findall(with_plain_suits(text).upper())
    ]


def _card_or_pile(word: str) -> Word:
    return word if word in (FOUNDATION, CELL, TO_WASTE) else Card.parse(word)


def meant(table: Table, words: list[Word]) -> list[Move]:
    """The legal moves that fit. Where only a card is named, those of the best kind."""
    found = [move for move in legal_moves(table) if words in _spellings(table, move)]
    if not found:
        return []
    best = min(_rank(table, move) for move in found)
    found = [move for move in found if _rank(table, move) == best]
    # One empty column is as good as another.
    is_to_gaps = best == _TO_GAP and len({_what(move) for move in found}) == 1
    return found[:1] if is_to_gaps else found


def spelled(text: str) -> Move | list[Word]:
    """A move in our own notation, or else the words, which only a table can make a move of."""
    try:
        return parse_move(text)
    except KabalError:
        if set(text) & set(">@+") or len(words := words_in(text)) < 2:
            raise
        return words


def move_in(text: str, table: Table) -> Move:
    """The one move that is meant, legal or not."""
    words = spelled(text)
    if (
        isinstance(words, Removal)
        and table.game.goal is not Goal.PAIR_OFF
        and len(words.cards) == 1
    ):
        words = [*words.cards]  # a card alone goes where it fits
    if not isinstance(words, list):
        return words
    found = meant(table, words)
    if len(found) > 1:
        moves = ", ".join(map(str, found))
        raise KabalError("{text} fits several moves: {moves}.", text=quoted(text), moves=moves)
    if move := found[0] if found else attempted(table, words):
        return move
    raise KabalError("No legal move fits {text}.", text=quoted(text))


def attempted(table: Table, words: list[Word]) -> Move | None:
    """The move that the words spell out in full, legal or not, so that it can be explained."""
    cards = [_uncovered(table, word) for word in words]
    goal = table.game.goal
    if goal is Goal.PLAY_OFF and cards[0] and words[1:] in ([], [TO_WASTE], [*table.waste[-1:]]):
        return Transfer(cards[0], TO_WASTE)
    if goal is Goal.PAIR_OFF or (goal is Goal.OUTRANK and len(words) == 1):
        return Removal(frozenset(filter(None, cards))) if all(cards) and len(cards) < 3 else None
    if len(words) not in (2, 3) or not (card := cards[0]):
        return None
    *source, target = words
    column = next((word for word in source if isinstance(word, int)), table.column_of(card))
    where = table.column_of(target) if isinstance(target, Card) else target
    if where is None or where == TO_WASTE:
        return None
    return Transfer(card, where, column if table.game.decks > 1 else None)


def _uncovered(table: Table, word: Word) -> Card | None:
    if isinstance(word, Card):
        return word
    with suppress(IndexError):
        if word == TO_WASTE:
            return table.waste[-1]
        if isinstance(word, int) and word > 0:
            return table.columns[word - 1].uncovered
    return None


_HOME, _TO_CARD, _TO_GAP, _TO_CELL = range(4)


def _rank(table: Table, move: Move) -> int:
    if not isinstance(move, Transfer) or move.target in (FOUNDATION, TO_WASTE):
        return _HOME
    if not move.column:
        return _TO_CELL
    return _TO_GAP if table.columns[move.column - 1].is_empty else _TO_CARD


def _what(move: Move) -> object:
    return (move.card, move.source) if isinstance(move, Transfer) else move


def _spellings(table: Table, move: Move) -> list[list[Word]]:
    def names(card: Card) -> list[Word]:
        pile = TO_WASTE if card in table.waste[-1:] else table.column_of(card)
        return [card, pile] if pile else [card]

    if isinstance(move, Removal):
        pairs = [(one, other) for one in move.cards for other in move.cards if one != other]
        alone = [[name] for card in move.cards for name in names(card)]
        return alone + [[a, b] for one, other in pairs for a in names(one) for b in names(other)]
    if not isinstance(move, Transfer):
        return []
    sources = [[name] for name in names(move.card)]
    if move.source:
        sources = [[move.card], [move.source], [move.card, move.source]]
    elif move.card in table.cells:
        sources.append([CELL])
    targets: list[Word] = [move.target]
    if move.column and (parent := table.columns[move.column - 1].uncovered):
        targets.append(parent)
    elif move.target == TO_WASTE:
        targets += filter(None, table.waste[-1:])
    alone = [source for source in sources if len(source) == 1]
    return alone + [[*source, target] for source in sources for target in targets]
