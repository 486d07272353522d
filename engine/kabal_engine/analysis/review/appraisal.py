"""Judges each move of a game by what the player had seen, and tells luck from mistakes.

A move costs the chance with the best move, less the chance with the one that was made, both
before any card turns. Luck is what the chance then does as the card shows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, combinations, groupby, pairwise
from random import Random
from statistics import fmean

from kabal_engine.advice.consideration import weigh
from kabal_engine.analysis.review.knowledge import Known, as_known
from kabal_engine.records.record import Record, Result
from kabal_engine.rules.description import Stock
from kabal_engine.rules.moves import Turn
from kabal_engine.rules.play import applied, is_won, legal_moves
from kabal_engine.rules.table import Table
from kabal_engine.rules.unknowns import arrangement
from kabal_engine.search.answers import Advice, Answer, Outcome, Remark
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.registry import advisor_for, solver_for

GLANCE = 0.1  # of the budget, which every move gets. Those that seem to matter then get all of it.
WASTE_SAMPLES = 6  # of an uncovered card that the camera missed
MOST_SUSPECTS, MOST_MISTAKES = 10, 3  # besides those that are a fall in the chance
# Changes in the chance. A smaller cost than NOISE is none.
NOISE, MISTAKE, SWING = 0.02, 0.06, 0.15
COLLAPSE = 0.1  # a chance that shrinks to this share of itself has fallen, however small it was
POOR_ODDS, HOPELESS = 0.15, 0.02


class Cause(StrEnum):
    """Of how a game ended."""

    WON = "won"
    OPEN = "open"  # there was still a chance
    DEAL = "deal"  # it was proved lost from the start
    ODDS = "odds"  # the chance was poor from the start
    LUCK = "luck"
    MISTAKES = "mistakes"
    BOTH = "both"  # mistakes, and still more bad luck
    SLIPS = "slips"  # many moves that each cost little


@dataclass(frozen=True)
class Chance(Answer):
    share: float
    is_decided: bool = False  # so it is 0 or 1

    @property
    def is_certain(self) -> bool:
        return self.is_decided


LOST = Chance(0, True)


@dataclass(frozen=True)
class Judged:
    known: Known
    chance: Chance | None = None  # None where it cannot be told
    kept: Chance | None = None  # by the move, before any card that it uncovers shows
    best: Advice | None = None
    drawback: Remark | None = None  # what the move gave up

    @property
    def cost(self) -> float:
        lost = self.chance.share - self.kept.share if self.chance and self.kept else 0
        return lost if lost >= NOISE else 0

    @property
    def is_mistake(self) -> bool:
        """Where the chance is small, to lose half of it is one too."""
        return bool(self.chance and self.cost and self.cost >= min(MISTAKE, self.chance.share / 2))


@dataclass(frozen=True)
class Stroke:
    """Of luck: the cards that one move showed, or one run of turns."""

    first: Known
    then: Known  # once they have shown
    before: Chance
    after: Chance

    @property
    def gain(self) -> float:
        return self.after.share - self.before.share


@dataclass(frozen=True)
class Slide:
    """A fall in the chance that no one move or card caused."""

    first: Known
    then: Known
    before: Chance
    after: Chance
    by_play: float  # what its moves cost together
    by_luck: float  # and its cards
    has_gap: bool  # the record lacks some of its moves


@dataclass(frozen=True)
class Appraisal:
    cause: Cause
    course: tuple[tuple[int, Chance], ...]  # after so many moves
    mistakes: tuple[Judged, ...]  # those that cost most, in the order of play
    luck: tuple[Stroke, ...]  # the greatest strokes, likewise
    slides: tuple[Slide, ...] = ()
    is_end_told: bool = True  # the last chance of the course is that of the last table


def appraisal(record: Record, budget: Budget) -> Appraisal:
    """`budget` is for one move."""
    steps = _glanced(as_known(record), budget.anew(GLANCE))
    weighed = _weigh_again(steps, budget)
    mistakes = [steps[n] for n in _mistakes(steps, weighed)]
    luck = [_stroke(steps, *span) for span in _greatest_luck(steps)]
    course = {step.known.made: step.chance for step in steps if step.chance}
    return Appraisal(
        Cause.WON if record.result is Result.WON else _cause(steps, mistakes),
        tuple(course.items()),
        tuple(mistakes),
        tuple(sorted(filter(None, luck), key=lambda stroke: stroke.first.made)),
        tuple(_slide(steps, *points) for points in _other_falls(steps, weighed)),
        steps[-1].chance is not None,
    )


def _glanced(course: Sequence[Known], budget: Budget) -> list[Judged]:
    steps: list[Judged] = []
    for known in course:
        is_lost = steps and _stays_lost(steps[-1], known)
        steps.append(Judged(known, LOST, LOST) if is_lost else _unweighed(known, budget))
    weighed = (_weighed(a, budget) if _may_have_cost(a, b) else a for a, b in pairwise(steps))
    return [*weighed, steps[-1]]


def _may_have_cost(step: Judged, then: Judged) -> bool:
    """Where no card showed, the next chance tells. That spares most turns of the stock."""
    if then.known.table.unknown_count < step.known.table.unknown_count:
        return True
    return not (step.chance and then.chance) or step.chance.share - then.chance.share >= NOISE


def _unweighed(known: Known, budget: Budget) -> Judged:
    chance, best = _outlook(replace(known.table, assumed=()), budget)
    chance = chance and replace(chance, assumed=known.table.assumed)
    return Judged(known, chance, chance, best)


def _weighed(step: Judged, budget: Budget) -> Judged:
    """A move that Kabal hinted, or that was forced, is nobody's mistake."""
    known, chance = step.known, step.chance
    table, move = replace(known.table, assumed=()), known.move
    moves = list(legal_moves(table))
    if not (move and chance and chance.share >= NOISE and move in moves and len(moves) > 1):
        return step
    if known.was_hinted:
        return step
    verdict = None if table.unknown_count else _outlook(applied(table, move), budget)[0]
    if not (step.best or verdict == LOST):
        return step
    # A hint with less time than the verdict had might only guess at the better move.
    best = step.best or advisor_for(table.rules).advise(table, budget.anew())
    found = weigh(table, move, budget.anew(), best)
    if not found.best.moves or found.is_hinted or not (verdict or found.cost):
        return step
    kept = verdict or Chance(found.win_chance or 0, found.is_certain)
    kept = replace(kept, assumed=known.table.assumed)
    return replace(step, kept=kept, best=found.best, drawback=found.drawback)


