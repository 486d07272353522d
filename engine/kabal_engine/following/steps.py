"""The steps that a hypothesis is made of: moves, and changes to what is remembered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from kabal_engine.following.alignment import Aligner
from kabal_engine.following.costs import BURIED_UNSEEN, OTHER_RULE, TUNED, cost_of
from kabal_engine.following.slots import Slot, is_covered, slots, with_card
from kabal_engine.records import counts
from kabal_engine.records.record import EventKind
from kabal_engine.rules.cards import KING, Card
from kabal_engine.rules.description import Goal, Rules, Stock, Value
from kabal_engine.rules.moves import Move
from kabal_engine.rules.pairs import owed_ranks
from kabal_engine.rules.play import applied, is_legal
from kabal_engine.rules.problems import Problem, Trouble
from kabal_engine.rules.table import Column, Table


@dataclass(frozen=True)
class Step:
    table: Table  # after it
    cost: float
    kind: EventKind = EventKind.SEEN
    moves: tuple[str, ...] = ()
    trouble: Problem | None = None  # which stands until the play goes on
    remark: Problem | None = None  # said once
    renamed: tuple[tuple[Slot, Card, Card], ...] = ()  # cards that stay, with old and new names


Way = tuple[Step, ...]


def after(way: Way, table: Table) -> Table:
    return way[-1].table if way else table


def playing(table: Table, move: Move, cost: float) -> Step | None:
    """`move` under the table's rules, or else under the nearest house rules that allow it."""
    if is_legal(table, move):
        return Step(applied(table, move), cost, EventKind.PLAY, (str(move),))
    for change in _rule_changes(table.rules):
        other = table.moved(rules=table.rules.changed(**dict(change)))
        if is_legal(other, move):
            trouble = Problem(Trouble.OTHER_RULE, rules=change)
            cost += OTHER_RULE
            return Step(applied(other, move), cost, EventKind.PLAY, (str(move),), trouble)
    return None


def _rule_changes(rules: Rules) -> Iterator[tuple[tuple[str, Value], ...]]:
    """The smallest first. A limit that may be any count is lifted altogether."""
    changes: list[tuple[str, Value]] = []
    for rule in rules.declared():
        now = getattr(rules, rule.name)
        others = [one for one in rule.choices[-1 if rule.is_open else 0 :] if one != now]
        others.sort(key=lambda one: abs((one or 0) - (now or 0)))
        changes += [(rule.name, one) for one in others]
    for count in range(1, len(rules.declared()) + 1):
        for change in combinations(changes, count):
            if len(dict(change)) == count:
                yield tuple(sorted(change))


def freeing(table: Table, name: Card, aligner: Aligner) -> Step | None:
    """`table` with that name to spare for an unknown card, taken from a hidden one if need be."""
    memory, cost = aligner.memory, aligner.costs.new_card
    holders = [slot for slot, card in slots(table).items() if card == name]
    is_gone_up = table.game.goal is Goal.BUILD_UP and name.rank < table.foundation_height(name.suit)
    if name in table.removed and table.game.goal is Goal.OUTRANK:
        kept = tuple(card for card in table.removed if card != name)
        return Step(replace(table, removed=kept), cost + TUNED.misremembered, EventKind.MEND)
    if name in table.removed:
        # One that was seen in the rows did not go by a guess.
        has_lain = any(memory.has_shown(place, name) for place in table.game.places)
        cost += TUNED.misremembered if has_lain else TUNED.wrong_guess
        return _not_removed(table, name, cost)
    if len(holders) < table.game.decks and not is_gone_up:
        return Step(table, cost)
    hidden = [slot for slot in holders if is_covered(table, slot)]
    if not hidden or name in memory.told:
        return None
    slot = min(hidden, key=lambda one: memory.of(name, one).chance(name))
    doubt = 1 - memory.of(name, slot).chance(name)
    return Step(with_card(table, slot, None), cost + cost_of(doubt, TUNED.misremembered))


