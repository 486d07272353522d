"""The table as it is seen, with the memory that still fits: for when no play explains a look."""

from collections import Counter
from dataclasses import replace

from kabal_engine.following.alignment import Aligner
from kabal_engine.following.costs import TUNED
from kabal_engine.following.hypotheses import Hypothesis, as_it_lies
from kabal_engine.following.looks import WASTE, Site
from kabal_engine.following.steps import Step, balanced, with_talon
from kabal_engine.observation.completion import complete
from kabal_engine.observation.observations import (
    ASSUMED_DOWN,
    ASSUMED_ORDER,
    Observation,
    ObservedCard,
    SeenColumn,
    Told,
)
from kabal_engine.records.record import EventKind
from kabal_engine.records.tables import face_up
from kabal_engine.rules.cards import Card, Pile
from kabal_engine.rules.description import Goal, Rules, Stock
from kabal_engine.rules.moves import CELL, FOUNDATION
from kabal_engine.rules.problems import Problem, Trouble
from kabal_engine.rules.table import Column, Table
from kabal_engine.rules.validity import broken_rules


def with_adoption(found: list[Hypothesis], aligner: Aligner) -> list[Hypothesis]:
    """`found`, the likeliest first, and the table as it is seen if no play has come to that."""

    def is_stuck(one: Hypothesis) -> bool:
        """The play has gone on from a misplay that no position can hold."""
        return bool(one.troubles and not one.standing_trouble and broken_rules(one.table))

    def is_whole(one: Hypothesis) -> bool:
        """It does not stop at a misplay, or at a deal whose cards have yet to show."""
        is_dealing = one.moves and any(p.held and not p.held.card for p in one.fit.missing)
        return not (one.standing_trouble or is_dealing)

    if any(one.is_as_seen for one in found) and not is_stuck(found[0]):
        return found
    sound = [one for one in found if not is_stuck(one)]
    nearest = next(filter(is_whole, found), found[0])
    return [*sound, adopted] if (adopted := _adopted(nearest, aligner)) else found


def _adopted(nearest: Hypothesis, aligner: Aligner) -> Hypothesis | None:
    """None if what shows is no position, or lacks a card that may be in the player's hand."""
    memory, rules, found = nearest.table, nearest.table.rules, []
    # What is remembered of a pile that plainly does not show is no more use.
    absent = [(p.site, p.held.card) for p in nearest.fit.contradictions if p.held and not p.read]
    if any(site == WASTE for site, _ in absent):
        memory = replace(memory, waste=(), stock=memory.waste + memory.stock)
    standing = tuple(card for card in memory.foundations if (FOUNDATION, card) not in absent)
    memory = replace(memory, foundations=standing)
    in_view = {pair.site for pair in nearest.fit.pairs} - aligner.look.hidden
    looks = _patched(nearest, aligner, set()), _patched(nearest, aligner, in_view), aligner.seen
    patched, shown, alone = (complete(seen, rules, Told()) for seen in looks)
    # Each keeps less of the memory than the last.
    tables = (
        _merged(memory, patched),
        _merged(memory, shown),
        _merged(memory, shown, has_squared_runs=False),
        patched,
        shown,
        alone,
    )
    for forgetting, table in enumerate(tables):
        if not (broken_rules(table) or (aligner.look.is_handled and _loses(memory, table))):
            cost = nearest.misfit + aligner.costs.misread + forgetting * TUNED.wrong_guess
            step = Step(table, cost, EventKind.MEND, remark=Problem(Trouble.ADOPTED))
            found.append(as_it_lies(aligner, nearest.then((step,))))
    return min((one for one in found if one.is_as_seen), key=lambda one: one.total, default=None)


def _loses(memory: Table, table: Table) -> bool:
    named = {*table.in_play, *table.removed}
    left = (card for card in face_up(memory) if card.rank > table.foundation_height(card.suit))
    return not named.issuperset(left)


def _patched(nearest: Hypothesis, aligner: Aligner, anew: set[Site]) -> Observation:
    """The look, with each pile as remembered, but for those that are wrong or taken `anew`."""
    table, fit, seen = nearest.table, nearest.fit, aligner.seen
    wrong = anew | {pair.site for pair in fit.contradictions}
    claimed: set[Card | None] = set()
    for site, _, read, *_ in fit.contradictions:
        if read:
            claimed |= set(_pile_of(read.card)) if site == FOUNDATION else {read.card}
    wrong |= {p.site for p in fit.pairs if p.held and p.held.card in claimed and not p.is_match}
    names = {p.read: p.held.card for p in fit.pairs if p.read and p.held and p.is_match}

    def chosen(
        site: Site, old: Pile, new: tuple[ObservedCard | None, ...]
    ) -> tuple[ObservedCard | None, ...]:
        shown = tuple(names.get(read, read.card) if read else None for read in new)
        cards = shown if site in wrong else old
        return tuple(ObservedCard.clear(card) if card else None for card in cards)

    def pile(site: Site, old: Pile, new: tuple[ObservedCard, ...]) -> tuple[ObservedCard, ...]:
        return tuple(filter(None, chosen(site, old, new)))

    columns = tuple(
        replace(
            new if n in wrong else SeenColumn(backs=len(old.down)), up=chosen(n, old.up, new.up)
        )
        for n, (old, new) in enumerate(zip(table.columns, seen.columns, strict=True), 1)
    )
    rows = tuple(
        tuple(chosen((r, n), old[n : n + 1], new[n : n + 1])[0] for n in range(len(old)))
        for r, (old, new) in enumerate(zip(table.rows, seen.rows, strict=True))
    )
    is_waste_known = not seen.waste and WASTE not in wrong and claimed.isdisjoint(table.waste[-1:])
    return replace(
        seen,
        columns=columns,
        rows=rows,
        backs=frozenset(
            at for at in table.game.places if at in (seen.backs if at in wrong else table.unseen)
        ),
        cells=pile(CELL, table.cells, seen.cells),
        foundations=seen.foundations
        if seen.game.goal is Goal.FINISH_RUNS
        else pile(FOUNDATION, table.foundations, seen.foundations),
        waste=pile(WASTE, table.waste[-1:], ()) if is_waste_known else seen.waste[-1:],
    )


