"""The point of a hint: what its moves achieve, told from the tables that they lead through."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import accumulate, takewhile

from kabal_engine.advice.carries import in_steps
from kabal_engine.rules.cards import Card
from kabal_engine.rules.description import Stock
from kabal_engine.rules.moves import FOUNDATION, TO_WASTE, Move, Removal, Transfer, Turn
from kabal_engine.rules.play import applied
from kabal_engine.rules.rows import free_cards
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Advice, Line, Reason
from kabal_engine.solvers.lines import gaps, is_lasting, lifted_from, link_count, links

MOST_HOME = 4  # cards that one aim names
SOON = 6  # moves, not counting turns
MOST_STEPS = 6  # in one hint, unless none of them achieves anything
LONGEST = 12  # steps, even then
# These lines go on for as long as the search can see, so they are told one stage at a time.
_LONG = (Reason.WINS, Reason.MOST_CARDS, Reason.LONG_SHOT, Reason.BEST_GUESS)


class Point(Enum):
    FINISH = auto()  # every card can go straight home
    FINISH_RUN = auto()
    UNCOVER = auto()
    EMPTY = auto()  # a column, in a game where that makes room
    FILL_AND_DEAL = auto()
    TIDY_AND_DEAL = auto()
    FREE = auto()  # cards that were covered
    JOIN = auto()  # two cards, which then move as one
    # For one move, the rest say no more than the move does.
    HOME = auto()
    REMOVE = auto()
    PLAY_OFF = auto()  # cards onto the waste, one after another
    PLAY = auto()
    TURN = auto()


TOGETHER = (Point.HOME, Point.PLAY_OFF)  # their cards go in one step
_PLAIN = (Point.HOME, Point.REMOVE, Point.PLAY_OFF, Point.PLAY, Point.TURN)


@dataclass(frozen=True)
class Aim:
    point: Point
    moves: Line  # that reach it
    cards: tuple[Card, ...] = ()
    column: int | None = None
    goal: "Aim | None" = None  # the greater aim that this is a stage towards

    @property
    def is_plain(self) -> bool:
        return self.point in _PLAIN


def aim_of(table: Table, advice: Advice) -> Aim:
    """`advice` has moves."""
    line = advice.moves
    if len(line) == len(table.in_play) > MOST_HOME and all(map(goes_home, line)):
        return Aim(Point.FINISH, line)
    is_long = advice.reason in _LONG
    return _within_reach(table, _first_stage(table, line) if is_long else _goal(table, line))


def last_aim(table: Table, line: Line) -> Aim:
    """What the line's last move achieves."""
    *_, last = _after_each(table, line)
    return last


def goes_home(move: Move) -> bool:
    return isinstance(move, Transfer) and move.target == FOUNDATION


def uncovered_column(before: Table, after: Table) -> int | None:
    """The first in which a face-down card has come free."""
    for number, (one, other) in enumerate(zip(before.columns, after.columns, strict=True), 1):
        if len(other.down) < len(one.down) or (other.down and one.up and not other.up):
            return number
    return None


def newly_free(before: Table, after: Table) -> tuple[Card, ...]:
    was_free = free_cards(before) if before.rows else []
    return tuple(card for card in (free_cards(after) if after.rows else []) if card not in was_free)


def _goal(table: Table, line: Line) -> Aim:
    """What a plan is for: the first run that it finishes, or else what its last move achieves."""
    aims = list(_after_each(table, line))
    return next((aim for aim in aims if aim.point is Point.FINISH_RUN), aims[-1])


def _first_stage(table: Table, line: Line) -> Aim:
    """Cards that go home are a stage only where nothing greater follows soon."""
    home, hides = None, any(column.down for column in table.columns)
    for made, aim in enumerate(_after_each(table, line), 1):
        is_far = sum(not isinstance(move, Turn) for move in line[:made]) > SOON
        if home and (is_far or not hides):
            return home
        if not aim.is_plain or aim.point in (Point.REMOVE, Point.PLAY_OFF):
            return aim
        home = home or (aim if aim.point is Point.HOME else None)
    return home or aim


