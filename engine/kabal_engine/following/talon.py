"""Follows the stock and waste. Turning keeps their order, so it only moves the cut between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any

from kabal_engine.cards import Card, Pile
from kabal_engine.following.evidence import SUIT_HIDDEN, UNEXPLAINED
from kabal_engine.following.matching import OTHER_RULE, Fit, Matcher, Step, Way
from kabal_engine.moves import Turn
from kabal_engine.observing import ASSUMED_IN_HAND, ASSUMED_ORDER, ASSUMED_PACKETS, ASSUMED_STOCK
from kabal_engine.problems import Problem, Trouble

DRAW = 0.5
UNSEEN_TURN, UNSEEN_KNOWN_TURN, MOST_FOR_UNSEEN_TURNS = 0.5, 1.0, 2.5
RECYCLE, COUNTED_RECYCLE = 1.2, 2.5
# That an unknown card lies here and not where it was thought to, and the same for a known one.
SLIPPED_IN, OUT_OF_ORDER = 0.9, 6.0
OUT_OF_GUESSED_ORDER = 2.9
WITHOUT_A_TURN = 0.8
REVERSED = 4.0
FAN, WRONG_IN_FAN = 3, 2.0
# It may be under an arm or in a hand. If nothing else is hidden, it was more likely turned over.
WASTE_UNSEEN, WASTE_GONE, WASTE_LASTINGLY_GONE = 1.6, 2.3, 6.0
USUALLY = 0.6
# A hand is over the stock more often than over anything else.
STOCK_UNSEEN, STOCK_IN_HAND, STOCK_IMAGINED = 1.3, 0.3, 3.0
MISSED_CARD, STOCK_WAS_HIDDEN = 0.6, 1.5

Ending = tuple[Way, Fit]


@dataclass(frozen=True)
class _Turning:
    cost: float
    turns: tuple[Turn, ...]
    cut: int  # how many cards the waste then holds


def packet(table: Any) -> int:
    return int(getattr(table.rules, "draw", 1))


def with_talon(table: Any, cards: Sequence[Card | None], cut: int, *assumed: str) -> Any:
    more = tuple(name for name in assumed if name not in table.assumed)
    waste, stock = tuple(cards[:cut]), tuple(cards[cut:])
    return replace(table, waste=waste, stock=stock, assumed=table.assumed + more)


def last_unknown(cards: Sequence[Card | None]) -> int:
    return len(cards) - 1 - cards[::-1].index(None)


def less_one_unknown(table: Any) -> Any:
    cards = table.waste + table.stock
    last = last_unknown(cards)
    cut = len(table.waste) - (last < len(table.waste))
    return with_talon(table, cards[:last] + cards[last + 1 :], cut)


def _turnings(table: Any) -> Iterator[_Turning]:
    """From no turn at all to the end of the next pass."""
    cards, cut, passes = table.waste + table.stock, len(table.waste), table.rules.passes
    turns: tuple[Turn, ...] = ()
    fixed = skipped = 0.0
    while True:
        yield _Turning(fixed + min(skipped, MOST_FOR_UNSEEN_TURNS), turns, cut)
        if cut < len(cards):
            if turns[-1:] == (Turn.DRAW,):
                skipped += UNSEEN_KNOWN_TURN if cards[cut - 1] else UNSEEN_TURN
            else:
                fixed += DRAW
            turns, cut = (*turns, Turn.DRAW), min(cut + packet(table), len(cards))
        elif cards and Turn.RECYCLE not in turns:
            fixed += RECYCLE if passes is None else COUNTED_RECYCLE
            turns, cut = (*turns, Turn.RECYCLE), 0
        else:
            return


def can_show_news(table: Any) -> bool:
    """Whether turning alone can uncover a card that is not known."""
    cards = table.waste + table.stock
    return any(turning.cut and not cards[turning.cut - 1] for turning in _turnings(table))


def _turned(matcher: Matcher, table: Any, turning: _Turning) -> Way:
    trouble = None
    for turn in turning.turns:
        if None in table.waste[-1:]:  # so that card went by unseen, here or somewhere else
            table = with_talon(table, table.waste + table.stock, len(table.waste), ASSUMED_ORDER)
        allowed = matcher.allowing(table, turn)
        assert allowed  # the gentlest rules allow any turn
        table, trouble = allowed.table, trouble or allowed.trouble
        if turn is Turn.DRAW:
            table = with_talon(table, table.waste + table.stock, len(table.waste) + packet(table))
        else:
            # Wherever the cut was thought to be, it is now known.
            assumed = tuple(a for a in table.assumed if a not in (ASSUMED_STOCK, ASSUMED_IN_HAND))
            table = replace(
                table,
                stock=table.waste,
                waste=(),
                pass_number=table.pass_number + 1,
                assumed=assumed,
            )
    cost = turning.cost + OTHER_RULE * bool(trouble)
    return (Step(table, cost, tuple(map(str, turning.turns)), trouble),) * bool(turning.turns)


def _after(way: Way, table: Any) -> Any:
    return way[-1].table if way else table


def _placed(matcher: Matcher, table: Any, card: Card, slot: int) -> Step | None:
    """`table` with `card` in that place of its talon, even if others must make room."""
    cards, cut = list(table.waste + table.stock), len(table.waste)
    if cards[slot] == card:
        return Step(table, 0)
    if card in cards:
        # In a fan that was read with a gap, it is only the unknown neighbour that was misplaced.
        source = cards.index(card)
        between = cards[min(source, slot) : max(source, slot) + 1]
        # Where cards went by unseen, the others may be a few places out.
        slack = (cards.count(None) + 2 * packet(table)) * (ASSUMED_ORDER in table.assumed)
        reordering = OUT_OF_GUESSED_ORDER if abs(source - slot) <= slack else OUT_OF_ORDER
        cost = reordering if len(set(between) - {None}) > 1 else 2 * SLIPPED_IN
    elif (freed := matcher.freed(table, card)) and None in cards:
        table, cost = freed.table, freed.cost
        unknown = [n for n, other in enumerate(cards) if not other]
        source = slot if slot in unknown else unknown[-1]
        cards[source] = card
        cost += SLIPPED_IN * (source != slot)
    else:
        return None
    cards.insert(slot, cards.pop(source))
    is_guess = source != slot and None in cards
    return Step(with_talon(table, cards, cut, *[ASSUMED_ORDER] * is_guess), cost)


def to_uncover(matcher: Matcher, table: Any, card: Card | None) -> Way | None:
    """The likeliest way to bring `card` to the top of the waste. None asks for an unknown card."""
    cards = table.waste + table.stock
    wanted = card if card in cards else None
    turnings = [turning for turning in _turnings(table) if turning.cut]
    reaching = next((one for one in turnings if cards[one.cut - 1] == wanted), None)
    if not turnings or not (card or reaching):
        return None
    way = _turned(matcher, table, reaching or turnings[0])
    if card is None or (reaching and wanted):
        return way
    table = _after(way, table)
    step = _placed(matcher, table, card, len(table.waste) - 1)
    return (*way, step) if step else None


def endings(matcher: Matcher, table: Any, most: float, *, is_obstructed: bool) -> Iterator[Ending]:
    """The ways, none plainly dearer than `most`, for the stock and waste to look as they do."""
    for way, fit in _wastes(matcher, table, most, is_obstructed):
        end = _after(way, table)
        yield way, fit + Fit(_stock_cost(matcher, end))
        if end.stock and end.waste and not any(end.stock) and _stock_cost(matcher, end) > 1:
            # The stock ran out early, so some of its cards went by unseen.
            cards = end.waste[:-1] + end.stock + end.waste[-1:]
            missed = with_talon(end, cards, len(cards), ASSUMED_ORDER)
            yield (*way, Step(missed, MISSED_CARD * len(end.stock))), fit
        elif matcher.look.seen.stock_in_view and (refilled := _refilled(end)):
            yield (*way, Step(refilled, STOCK_WAS_HIDDEN)), fit


def _refilled(table: Any) -> Any:
    """`table` as it is if the stock was only hidden when it seemed to have run out, or None."""
    if table.stock or ASSUMED_ORDER not in table.assumed or None not in table.waste:
        return None
    end = start = last_unknown(table.waste) + 1
    while start and not table.waste[start - 1]:
        start -= 1
    size = packet(table)
    count = (end - start) // size * size
    cards = table.waste[: end - count] + table.waste[end:]
    is_recent = count and 0 < len(table.waste) - end <= size
    return with_talon(table, cards + (None,) * count, len(cards)) if is_recent else None


def _stock_cost(matcher: Matcher, table: Any) -> float:
    if matcher.look.seen.stock_in_view:
        return 0 if table.stock else STOCK_IMAGINED
    return (STOCK_UNSEEN if matcher.memory.stock_shows else STOCK_IN_HAND) * bool(table.stock)


def _wastes(matcher: Matcher, table: Any, most: float, is_obstructed: bool) -> Iterator[Ending]:
    look, cards = matcher.look, table.waste + table.stock
    fan = [card for card in look.seen.waste[-FAN if look.seen.is_fanned else -1 :] if card]
    turnings = [turning for turning in _turnings(table) if turning.cost < most]
    if not fan:
        if is_obstructed or not table.waste or matcher.memory.waste_shows < USUALLY:
            yield (), Fit(WASTE_UNSEEN * bool(table.waste))
        else:
            cost = WASTE_LASTINGLY_GONE if matcher.has_lasted else WASTE_GONE
            yield (), Fit(cost, missing=tuple(filter(None, table.waste))[-1:])
        yield from ((_turned(matcher, table, t), Fit()) for t in turnings if t.turns and not t.cut)
        return
    read = fan[-1]
    yield (), _waste_fit(matcher, table.waste, fan)
    yield from (
        (way, _waste_fit(matcher, way[-1].table.waste, fan))
        for way in matcher.renamings(table, [(read, card) for card in table.waste[-1:]])
    )
    first_draw = next((one for one in turnings if one.turns and one.cut), None)
    for name in look.names(read):
        wanted = name if name in cards else None
        fitting = [one for one in turnings if one.cut and cards[one.cut - 1] == wanted]
        nearest = [one for one in (*turnings[:1], first_draw) if one and one.cut]
        for turning in dict.fromkeys(chain(fitting[:4], nearest)):
            way = _turned(matcher, table, turning)
            if turning not in fitting and not turning.turns:
                if table.stock and table.waste[-1] == matcher.memory.uncovered:
                    continue  # only a turn can have covered that card
                way = (Step(table, WITHOUT_A_TURN),)
            if shown := _showing(matcher, _after(way, table), [*fan[:-1], name]):
                yield way + shown, _waste_fit(matcher, shown[-1].table.waste, fan)
        missed = _missed_packet(matcher, table) if len(fan) == FAN and not wanted else ()
        if missed and (shown := _showing(matcher, missed[-1].table, [*fan[:-1], name])):
            yield missed + shown, _waste_fit(matcher, shown[-1].table.waste, fan)
        if first_draw and (reverse := _in_reverse(matcher, table, first_draw, name)):
            yield reverse, _waste_fit(matcher, reverse[-1].table.waste, fan)


def _showing(matcher: Matcher, table: Any, fan: list[Card]) -> Way:
    """Names the uncovered waste card, and any unknown ones that show beside it."""
    cut = len(table.waste)
    step = _placed(matcher, table, fan[-1], cut - 1)
    if not step:
        return ()
    # A shorter fan may have a card unread in it, so it only names what is unknown.
    may_reorder = table.waste[-1] not in (None, fan[-1]) or len(fan) == FAN
    for above, card in pairwise(fan[::-1]):
        cards, named = list(step.table.waste + step.table.stock), matcher.named(step.table)
        slot, is_new = cards.index(above) - 1, card not in named and None in cards
        if slot >= 0 and cards[slot] == card:
            continue
        if is_new and slot >= 0 and card.looks_like(cards[slot]):
            break
        if is_new and slot >= 0 and not cards[slot]:
            cards[slot], cost = card, WRONG_IN_FAN / 2
        elif may_reorder and (is_new or card in cards) and card not in fan[fan.index(above) :]:
            del cards[last_unknown(cards) if is_new else cards.index(card)]
            cards.insert(cards.index(above), card)
            cost = WRONG_IN_FAN * 0.8
        else:
            break
        step = Step(with_talon(step.table, cards, cards.index(fan[-1]) + 1), step.cost + cost)
    return (step,)


def _missed_packet(matcher: Matcher, table: Any) -> Way:
    """Three cards that went by unseen on an earlier pass belong here, and are turned now."""
    stock = list(table.stock)
    if packet(table) != FAN or not any(stock[:1]) or stock.count(None) < FAN:
        return ()
    for _ in range(FAN):
        stock.insert(0, stock.pop(last_unknown(stock)))
    table = with_talon(table, [*table.waste, *stock], len(table.waste), ASSUMED_ORDER)
    return Step(table, SLIPPED_IN / 2), *_turned(matcher, table, _Turning(DRAW, (Turn.DRAW,), FAN))


def _in_reverse(matcher: Matcher, table: Any, turning: _Turning, card: Card) -> Way:
    """Threes that are taken off the stock without being flipped show their first card."""
    way, size = _turned(matcher, table, replace(turning, turns=turning.turns[:-1])), packet(table)
    table = _after(way, table)
    if size == 1 or table.stock[:1] != (card,) or len(table.stock) < 2:
        return ()
    packets = [table.stock[n : n + size][::-1] for n in range(0, len(table.stock), size)]
    cards = [*table.waste, *chain(*packets)]
    table = with_talon(table, cards, len(table.waste), ASSUMED_PACKETS)
    step = Step(table, REVERSED - 2 * bool(way), remark=Problem(Trouble.REVERSED_THREES))
    return (*way, step, *_turned(matcher, table, _Turning(DRAW, (Turn.DRAW,), size)))


def _waste_fit(matcher: Matcher, waste: Pile, fan: list[Card]) -> Fit:
    look, read, card = matcher.look, fan[-1], waste[-1] if waste else None
    cost = min(look.as_card(read, card), look.as_nothing(read) + WASTE_UNSEEN) if card else None
    if card is None or cost is None:
        return Fit(look.as_nothing(read), odd=(read,) * (look.as_nothing(read) > UNEXPLAINED))
    beside = [(read, card) for read, card in zip(fan[-2::-1], waste[-2::-1], strict=False)]
    wrong = [
        min(look.as_card(read, card), SUIT_HIDDEN if read.looks_like(card) else WRONG_IN_FAN)
        for read, card in beside
        if card
    ]
    unnamed = WRONG_IN_FAN * (len(fan) - 1 - len(wrong))
    pairs = ((read, card), *(pair for pair in beside if pair[1] in look.names(pair[0])))
    return Fit(cost + sum(wrong) + unnamed, pairs=pairs, odd=(read,) * (cost > UNEXPLAINED))


def in_hindsight(table: Any, later: Any) -> Any:
    """`table` with the stock and waste that `later`, one step on, shows that it had."""
    cards, known, cut = table.waste + table.stock, later.waste + later.stock, len(table.waste)
    if len(known) == len(cards) - 1 and cut:
        return replace(table, waste=later.waste + table.waste[-1:], stock=later.stock)
    if len(known) != len(cards):
        return table
    if cut and table.waste[-1] and table.waste[-1] in known:
        cut = known.index(table.waste[-1]) + 1
    return with_talon(table, known, cut)