def _merged(memory: Table, seen: Table, *, has_squared_runs: bool = True) -> Table:
    """`seen`, the table of one look, with as much of `memory` as fits. It may break the rules."""
    game = memory.game
    in_columns = (card for column in seen.columns for card in column.up)
    placed = Counter([*in_columns, *seen.places, *seen.cells, *seen.waste[-1:]])
    foundations = memory.foundations
    if game.goal is Goal.BUILD_UP:
        suits = {card.suit for card in seen.foundations}
        unseen = [top for top in foundations if top.suit not in suits]
        foundations = (*seen.foundations, *(c for c in unseen if not placed & _pile_of(c)))
        placed += sum(map(_pile_of, foundations), Counter())

    def kept(pile: Pile) -> Pile:
        return tuple(card if placed[card] < game.decks else None for card in pile)

    if game.goal is Goal.FINISH_RUNS and len(seen.foundations) > len(foundations):
        foundations = seen.foundations
    pairs = list(zip(memory.columns, seen.columns, strict=True))
    columns = tuple(
        _merged_column(Column(kept(old.down), old.up), kept(old.up), new, memory.rules)
        if has_squared_runs or new.up[:1] == old.up[:1]
        else Column(kept(old.down)[: len(new.down)], new.up)
        for old, new in pairs
    )
    guessed = [
        f"{ASSUMED_DOWN}{n}"
        for n, (old, new) in enumerate(zip(memory.columns, columns, strict=True), 1)
        if new.down and new.up[:1] != old.up[:1]
    ]
    lay = [*memory.places, *(card for column in memory.columns for card in column.up)]
    gone = tuple(filter(None, kept((*memory.removed, *lay))))
    table = replace(memory, columns=columns, rows=seen.rows, unseen=seen.unseen, cells=seen.cells)
    table = replace(table, foundations=foundations, removed=gone if "removed" in game.piles else ())
    if game.goal is Goal.PLAY_OFF and gone:
        memory = replace(memory, waste=(*memory.waste, *gone))
    if game.stock is not Stock.TO_WASTE:
        dealt = max(len(memory.stock) - len(seen.stock), 0)
        return balanced(with_talon(table, memory.stock[dealt:], 0, *guessed))
    waste, stock = (
        [card for card in pile if not card or not placed[card] or card in seen.waste[-1:]]
        for pile in (memory.waste, memory.stock)
    )
    shown = [card for card in seen.waste[-1:] if card not in waste + stock]
    if opened := next((c for c in seen.open_card if c not in seen.waste[-1:]), None):
        waste, stock = ([card for card in pile if card != opened] for pile in (waste, stock))
    if game.goal is Goal.PLAY_OFF and set(seen.waste[-1:]) <= set(waste):  # which only grows
        waste.sort(key=lambda card: card in seen.waste[-1:])
    cards = waste + shown + stock
    if len(cards) > game.most_in_talon and None in cards:
        cards.remove(None)
    cut = cards.index(seen.waste[-1]) + 1 if seen.waste else len(waste)
    cards[cut:cut] = [opened] if opened else []
    return balanced(with_talon(table, cards[: game.most_in_talon], cut, *guessed, ASSUMED_ORDER))


def _pile_of(highest: Card) -> Counter[Card | None]:
    return Counter(Card(rank, highest.suit) for rank in range(1, highest.rank + 1))


def _merged_column(old: Column, not_elsewhere: Pile, new: Column, rules: Rules) -> Column:
    first, start = (new.up or (None,))[0], (not_elsewhere or (None,))[0]
    if not first:
        return Column(old.down[: len(new.down)], new.up)
    if first in old.up:  # the cards before it are squared up or squeezed, and do not show
        at = old.up.index(first)
        if all(not_elsewhere[:at]):
            return Column(old.down, old.up[:at] + new.up)
    steps = start.rank - first.rank if start else 0
    if (
        start
        and steps > 0
        and rules.game.shows_only_runs
        and rules.game.builds.fit(first, start, steps)
    ):
        return Column(old.down, (*not_elsewhere, *[None] * steps)[:steps] + new.up)
    return Column(old.down[: min(len(new.down), max(len(old.down) - 1, 0))], new.up)