def _outlook(table: Table, budget: Budget) -> tuple[Chance | None, Advice | None]:
    """With every card known the chance is 0 or 1, and a bare verdict is far quicker than a hint."""
    if is_won(table):
        return Chance(1, True), None
    if not table.unknown_count:
        outcome = solver_for(table.rules).solve(table, budget.anew(), write=False).outcome
        is_open = outcome is Outcome.UNDECIDED
        return None if is_open else Chance(int(outcome is Outcome.WINNABLE), True), None
    advisor = advisor_for(table.rules)
    if None in table.open_card:
        return None, None
    if None in table.waste[-1:]:
        tops = (arrangement(table, Random(seed)).waste[-1] for seed in range(WASTE_SAMPLES))
        tables = (replace(table, waste=(*table.waste[:-1], top)) for top in tops)
        each = (advisor.advise(one, budget.anew(1 / WASTE_SAMPLES)).win_chance for one in tables)
        return Chance(fmean(each)), None
    advice = advisor.advise(table, budget.anew())
    return Chance(advice.win_chance, advice.is_certain) if advice.is_weighed else None, advice


def _stays_lost(last: Judged, known: Known) -> bool:
    follows = last.known.move is not None and last.known.table.rules == known.table.rules
    return follows and last.chance == LOST


def _weigh_again(steps: list[Judged], budget: Budget) -> set[int]:
    """A glance is noisy, and the worst of many is the noisiest. Gives the steps that got more."""
    weighed: set[int] = set()
    costly = sorted(range(len(steps)), key=lambda n: -steps[n].cost)[:MOST_SUSPECTS]
    wanted = {0, len(steps) - 1, *(n for n in costly if steps[n].cost)}
    while wanted:
        for n in wanted:
            if steps[n].chance != LOST:
                steps[n] = _weighed(_unweighed(steps[n].known, budget), budget)
        weighed |= wanted
        wanted = {n for span in _greatest_luck(steps) for n in span}
        wanted |= {point // 2 for fall in _other_falls(steps, weighed) for point in fall}
        wanted -= weighed
    return weighed


def _is_fall(before: Chance | None, after: Chance | None) -> bool:
    if not (before and after):
        return False
    has_collapsed = before.share >= NOISE and after.share <= COLLAPSE * before.share
    return has_collapsed or before.share - after.share >= SWING


def _mistakes(steps: Sequence[Judged], weighed: set[int]) -> list[int]:
    found = sorted((n for n in weighed if steps[n].is_mistake), key=lambda n: (-steps[n].cost, n))
    falls = (n for n in found if _is_fall(steps[n].chance, steps[n].kept))
    return sorted({*found[:MOST_MISTAKES], *falls})


def _chance_at(steps: Sequence[Judged], point: int) -> Chance | None:
    """Step n has two points: 2n before its move, and the next before that move's card shows."""
    step = steps[point // 2]
    return step.kept if point % 2 else step.chance


def _other_falls(steps: Sequence[Judged], weighed: set[int]) -> Iterator[tuple[int, int]]:
    """The points before and after each fall that is neither a mistake nor a stroke of luck."""
    told = [(2 * n, 2 * n + 1) for n in _mistakes(steps, weighed)]
    told += [(2 * first + 1, 2 * then) for first, then in _greatest_luck(steps)]
    ends = [0, *sorted(chain(*told)), 2 * len(steps) - 2]
    for first, last in zip(ends[::2], ends[1::2], strict=True):
        points = ((point, _chance_at(steps, point)) for point in range(first, last + 1))
        yield from _falls([(point, chance) for point, chance in points if chance])


def _falls(course: Sequence[tuple[int, Chance]]) -> Iterator[tuple[int, int]]:
    """The deepest fall, in as few points as it takes, and then those on either side of it."""
    spans = [
        (course[high][1].share - course[low][1].share, high - low, high, low)
        for high, low in combinations(range(len(course)), 2)
        if _is_fall(course[high][1], course[low][1])
    ]
    if spans:
        *_, high, low = max(spans)
        yield from _falls(course[: high + 1])
        yield course[high][0], course[low][0]
        yield from _falls(course[low:])


def _slide(steps: Sequence[Judged], high: int, low: int) -> Slide:
    before, after = _chance_at(steps, high), _chance_at(steps, low)
    assert before and after
    first, then = high // 2, (low + 1) // 2
    gains = (gain for (a, b), gain in _gains(steps).items() if a < then and b > first)
    return Slide(
        steps[first].known,
        steps[then].known,
        before,
        after,
        by_play=sum(step.cost for step in steps[(high + 1) // 2 : then]),
        by_luck=-sum(gains),
        has_gap=not all(step.known.move for step in steps[first:then]),
    )


def _spans(steps: Sequence[Judged]) -> Iterator[tuple[int, int]]:
    """The steps before and after each move, or run of turns onto a waste, that showed a card."""

    def run(n: int) -> int | None:
        known = steps[n].known
        is_turn = isinstance(known.move, Turn) and known.table.game.stock is Stock.TO_WASTE
        return None if is_turn and not steps[n].is_mistake else n

    for _, group in groupby(range(len(steps) - 1), run):
        places = list(group)
        first, then = steps[places[0]].known, steps[places[-1] + 1].known
        if first.move and then.table.unknown_count < first.table.unknown_count:
            yield places[0], places[-1] + 1


def _stroke(steps: Sequence[Judged], first: int, then: int) -> Stroke | None:
    if (before := steps[first].kept) and (after := steps[then].chance):
        return Stroke(steps[first].known, steps[then].known, before, after)
    return None


def _gains(steps: Sequence[Judged]) -> dict[tuple[int, int], float]:
    return {span: stroke.gain for span in _spans(steps) if (stroke := _stroke(steps, *span))}


def _greatest_luck(steps: Sequence[Judged]) -> list[tuple[int, int]]:
    """Each stroke that is a fall, and the best one."""
    gains = _gains(steps)
    bad = [
        (first, then) for first, then in gains if _is_fall(steps[first].kept, steps[then].chance)
    ]
    best = sorted(gains, key=gains.__getitem__)[-1:]
    return bad + [span for span in best if gains[span] >= SWING]


def _cause(steps: Sequence[Judged], mistakes: Sequence[Judged]) -> Cause:
    chances = [step.chance for step in steps if step.chance]
    if not chances or chances[-1].share >= min(HOPELESS, chances[0].share / 2) > 0:
        return Cause.OPEN
    if chances[0] == LOST:
        return Cause.DEAL
    by_play, by_luck = sum(step.cost for step in steps), -sum(_gains(steps).values())
    if mistakes:
        return Cause.MISTAKES if by_play >= by_luck else Cause.BOTH
    if chances[0].share < POOR_ODDS:
        return Cause.ODDS
    return Cause.SLIPS if by_play > max(by_luck, 0) else Cause.LUCK
