"""The stock and the waste. Turning keeps their order, so it only moves the cut between them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from kabal_engine.following.alignment import HABITUAL, REPEATED, Aligner, Alignment, Held, Pair
from kabal_engine.following.costs import (
    BURIED_UNSEEN,
    MOST_FURTHER_TURNS,
    OTHER_RULE,
    TUNED,
    UNFLIPPED,
    Costs,
)
from kabal_engine.following.looks import STOCK, WASTE
from kabal_engine.following.slots import with_card
from kabal_engine.following.steps import (
    Step,
    Way,
    after,
    freeing,
    last_unknown,
    playing,
    renaming,
    with_talon,
)
from kabal_engine.observation.observations import (
    ASSUMED_IN_HAND,
    ASSUMED_ORDER,
    ASSUMED_PACKETS,
    ASSUMED_STOCK,
    ObservedCard,
)
from kabal_engine.records.record import EventKind
from kabal_engine.rules.cards import Card
from kabal_engine.rules.description import Stock
from kabal_engine.rules.moves import Turn
from kabal_engine.rules.play import legal_moves
from kabal_engine.rules.problems import Problem, Trouble
from kabal_engine.rules.table import Table

FAN = 3  # how many cards of a fanned waste are trusted to be neighbours


class Turning(NamedTuple):
    cost: float
    turns: tuple[Turn, ...]
    cut: int  # how many cards the waste then holds


def _turnings(table: Table, costs: Costs) -> Iterator[Turning]:
    """From no turn at all to the end of the next pass."""
    cards, cut, cost = table.waste + table.stock, len(table.waste), 0.0
    turns: tuple[Turn, ...] = ()
    unseen = 0
    while True:
        yield Turning(cost, turns, cut)
        if turns and cut:
            # A stock that ends in an unknown card may have lost it anywhere in the pass.
            is_first = not unseen and (cards[cut - 1] or cut < len(cards))
            further = costs.further_turn * (unseen <= MOST_FURTHER_TURNS)
            cost, unseen = cost + (costs.unseen_turn if is_first else further), unseen + 1
        elif cut < len(cards):
            cost += costs.turn
        if cut < len(cards):
            turns, cut = (*turns, Turn.DRAW), min(cut + table.rules.draw, len(cards))
        elif cards and Turn.RECYCLE not in turns and table.rules.has("passes"):
            turns, cut, cost = (*turns, Turn.RECYCLE), 0, cost + costs.recycle
        else:
            return


def _turned(table: Table, turning: Turning) -> Way:
    trouble, assumed = None, dict.fromkeys(table.assumed)
    for turn in turning.turns:
        if None in table.waste[-1:]:  # so that card went by unseen, here or somewhere else
            assumed[ASSUMED_ORDER] = None
        if turn is Turn.RECYCLE:  # wherever the cut was thought to be, it is now known
            assumed = {one: None for one in assumed if one not in (ASSUMED_STOCK, ASSUMED_IN_HAND)}
        step = playing(table, turn, 0)
        assert step  # some house rules allow any turn
        table, trouble = step.table, trouble or step.trouble
    if not turning.turns:
        return ()
    cost = turning.cost + (OTHER_RULE if trouble else 0)
    moves = tuple(map(str, turning.turns))
    return (Step(replace(table, assumed=tuple(assumed)), cost, EventKind.PLAY, moves, trouble),)


def _showing(table: Table, fan: Sequence[Card], aligner: Aligner, old: int) -> Step | None:
    """`table` with `fan` as the end of its waste, wherever those cards were thought to lie.

    The waste's first `old` cards stay in it. Those that were only just turned may make room.
    """
    cost, kind, cut = 0.0, EventKind.SEEN, len(table.waste)
    new = [name for name in fan if name not in table.waste + table.stock]
    for name in new:
        if not (freed := freeing(table, name, aligner)):
            return None
        table, kind = freed.table, freed.kind
        cost += (
            freed.cost
            if name == fan[-1]
            else freed.cost - aligner.costs.new_card + TUNED.half_hidden
        )
    cards = list(table.waste + table.stock)
    if len(new) > cards.count(None) or len(set(fan)) < len(fan) or len(fan) > cut:
        return None
    places = range(cut - len(fan), cut)
    for n, name in zip(places, fan, strict=True):
        if name in new:
            cards[next((k for k in (n, *places) if not cards[k]), last_unknown(cards))] = name
    start = sum(card not in fan for card in cards[:old])
    # A packet lands on the old waste, so only what the fan does not show of it lies in between.
    if cut - old > len(fan) or not old:
        start = max(start, cut - len(fan))
    rest = [card for card in cards if card not in fan]
    moved = [c for c in fan if sum(one not in fan for one in cards[: cards.index(c)]) != start]
    is_shuffled, miscount = sorted(fan, key=cards.index) != list(fan), start + len(fan) - cut
    # A hand can leave any part of a packet showing, which says nothing of where those cards lie.
    if WASTE in aligner.look.hidden and table.rules.draw > len(fan) and (moved or miscount):
        return None
    if is_shuffled and not moved:  # a packet that is still coming into view has no order yet
        cost += TUNED.wrong_guess if new else TUNED.wrong_memory / 2
    is_guess = not {ASSUMED_STOCK, ASSUMED_ORDER}.isdisjoint(table.assumed)
    cost += abs(miscount) * (
        aligner.costs.turn + TUNED.wrong_guess if is_guess else TUNED.wrong_memory
    )

    def misplacing(name: Card) -> float:
        last_pass = aligner.memory.of(name).seen_in_pass
        if name in new or (name in table.waste and 0 < last_pass != table.pass_number):
            return TUNED.wrong_guess
        if name in table.waste[:old]:  # no card comes twice in one pass
            return aligner.costs.misread if last_pass and len(fan) == 1 else TUNED.wrong_memory
        return TUNED.wrong_memory / (2 if ASSUMED_ORDER in table.assumed else 1)

    cost += max(map(misplacing, moved), default=0)  # they have one cause
    guessed = [ASSUMED_ORDER] if moved and None in cards else []
    cards = [*rest[:start], *fan, *rest[start:]]
    return Step(with_talon(table, cards, start + len(fan), *guessed), cost, kind)


def _reaching(table: Table, name: Card | None, costs: Costs) -> Turning | None:
    """The nearest that uncovers that card, or an unknown one if the talon does not name it."""
    cards = table.waste + table.stock
    wanted = name if name in cards else None
    return next((t for t in _turnings(table, costs) if t.cut and cards[t.cut - 1] == wanted), None)


def uncovering(table: Table, name: Card | None, aligner: Aligner) -> Way | None:
    """The likeliest way for a card to have come to the end of the waste, where no look showed it.

    None asks for an unknown one.
    """
    costs = aligner.costs
    if table.game.stock is not Stock.TO_WASTE:
        return None
    nearest = (one for one in _turnings(table, costs) if one.cut and one.turns and name)
    if not (turning := _reaching(table, name, costs) or next(nearest, None)):
        return None
    way = _turned(table, turning._replace(cost=turning.cost + costs.unseen_turn))
    if name in after(way, table).waste[-1:]:
        return way
    step = name and _showing(after(way, table), [name], aligner, 0)
    return (*way, step) if step else None


def endings(aligner: Aligner, table: Table, fit: Alignment) -> Iterator[tuple[Way, Alignment]]:
    """The ways for the stock and waste to look as they do. The first is to leave them be.

    Each comes with the fit of the whole table, of which `fit` is that of the other piles.
    """
    seen, hidden = aligner.seen, aligner.look.hidden
    fan = seen.waste[-FAN if seen.is_fanned else -1 :]
    yield (), (unturned := _fit(aligner, table, fan, fit))
    if table.game.stock is not Stock.TO_WASTE:
        return
    ways: list[Way] = [()]
    if fan and [read.card for read in fan] != list(table.waste[-len(fan) :]):
        ways += _wastes(table, fan, aligner)
    elif not fan and len(unturned.missing) > len(fit.missing):
        # Whatever hides other cards may hide the waste too, so that is no sign of unseen turns.
        emptying = (one for one in _turnings(table, aligner.costs) if not one.cut)
        ways += (_turned(table, one) for one in emptying if not (fit.missing and table.stock))
    for way in ways:
        end = after(way, table)
        if way:
            yield way, _fit(aligner, end, fan, fit)
        if step := _opening(end, aligner):
            yield (*way, step), _fit(aligner, step.table, fan, fit)
        if STOCK not in hidden and (step := _recut(end, seen.stock_in_view, aligner.costs)):
            yield (*way, step), _fit(aligner, step.table, fan, fit)


def _opening(table: Table, aligner: Aligner) -> Step | None:
    """Names the card that an open stock shows, which is its second while the first is in hand."""
    read, cards = aligner.seen.opened, table.stock[: 1 + aligner.look.is_handled]
    if not read or None not in cards or read.card in cards:
        return None
    freed, slot = freeing(table, read.card, aligner), len(table.waste) + cards.index(None)
    return freed and replace(freed, table=with_card(freed.table, ("talon", 0, slot), read.card))


def _wastes(table: Table, fan: Sequence[ObservedCard], aligner: Aligner) -> Iterator[Way]:
    memory, turnings = aligner.memory, [one for one in _turnings(table, aligner.costs) if one.cut]
    drawn = next((one for one in turnings if one.turns), None)
    beside = [read.card for read in fan[:-1]]
    arrived = sum(read.card not in table.waste for read in fan)
    fanned = next((one for one in turnings if one.cut == len(table.waste) + arrived), None)
    # Any card of the fan may have been misread when it was turned.
    for n, read in zip(reversed(range(len(table.waste))), reversed(fan), strict=False):
        for name in memory.names(read):
            if name != table.waste[n] and (step := renaming(table, ("talon", 0, n), name, aligner)):
                yield (step,)
    for name in memory.names(fan[-1]):
        is_new = name not in table.waste + table.stock
        if aligner.look.is_handled and table.waste[1:]:  # the last card may be in the hand
            if name == table.waste[-2]:
                continue
            if is_new and (step := _under_lifted(table, name, aligner)):
                yield (step,)
        nearest = _reaching(table, name, aligner.costs)
        for turning in dict.fromkeys(filter(None, [nearest, *turnings[:1], drawn, fanned])):
            # Only a turn brings a new card onto one that lay uncovered.
            top = table.waste[-1] if table.stock and not turning.turns else None
            if top and is_new and memory.of(top).looks:
                continue
            way = _turned(table, turning)
            old = 0 if Turn.RECYCLE in turning.turns else len(table.waste)
            for names in dict.fromkeys([(name,), (*beside, name)]):
                if step := _showing(after(way, table), names, aligner, old):
                    # Without a turn, a fan may name unknown cards, but moves no known one.
                    is_named = None in table.waste[-len(names) :]
                    is_other = name not in table.waste[-1:] and WASTE not in aligner.look.hidden
                    if way or len(names) == 1 or is_named or is_other:
                        yield *way, step
        if drawn and WASTE not in aligner.look.hidden:  # a hand can leave any card of it showing
            yield from _in_reverse(table, drawn, name)


def _under_lifted(table: Table, name: Card, aligner: Aligner) -> Step | None:
    """An unknown card shows because the one on it has been picked up, to be played."""
    under, lifted = table.waste[-2:]
    if under or not lifted or not any(str(lifted) in str(move) for move in legal_moves(table)):
        return None
    freed = freeing(table, name, aligner)
    slot = "talon", 0, len(table.waste) - 2
    return freed and replace(freed, table=with_card(freed.table, slot, name))


def _in_reverse(table: Table, drawn: Turning, name: Card) -> Iterator[Way]:
    """Packets that are taken off the stock without being flipped show their first card."""
    way, size = _turned(table, Turning(0, drawn.turns[:-1], 0)), table.rules.draw
    table = after(way, table)
    if size > 1 and not table.waste and table.stock[0] == name:
        packets = (table.stock[n : n + size][::-1] for n in range(0, len(table.stock), size))
        table = with_talon(table, [*chain(*packets)], 0, ASSUMED_PACKETS)
        step = Step(table, UNFLIPPED, remark=Problem(Trouble.REVERSED_THREES))
        yield *way, step, *_turned(table, Turning(drawn.cost, (Turn.DRAW,), size))


def _recut(table: Table, stock_in_view: bool, costs: Costs) -> Step | None:
    """Unknown cards lie in the waste if the stock ran out early, and in a stock that did not."""
    waste = list(table.waste)
    if table.stock and waste and not stock_in_view and not any(table.stock):
        cards = [*waste[: -table.rules.draw], *table.stock, *waste[-table.rules.draw :]]
        is_guess = not {ASSUMED_STOCK, ASSUMED_ORDER}.isdisjoint(table.assumed)
        cost = costs.further_turn * len(table.stock)
        cost += 0 if is_guess else costs.unseen_turn - costs.further_turn
        return Step(with_talon(table, cards, len(cards), ASSUMED_ORDER), cost)
    if not table.stock and stock_in_view and None in waste[:-1] and ASSUMED_ORDER in table.assumed:
        end = start = last_unknown(waste[:-1]) + 1
        while start and not waste[start - 1]:
            start -= 1
        cards = waste[:start] + waste[end:]
        return Step(with_talon(table, cards + waste[start:end], len(cards)), TUNED.wrong_guess)
    return None


def _fit(aligner: Aligner, table: Table, fan: Sequence[ObservedCard], rest: Alignment) -> Alignment:
    look = aligner.look
    if table.game.stock is Stock.NONE:
        return rest
    cut = len(table.waste)
    pile = [Held(("talon", 0, n), card, n < cut - 1) for n, card in enumerate(table.waste)]
    if fan:
        # A hand may have lifted the last card, or may hide the last few.
        depths = FAN if WASTE in look.hidden else 1 + look.is_handled
        fits = (_fan_fit(aligner, pile, fan, depth) for depth in range(max(min(depths, cut), 1)))
        waste = min(fits, key=aligner.misfit)
    elif pile and aligner.memory.shows[WASTE] > 1 - HABITUAL:
        pair = aligner.pair(WASTE, pile[-1], None)
        # In a still that shows the stock and all else, a waste that does not show is none.
        is_empty = aligner.is_still and look.seen.stock_in_view and not rest.missing
        waste = Alignment.of([pair._replace(is_contradicted=pair.is_missing and is_empty)])
    else:
        waste = Alignment()
    return Alignment.joined([rest, waste, _open_fit(aligner, table), _stock_fit(aligner, table)])


def _stock_fit(aligner: Aligner, table: Table) -> Alignment:
    """Of its being there or not. A camera that errs about that goes on erring."""
    look, memory = aligner.look, aligner.memory
    if STOCK in look.hidden or look.seen.stock_in_view == bool(table.stock):
        return Alignment()
    cost = TUNED.stock_unseen * memory.shows[STOCK] if table.stock else TUNED.stock_imagined
    cost *= REPEATED ** memory.repeats[STOCK, None]
    return Alignment(cost=cost, faults=(Pair(STOCK, None, None, cost),))


def _open_fit(aligner: Aligner, table: Table) -> Alignment:
    """Of an open stock. Its card may be in the hand, and the next one show."""
    if not (aligner.seen.opened or table.open_card):
        return Alignment()
    pile = [Held(("talon", 0, n), card) for n, card in enumerate(table.stock[:2], len(table.waste))]
    if not (read := aligner.seen.opened):
        should_show = any(table.open_card) and aligner.memory.shows[STOCK] > HABITUAL
        return Alignment.of([aligner.pair(STOCK, pile[0], None)] if should_show else [])
    fits = [Alignment.of(aligner.align(STOCK, pile[:1], [read]))]
    if aligner.look.is_handled and pile[1:] and pile[0].card:
        lifted = Pair(STOCK, pile[0], None, BURIED_UNSEEN, is_missing=True)
        fits.append(Alignment.of([lifted, aligner.pair(STOCK, pile[1], read)]))
    return min(fits, key=aligner.misfit)


def _fan_fit(
    aligner: Aligner, pile: list[Held], fan: Sequence[ObservedCard], depth: int
) -> Alignment:
    """With the last `depth` cards of the waste out of sight."""
    pairs = [Pair(WASTE, pile[-1], None, BURIED_UNSEEN, is_missing=True)] if depth else []
    pile, cost = pile[: len(pile) - depth], TUNED.wrong_pile * max(depth - 1, 0)
    pairs += aligner.align(WASTE, [one._replace(is_buried=False) for one in pile[-1:]], fan[-1:])
    for n, read in enumerate(fan[-2::-1], 2):
        pair = aligner.pair(WASTE, pile[-n] if n <= len(pile) else None, read)
        # Little of these shows, so they count for less.
        if pair.is_match:
            pairs.append(pair._replace(cost=min(pair.cost, TUNED.wrong_pile)))
        else:
            cost += TUNED.wrong_pile
    return Alignment.of(pairs, cost)


def has_waste_changed(table: Table, aligner: Aligner) -> bool:
    if shown := aligner.seen.waste:
        return shown[-1].card not in table.waste[-1:]
    return bool(table.waste) and WASTE not in aligner.look.hidden
