"""What a line of moves gives up beside a better one.

The search says which is better. These are the players' maxims. One is given only if it is true of
the very moves that it stands beside, and false of the better ones.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise, takewhile

from kabal_engine.advice.aims import aim_of, newly_free, uncovered_column
from kabal_engine.rules.cards import DECK, KING, Card
from kabal_engine.rules.description import Goal, Stock
from kabal_engine.rules.moves import FOUNDATION, Move, Removal, Transfer, Turn
from kabal_engine.rules.play import applied, legal_moves
from kabal_engine.rules.stock_memory import waits_for_card
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Advice, Choice, Drawback, Line, Reason, Remark
from kabal_engine.solvers.lines import gaps, link_count

# A gap in the chance that is under both of these is not worth a word, even where it is no noise.
SMALL_GAP, SMALL_SHARE = 0.01, 0.1


def is_about_as_good(best: Advice, other: Choice) -> bool:
    gap = best.win_chance - other.win_chance
    return other.is_close or gap <= min(SMALL_GAP, SMALL_SHARE * best.win_chance)


def why_worse(table: Table, best: Advice, other: Choice) -> Remark | None:
    """None for a runner-up that is about as good."""
    if best.reason is Reason.LOOK_THROUGH:
        return Remark(Drawback.BLIND)
    return None if is_about_as_good(best, other) else drawback(table, best.moves, other.moves)


def drawback(table: Table, best: Line, other: Line) -> Remark:
    """The most telling one. `other` holds only moves that are shown with it.

    A move that stops short of a new card is also held against the better line's first move, as it
    would be no fault to achieve as little as that does.
    """
    own, rivals = _Way(table, other), [_Way(table, best)]
    if not own.is_whole:
        rivals.append(_Way(table, _first_play(best)))
    shared = {fault.kind for rival in rivals for fault in _faults(rival)}
    first, *others = ([*_shortfalls(rival, own)] for rival in rivals)
    found = [fault for fault in _faults(own) if fault.kind not in shared]
    found += [one for one in first if all(one in more for more in others)]
    return min(found, key=lambda one: one.kind.value, default=Remark(Drawback.UNNAMED))


def better_moves(table: Table, best: Advice) -> Line:
    """The part of a hint that is set beside a player's own move."""
    return _at_issue(table, aim_of(table, best).moves)


def held_back(table: Table, best: Line) -> tuple[Transfer, Remark] | None:
    """A move that tempts, where the hint turns the stock instead, and the maxim against it."""
    for move in legal_moves(table):
        if isinstance(move, Transfer) and move.card not in table.foundations:
            why = drawback(table, best, (move,))
            if why.kind in (Drawback.RUSHES, Drawback.NO_KING):
                return move, why
    return None


def _at_issue(table: Table, line: Line) -> Line:
    """A plan leads up to a new card. With none hidden, or none to move, each move is a choice."""
    is_plan = table.unknown_count and table.columns and table.game.goal is not Goal.PLAY_OFF
    return line if is_plan else _first_play(line)


def _first_play(line: Line) -> Line:
    """With the turns of the stock that lead up to it."""
    return line[: len([*takewhile(lambda move: isinstance(move, Turn), line)]) + 1]


class _Way:
    """A line, and the tables that it leads through."""

    def __init__(self, table: Table, line: Line) -> None:
        self.start, self.moves = table, _at_issue(table, line)
        # A deal onto the columns would hide what the moves before it have done.
        deals = table.game.stock is Stock.TO_COLUMNS
        made = [*takewhile(lambda move: not (deals and isinstance(move, Turn)), self.moves)]
        *befores, self.end = accumulate(made, applied, initial=table)
        pairs = zip(made, befores, strict=True)
        self.transfers = [(move, before) for move, before in pairs if isinstance(move, Transfer)]
        self.uncovers = uncovered_column(table, self.end)
        self.is_dealing = len(made) < len(self.moves)
        self.is_whole = bool(self.uncovers) or self.is_dealing or waits_for_card(self.end)

    @property
    def hidden(self) -> int:
        return len(self.start.columns[self.uncovers - 1].down) if self.uncovers else 0

    @property
    def places(self) -> dict[Card, Card]:
        """Each card that the line builds on, with the card that it puts there."""
        parents = (
            (before.columns[move.column - 1].uncovered, move.card)
            for move, before in self.transfers
            if move.column
        )
        return {parent: card for parent, card in parents if parent}