def _not_removed(table: Table, name: Card, cost: float) -> Step:
    """Another card of its rank went in its stead, or no king did."""
    table = replace(table, removed=tuple(card for card in table.removed if card != name))
    if name.rank == KING and len(table.waste + table.stock) < table.game.dealt_stock:
        return Step(replace(table, stock=(None, *table.stock)), cost, EventKind.MEND)
    for slot, twin in slots(table).items():
        is_stand_in = slot[0] == "talon" and (twin in table.waste[-1:] or not table.unknown_count)
        if twin and twin.rank == name.rank and is_stand_in:
            swapped = replace(with_card(table, slot, None), removed=(*table.removed, twin))
            return Step(swapped, cost, EventKind.MEND)
    return Step(table, cost + TUNED.wrong_memory, EventKind.MEND)


def renaming(table: Table, slot: Slot, name: Card, aligner: Aligner) -> Step | None:
    """It may be the memory that misread. A card that has the name gives it in exchange."""
    cards, memory = slots(table), aligner.memory
    card = cards[slot]
    if not card or {card, name} & memory.told:
        return None
    cost = memory.of(card, slot).cost_as(name)
    remark = Problem(Trouble.ADOPTED) if cost > TUNED.wrong_memory else None
    if remark:
        if aligner.look.is_handled:  # so the card may have been lifted off the one that shows
            return None
        cost += aligner.costs.misread / 2
    holders = [one for one in cards if cards[one] == name]
    renamed = [(slot, card, name)]
    if len(holders) >= table.game.decks:
        other = min(holders, key=lambda one: memory.of(name, one).cost_as(card))
        cost += memory.of(name, other).cost_as(card) / 2
        renamed.append((other, name, card))
    for one, _, new in renamed:
        table = with_card(table, one, new)
    table = replace(table, removed=tuple(card if one == name else one for one in table.removed))
    return Step(table, BURIED_UNSEEN + cost, remark=remark, renamed=tuple(renamed))


def balanced(table: Table, keep: int | None = None) -> Table:
    """With unknown cards added or taken away, though not in column `keep`, to make up the pack."""
    game = table.game
    owed = owed_ranks(table).total() if game.goal is Goal.PAIR_OFF else 0
    surplus = len(table.in_play) + len(table.removed) + owed - len(game.pack)
    surplus += sum(card.rank for card in table.foundations)
    if game.goal is Goal.PLAY_OFF:  # a card that has left the table is in the waste
        return counts.balanced(table)
    others = [n for n in range(len(table.columns)) if n + 1 != keep and game.hides]
    for _ in range(surplus):
        cards, cut = list(table.waste + table.stock), len(table.waste)
        if game.stock is Stock.TO_WASTE and None in cards:
            last = last_unknown(cards)
            del cards[last]
            table = with_talon(table, cards, cut - (last < cut))
        elif spare := [n for n in others if table.columns[n].down[:1] == (None,)]:
            n = max(spare, key=lambda one: len(table.columns[one].down))
            table = table.with_column(n + 1, Column(table.columns[n].down[1:], table.columns[n].up))
    for _ in range(-surplus if others else 0):
        if game.stock is Stock.TO_WASTE:
            table = replace(table, stock=(*table.stock, None))
        else:
            n = max(others, key=lambda one: game.columns[one] - len(table.columns[one].down))
            column = table.columns[n]
            table = table.with_column(n + 1, Column((None, *column.down), column.up))
    return table


def last_unknown(cards: Sequence[Card | None]) -> int:
    return len(cards) - 1 - cards[::-1].index(None)


def with_talon(table: Table, cards: Sequence[Card | None], cut: int, *assumed: str) -> Table:
    """With `cards` as its waste and stock, of which the waste holds `cut`."""
    assumed = tuple(dict.fromkeys(table.assumed + assumed))
    return replace(table, waste=tuple(cards[:cut]), stock=tuple(cards[cut:]), assumed=assumed)
