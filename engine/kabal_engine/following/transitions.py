"""What could have happened next. Only what the look gives some sign of is tried."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from kabal_engine.following import talon
from kabal_engine.following.alignment import Aligner, Alignment, Pair
from kabal_engine.following.costs import PLAIN, TUNED
from kabal_engine.following.looks import Site
from kabal_engine.following.removals import discards, pairings, plays_off
from kabal_engine.following.slots import site_of, with_card
from kabal_engine.following.steps import Step, Way, after, balanced, freeing, playing, renaming
from kabal_engine.observation.observations import ASSUMED_DOWN
from kabal_engine.records.record import EventKind
from kabal_engine.rules.cards import ACE, SUITS, Card
from kabal_engine.rules.description import Goal, Stock
from kabal_engine.rules.moves import CELL, FOUNDATION, Transfer, Turn
from kabal_engine.rules.play import applied, settled, transfers
from kabal_engine.rules.problems import Problem, Trouble
from kabal_engine.rules.table import Column, Table

MOST_ODD_PILES, DEALT = 3, 4  # piles
HIDDEN_RUN = range(2, 5)  # steps from one card of a run to the next that shows


_REMOVALS = {Goal.PAIR_OFF: pairings, Goal.PLAY_OFF: plays_off, Goal.OUTRANK: discards}


def ways_on(table: Table, fit: Alignment, aligner: Aligner) -> Iterator[Way]:
    goal = table.game.goal
    if goal in _REMOVALS:
        yield from _REMOVALS[goal](table, fit, aligner)
    if goal is not Goal.PAIR_OFF:
        wanted = _wanted(table, fit, aligner)
        if goal is not Goal.PLAY_OFF:
            yield from _transfers(table, fit, wanted, aligner)
        else:
            wanted += [
                read.card for read in aligner.seen.waste[-1:] if read.card not in table.waste
            ]
        yield from ((step,) for step in _turning_up(table, fit, wanted, aligner))
        yield from ((step,) for step in _gone_unseen(table, fit, wanted, aligner))
    if dealt_columns(table, fit, aligner) and (
        step := playing(table, Turn.DRAW, aligner.costs.move)
    ):
        yield (step,)
    yield from _naming(table, fit, aligner)


def dealt_columns(table: Table, fit: Alignment, aligner: Aligner) -> int:
    """How many show a new card, if they speak for a draw onto the columns, or the start of one."""
    if table.game.stock is not Stock.TO_COLUMNS:
        return 0
    sites = {pair.site for pair in fit.loose if not pair.held}
    is_begun = sites == set(range(1, len(sites) + 1)) and (2 in sites or aligner.look.is_handled)
    # Where dealt cards are soon removed, one that is left is all that may show of a deal.
    fewest = 1 if table.game.goal is Goal.OUTRANK else DEALT
    return len(sites) if len(sites) >= fewest or is_begun else 0


def _wanted(table: Table, fit: Alignment, aligner: Aligner) -> list[Card]:
    """The cards that show where the table does not have them, and those that must go up first."""
    wanted = []
    for pair in fit.loose:
        for name in (
            aligner.memory.names(pair.read) if pair.read and pair.cost > TUNED.half_hidden else ()
        ):
            height = table.foundation_height(name.suit)
            is_ahead = pair.site == FOUNDATION and name.rank > height
            wanted += [name, Card(height + 1, name.suit)] if is_ahead else [name]
    return list(dict.fromkeys(wanted))


def _gone_unseen(
    table: Table, fit: Alignment, wanted: list[Card], aligner: Aligner
) -> Iterator[Step]:
    """A card that was dealt or turned up may have been moved before it was seen, or ended a run."""
    unknown = (pair.held for pair in fit.missing if pair.held and not pair.held.card)
    aces = [Card(ACE, suit) for suit in SUITS if table.game.goal is Goal.FINISH_RUNS]
    for held, card in product(unknown, dict.fromkeys(wanted + aces)):
        if freed := freeing(table, card, aligner):
            named = settled(with_card(freed.table, held.slot, card))
            if card in wanted or named.foundations != table.foundations:
                yield replace(freed, table=named)


def _transfers(table: Table, fit: Alignment, wanted: list[Card], aligner: Aligner) -> Iterator[Way]:
    """From the piles that are not as they were, or that hold a card which shows elsewhere."""
    changed: set[Site] = {pair.site for pair in fit.faults}
    changed |= {site_of(pair.held.slot) for pair in fit.faults if pair.held}
    changed |= {pair.site for pair in fit.pairs if pair.held and pair.held.card in wanted}
    stayed = {
        (pair.site, pair.held.card)
        for pair in fit.pairs
        if pair.held and pair.read and pair.held.card == pair.read.card and not pair.held.is_buried
    }
    stayed -= {pair.key for pair in fit.pairs if not pair.read}  # it may be the double that shows
    is_waste_changed = talon.has_waste_changed(table, aligner)

    def can_have_left(move: Transfer) -> bool:
        if source := move.source or table.column_of(move.card):
            return source in changed and (source, table.columns[source - 1].uncovered) not in stayed
        if move.card in table.waste[-1:]:
            return is_waste_changed or move.card in wanted
        site = CELL if move.card in table.cells else FOUNDATION
        return site in changed and (site, move.card) not in stayed

    def step(before: Table, move: Transfer) -> Step:
        return Step(applied(before, move), aligner.costs.move, EventKind.PLAY, (str(move),))

    if changed or is_waste_changed:
        yield from ((step(table, move),) for move in transfers(table) if can_have_left(move))
    face_up = {pair.held.card for pair in fit.pairs if pair.held}
    for card in (card for card in wanted if card not in face_up):
        if way := talon.uncovering(table, card, aligner):
            yield from ((*way, step(way[-1].table, m)) for m in transfers(way[-1].table, card))


def misplays(table: Table, fit: Alignment, aligner: Aligner) -> Iterator[Way]:
    """For the first odd card of each pile, as the others may have come with it."""
    odd = {pair.site: pair for pair in reversed(fit.contradictions) if pair.read}
    if table.columns and len(odd) <= MOST_ODD_PILES:
        yield from filter(None, (_misplay(table, pair, aligner) for pair in odd.values()))


def _misplay(table: Table, pair: Pair, aligner: Aligner) -> Way:
    """The card went straight to where it shows, which the rules do not allow."""
    assert pair.read and not isinstance(pair.site, tuple)
    card, game, costs = pair.read.card, table.game, aligner.costs
    # Of two doubles, the one that has left is nearest to a column's end.
    holders = [n for n, one in enumerate(table.columns, 1) if one.shows(card) and n != pair.site]
    shown = aligner.seen.columns
    source = min(
        holders, key=lambda n: len(shown[n - 1].up) - len(table.columns[n - 1].up), default=None
    )
    move = Transfer(card, pair.site, source if game.decks > 1 else None)
    is_in_reach = source or card in (*table.cells, *table.foundations)
    way = () if is_in_reach else talon.uncovering(table, card, aligner)
    if way is None or (not source and table.column_of(card)):
        return ()
    table = after(way, table)
    if step := playing(table, move, costs.move):
        if step.trouble and step.table.rules.any_in_gap != table.rules.any_in_gap:
            step = replace(step, trouble=Problem(Trouble.NOT_A_KING, (card,), source))
        return *way, step
    if move.column:
        target = table.columns[move.column - 1]
        if not (parent := target.uncovered) or game.builds.fit(card, parent):
            return ()
        steps = parent.rank - card.rank
        reads = [read and read.card for read in shown[move.column - 1].up]
        has_room = game.shows_only_runs and (None in reads or parent not in reads)
        if has_room and steps in HIDDEN_RUN and game.builds.fit(card, parent, steps):
            # The cards in between may be hidden under it.
            column = Column(target.down, (*target.up, *[None] * (steps - 1)))
            table = balanced(applied(table.with_column(move.column, column), move))
            return *way, Step(table, costs.misplay, EventKind.MEND, (str(move),))
        kind = Trouble.ILLEGAL_IN_COLUMN
    elif move.target == FOUNDATION and card.rank > table.foundation_height(card.suit):
        if source and table.columns[source - 1].uncovered != card:
            return ()
        parent = next((top for top in table.foundations if top.suit == card.suit), None)
        kind = Trouble.ILLEGAL_ON_FOUNDATION
    else:
        return ()
    trouble = Problem(kind, (card, parent) if parent else (card,), source)
    return *way, Step(applied(table, move), costs.misplay, EventKind.MEND, (str(move),), trouble)


def _turning_up(
    table: Table, fit: Alignment, wanted: list[Card], aligner: Aligner
) -> Iterator[Step]:
    """In each column with no card face up, whose count of face-down cards may have been wrong."""
    for number, column in enumerate(table.columns, 1):
        if column.up or not table.game.hides:
            continue
        seen, is_guess = (
            aligner.seen.columns[number - 1],
            f"{ASSUMED_DOWN}{number}" in table.assumed,
        )
        recount = TUNED.wrong_guess if is_guess else TUNED.misremembered
        is_bare = not (seen.backs or aligner.look.is_handled)
        if column.down and not any(column.down) and is_bare:
            emptied = balanced(table.with_column(number, Column()), number)
            remark = None if is_guess else Problem(Trouble.COLUMN_RAN_OUT, column=number)
            yield Step(emptied, recount, EventKind.MEND, remark=remark)
        here = [pair.read.card for pair in fit.loose if pair.read and pair.site == number]
        for card in wanted:
            if not (column.down or card in here) or not (freed := freeing(table, card, aligner)):
                continue
            down = freed.table.columns[number - 1].down
            turned = freed.table.with_column(number, Column(down[:-1], (card,)))
            if down:
                yield replace(freed, table=turned)
            else:
                cost = freed.cost + (recount if is_guess else aligner.costs.misplay)
                yield Step(balanced(turned, number), cost, EventKind.MEND)


def _naming(table: Table, fit: Alignment, aligner: Aligner) -> Iterator[Way]:
    """Unknown cards that show are named, all at once. A known one may be renamed."""
    named = Step(table, 0)
    for _, held, read, cost, *_ in fit.loose:
        if not (held and read):
            continue
        if held.card:
            # A faint reading of a corner is weighed by the memory, and is no news in itself.
            sighting = aligner.memory.of(held.card, held.slot)
            is_known_better = held.is_buried and sighting.has_shown_whole and cost <= PLAIN
            if is_known_better and sighting.cost_as(read.card) > 0:
                continue
            yield from ((one,) for one in [renaming(table, held.slot, read.card, aligner)] if one)
        elif freed := freeing(named.table, read.card, aligner):
            named = Step(with_card(freed.table, held.slot, read.card), named.cost + freed.cost)
    if named.cost:
        yield (replace(named, table=settled(named.table)),)
    # A card that was misread may have been moved since.
    strays = {pair.read.card for pair in fit.loose if pair.read}
    for held in (pair.held for pair in fit.pairs if strays and pair.held and not pair.is_match):
        others = aligner.memory.of(held.card, held.slot).other_names() if held.card else []
        for name in (name for name in others if name in strays):
            yield from ((one,) for one in [renaming(table, held.slot, name, aligner)] if one)