def _faults(way: _Way) -> Iterator[Remark]:
    """What can be said against a line by itself."""
    table, end = way.start, way.end
    for move, before in way.transfers:
        if move.target == FOUNDATION and (child := _unplaced_child(end, move.card)):
            yield Remark(Drawback.RUSHES, move.card, child)
        if move.column and table.game.has_cells:
            beneath = filter(None, before.columns[move.column - 1].up)
            low = min(beneath, key=lambda card: card.rank, default=move.card)
            if low.rank < move.card.rank:
                yield Remark(Drawback.BURIES, low)
    gained = len(gaps(end)) - len(gaps(table))
    if (
        gained > 0
        and table.game.fills_gaps
        and not (table.rules.any_in_gap or _has_king_ready(end))
    ):
        yield Remark(Drawback.NO_KING, column=min(gaps(end) - gaps(table)))
    if gained < 0 or (way.is_dealing and gaps(table)):
        yield Remark(Drawback.FILLS_GAP)
    if len(end.cells) > len(table.cells):
        yield Remark(Drawback.TAKES_CELL)


def _shortfalls(best: _Way, other: _Way) -> Iterator[Remark]:
    """What the better line does, and the other does not."""
    table = best.start
    for card in filter(None, table.waste[-1:]):
        if _plays(best.moves[0], card) and other.moves[0] is Turn.DRAW:
            yield Remark(Drawback.PASSES_BY, card)
    yield from _in_rows(best, other) if table.rows else _in_columns(best, other)


def _in_columns(best: _Way, other: _Way) -> Iterator[Remark]:
    table = best.start
    if 0 < other.hidden < best.hidden:
        yield Remark(Drawback.HIDES_FEWER, column=other.uncovers, count=other.hidden)
    if best.uncovers and not other.uncovers:
        yield Remark(Drawback.UNCOVERS_NONE, column=best.uncovers)
    for parent, card in other.places.items():
        # A card in a column has more need of a place than one that is in nobody's way.
        rival = best.places.get(parent)
        if rival and table.column_of(rival) and not table.column_of(card):
            yield Remark(Drawback.TAKES_PLACE, rival, parent)
    if table.game.goal is Goal.FINISH_RUNS and link_count(other.end) < link_count(best.end):
        yield Remark(Drawback.OFF_SUIT)


def _in_rows(best: _Way, other: _Way) -> Iterator[Remark]:
    one, two, table = best.moves[0], other.moves[0], best.start
    if isinstance(one, Removal) and isinstance(two, Removal):
        if len(newly_free(table, other.end)) < len(newly_free(table, best.end)):
            yield Remark(Drawback.FREES_FEWER)
        for shared in one.cards & two.cards:
            yield from (Remark(Drawback.USES_PARTNER, shared, c) for c in one.cards - two.cards)
    elif isinstance(two, Removal) and not any(_plays(best.moves[-1], c) for c in two.cards):
        yield Remark(Drawback.SPENDS_PAIR)


def _plays(move: Move, card: Card) -> bool:
    return card in move.cards if isinstance(move, Removal) else getattr(move, "card", None) == card


def _unplaced_child(table: Table, parent: Card) -> Card | None:
    """One that could have lain on it, and has neither another parent nor a way up."""
    fit = table.game.builds.fit
    pairs = (pair for column in table.columns for pair in pairwise(column.up))
    placed = {card for under, card in pairs if under and card and fit(card, under)}
    waiting = (c for c in DECK if c not in placed and table.foundation_height(c.suit) < c.rank - 1)
    return next((card for card in waiting if fit(card, parent)), None)


def _has_king_ready(table: Table) -> bool:
    on_hidden = (column.up[0] for column in table.columns if column.down and column.up)
    return any(card and card.rank == KING for card in (*on_hidden, *table.stock, *table.waste))