def _within_reach(table: Table, goal: Aim) -> Aim:
    """The goal if it is near, and otherwise the furthest stage towards it that is."""
    ends = list(accumulate(map(len, in_steps(table, goal.moves))))
    if goal.point in TOGETHER:
        del ends[len(ends) - len(goal.cards) : -1]
    if len(ends) <= MOST_STEPS:
        return goal
    tables, stage = list(accumulate(goal.moves, applied, initial=table)), None
    for count, (first, end) in enumerate(zip([0, *ends], ends[:-1], strict=False), 1):
        if count > (MOST_STEPS if stage else LONGEST):
            break
        stage = _milestone(tables[: end + 1], goal.moves[:end], first) or stage
    if not stage and len(ends) > LONGEST:
        stage = last_aim(table, goal.moves[: ends[LONGEST - 1]])
    return replace(stage, goal=goal) if stage else goal


def _milestone(tables: list[Table], moves: Line, first: int) -> Aim | None:
    """What the step from move `first` on achieves, if the table is then better than at the start.

    It is better after a move that cannot be undone, or else with more links, or else more gaps. So
    a player who asks afresh after each stage never comes back to a table.
    """
    start, before, after = tables[0], tables[first], tables[-1]
    lasting = [n for n, move in enumerate(moves) if is_lasting(tables[n], move)]
    if not lasting and _order(after) <= _order(start):
        return None
    if (emptied := gaps(after) - gaps(before) - gaps(start)) and len(gaps(after)) > len(
        gaps(start)
    ):
        return Aim(Point.EMPTY, moves, column=min(emptied))
    joined = Counter(links(after)) - (Counter(links(before)) | Counter(links(start)))
    if joined and link_count(after) > link_count(start):
        return Aim(Point.JOIN, moves, next(iter(joined)))
    for n in lasting:
        if n >= first and isinstance(move := moves[n], Transfer):
            source, left = lifted_from(tables[n], move) or (0, 0)
            freed = tables[n].columns[source - 1].up[left - 1] if left else None
            return (
                Aim(Point.FREE, moves, (freed,)) if freed else Aim(Point.PLAY, moves, (move.card,))
            )
    return None


def _order(table: Table) -> tuple[int, int]:
    return link_count(table), len(gaps(table))


def _after_each(start: Table, line: Line) -> Iterator[Aim]:
    """What each move achieves."""
    table = start
    for count, move in enumerate(line, 1):
        before, table = table, applied(table, move)
        yield _of_move(start, before, table, line, count)


def _of_move(start: Table, before: Table, after: Table, line: Line, count: int) -> Aim:
    made, move = line[:count], line[count - 1]
    deals = after.game.stock is Stock.TO_COLUMNS
    if deals and len(after.foundations) > len(before.foundations):
        return Aim(Point.FINISH_RUN, made)
    if isinstance(move, Turn):
        if not deals or count == 1:
            return Aim(Point.TURN, made)
        gaps = [sum(column.is_empty for column in table.columns) for table in (start, before)]
        return Aim(Point.FILL_AND_DEAL if gaps[0] > gaps[1] else Point.TIDY_AND_DEAL, made)
    if isinstance(move, Removal):
        freed = newly_free(before, after)
        return Aim(Point.FREE, made, freed) if freed else Aim(Point.REMOVE, made, move.by_rank)
    if column := uncovered_column(before, after):
        return Aim(Point.UNCOVER, made, column=column)
    if move.target not in (FOUNDATION, TO_WASTE):
        source = before.column_of(move.card)
        if after.game.has_cells and count > 1 and source and after.columns[source - 1].is_empty:
            return Aim(Point.EMPTY, made, column=source)
        return Aim(Point.PLAY, made, (move.card,))
    alike = takewhile(lambda one: getattr(one, "target", None) == move.target, line[count - 1 :])
    spell, point = list(alike)[:MOST_HOME], Point.HOME if goes_home(move) else Point.PLAY_OFF
    cards = tuple(one.card for one in spell if isinstance(one, Transfer))
    return Aim(point, line[: count - 1 + len(spell)], cards)
