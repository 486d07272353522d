"""From an observation to a whole table: the rules fix some of it, and the rest is assumed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from kabal_engine.errors import KabalError
from kabal_engine.observation.observations import (
    ASSUMED_DOWN,
    ASSUMED_FINISHED,
    ASSUMED_IN_HAND,
    ASSUMED_PASS,
    ASSUMED_STOCK,
    GUESSED,
    Observation,
    ObservedCard,
    Told,
)
from kabal_engine.rules.cards import KING, Card, Pile
from kabal_engine.rules.description import Game, Goal, Rules, Stock
from kabal_engine.rules.pairs import ways_to_have_gone
from kabal_engine.rules.table import Column, Table
from kabal_engine.rules.validity import unaccounted

# Costs, as minus the logarithm of a chance
ODD_CARDS = 4.0  # times the root of how many cards the pack has too many or too few
SQUARED, TURNED_UP = 3.0, 0.1  # piles that hide more than shows, and each card gone from one
STOCK_OUT_OF_VIEW, RUN_OUT_OF_VIEW = 2.0, 4.0


def complete(seen: Observation, rules: Rules, told: Told) -> Table:
    _check(told, seen.game)
    table = Table(
        rules,
        columns=tuple(Column((), _names(column.up)) for column in seen.columns),
        rows=tuple(map(_names, seen.rows)),
        cells=tuple(one.card for one in seen.cells),
        foundations=tuple(one.card for one in seen.foundations),
        waste=_waste(seen),
        pass_number=1 if told.pass_number is None else told.pass_number,
        is_one_look=True,
    )
    game = seen.game
    if game.goal is Goal.PLAY_OFF:
        return _with_played(_with_backs(table, seen), seen, told)
    if game.goal is Goal.OUTRANK:
        return _with_deals(table, seen, told)
    if game.stock is Stock.NONE and game.hides:
        return replace(_with_face_down(table, seen, told), stock=())
    if game.stock is Stock.NONE:
        left = unaccounted(table)
        return table.with_each(lambda card: card or left[0]) if len(left) == 1 else table
    if rules.open_stock:
        return _with_open_stock(seen, rules, told)
    table = (_with_removed if seen.rows else _with_face_down)(table, seen, told)
    return _divided(table, seen, told)


def _with_backs(table: Table, seen: Observation) -> Table:
    """A card lies under each one in the rows, whether or not it shows."""
    game, held = table.game, [*table.places.values(), *seen.backs]
    under = [one for one in game.places if any(game.lies_under(one, other) for other in held)]
    return table.with_places({at: None for at in (*seen.backs, *under) if not table.holds(at)})


def _with_stock(table: Table, seen: Observation, told: Told, most: int) -> Table:
    """It has the `most` that it can, unless the player says otherwise."""
    if told.stock is not None:
        return replace(table, stock=(None,) * told.stock)
    assumed = (ASSUMED_STOCK, *[ASSUMED_IN_HAND] * (not seen.stock_in_view))
    return replace(table, stock=(None,) * most, assumed=assumed if most else ())


def _with_played(table: Table, seen: Observation, told: Told) -> Table:
    """The cards that have left the table are in the waste."""
    unseen = len(unaccounted(table)) - table.unknown_count
    table = _with_stock(table, seen, told, max(min(seen.game.dealt_stock, unseen), 0))
    return replace(table, waste=(None,) * (unseen - len(table.stock)) + table.waste)


def _with_deals(table: Table, seen: Observation, told: Told) -> Table:
    """Where cards only leave the columns, the longest tells how often the stock was dealt."""
    gone = tuple(one.card for one in seen.removed if one.card not in table.in_play)
    table, game = replace(table, removed=gone), table.game
    longest = max(1, *(len(column.up) for column in table.columns))
    unseen = len(unaccounted(table)) - table.unknown_count
    most = min(game.dealt_stock - len(game.columns) * (longest - 1), unseen)
    return _with_stock(table, seen, told, max(most - most % len(game.columns), 0))


def _with_open_stock(seen: Observation, rules: Rules, told: Told) -> Table:
    table = replace(complete(seen, rules.changed(open_stock=False), told), rules=rules)
    if not (seen.opened and table.stock):
        return table
    return replace(table, stock=(seen.opened.card, *table.stock[1:]))


def _check(told: Told, game: Game) -> None:
    columns, most = len(game.columns), max(game.columns, default=0) - 1
    for column, count in told.down.items() if game.hides and game.columns else ():
        if column not in range(1, columns + 1) or count not in range(most + 1):
            raise KabalError(
                "Column {column} cannot have {count} face-down cards: "
                "the columns are 1 to {columns}, and each hides 0 to {most}.",
                **{"column": column, "count": count, "columns": columns, "most": most},
            )
    if told.stock is not None and told.stock not in range(game.dealt_stock + 1):
        sizes = {"most": game.dealt_stock, "count": told.stock}
        raise KabalError("The stock holds 0 to {most} cards, not {count}.", **sizes)


def _names(pile: Iterable[ObservedCard | None]) -> Pile:
    return tuple(one.card if one else None for one in pile)


def _waste(seen: Observation) -> Pile:
    """A buried card is not worth a question: an unclear one is unknown, and a double is dropped."""
    columns = (one for column in seen.columns for one in column.up)
    named = set(_names([*columns, *seen.foundations, *seen.waste[-1:]]))
    buried: list[Card | None] = []
    for one in reversed(seen.waste[:-1]):
        if one.card not in named:
            buried.insert(0, one.card if one.is_plain else None)
            named.add(one.card)
    return (*buried, *_names(seen.waste[-1:]))


def _divided(table: Table, seen: Observation, told: Told) -> Table:
    """`table` has all the unseen cards of the stock and waste in its stock."""
    unseen, in_view, shown = len(table.stock), seen.stock_in_view, len(table.waste)
    if told.stock is None:
        buried = min(-shown % table.rules.draw, max(unseen - in_view, 0))  # the fewest turns
    elif told.stock == unseen or (told.stock < unseen and shown):
        buried = unseen - told.stock
    else:
        raise KabalError(
            "The stock cannot hold {count}: the table leaves {unseen} cards unseen.",
            **{"count": told.stock, "unseen": unseen},
        )
    is_assumed = {
        ASSUMED_STOCK: told.stock is None and shown and unseen > in_view,
        ASSUMED_IN_HAND: told.stock is None and unseen > buried and not in_view,
        ASSUMED_PASS: told.pass_number is None and (table.rules.passes or 1) > 1,
    }
    assumed = dict.fromkeys([*table.assumed, *(name for name in is_assumed if is_assumed[name])])
    waste = (None,) * buried + table.waste
    return replace(table, stock=table.stock[buried:], waste=waste, assumed=tuple(assumed))


def _with_removed(table: Table, seen: Observation, told: Told) -> Table:
    """As few stock cards are taken to have gone as the gaps in the rows allow."""
    is_told = told.stock is not None and not seen.waste
    most = (told.stock or 0) if is_told else seen.game.dealt_stock - len(seen.waste)
    if not is_told and (seen.waste or any(None in row for row in table.rows)):
        table = replace(table, assumed=(ASSUMED_STOCK,))
    possible = (
        replace(table, stock=(None,) * unseen, removed=removed)
        for removed in (tuple(one.card for one in seen.removed), ())
        for unseen in range(most, (told.stock or 0) - 1, -1)
    )
    return next(filter(ways_to_have_gone, possible), replace(table, stock=(None,) * most))


def _with_face_down(table: Table, seen: Observation, told: Told) -> Table:
    """The counts that are likeliest, given that the rest of the pack must be somewhere."""
    game, limits = seen.game, _limits(seen, told)
    hidden = len(unaccounted(table)) - table.unknown_count
    if sum(map(max, limits)) + game.dealt_stock == hidden + len(table.waste):
        downs, runs, guessed = [max(limit) for limit in limits], 0, []  # none has been turned
    else:
        elsewhere = list(_elsewhere(seen, told))
        _, downs, runs, is_unsure = min(
            (cost + more + ODD_CARDS * odd**0.5, downs, runs, is_squared or odd > 0)
            for cost, downs, is_squared in _counts(seen, limits)
            for left in [hidden - sum(downs)]
            for allowed, more, runs in elsewhere
            for odd in [max(allowed[0] - left, left - allowed[-1], 0)]
        )
        # Where no column shows a fan, any of them may be squared up.
        is_unsure |= hidden > seen.stock_in_view and all(one.backs <= 1 for one in seen.columns)
        guessed = [
            f"{ASSUMED_DOWN}{n + 1}"
            for n, (one, limit) in enumerate(zip(seen.columns, limits, strict=True))
            if len(limit) > 1 and (is_unsure or not one.is_counted or downs[n] != one.backs)
        ]
    for _ in range(runs):
        table = replace(table, foundations=(*table.foundations, _finished_king(table)))
    return replace(
        table,
        columns=tuple(Column((None,) * n, c.up) for n, c in zip(downs, table.columns, strict=True)),
        stock=(None,) * (hidden - sum(downs) - KING * runs),
        assumed=(*guessed, ASSUMED_FINISHED) if runs else tuple(guessed),
    )


def _limits(seen: Observation, told: Told) -> list[range]:
    """How many face-down cards each column can have. Some players deal from the right."""
    usual = [size - 1 for size in seen.game.columns]

    def excess(dealt: list[int]) -> int:
        return sum(max(one.backs - most, 0) for one, most in zip(seen.columns, dealt, strict=True))

    dealt = usual[::-1] if excess(usual[::-1]) + 2 < excess(usual) else usual
    limits = []
    for number, (column, most) in enumerate(zip(seen.columns, dealt, strict=True), 1):
        least = 0 if column.up else min(column.backs, 1)
        # A column that shows only backs may hold all that it was dealt.
        most = most if column.up else (most + 1) * bool(column.backs)
        limits.append(range(told.down.get(number, least), told.down.get(number, most) + 1))
    return limits


def _counts(seen: Observation, limits: list[range]) -> Iterator[tuple[float, list[int], bool]]:
    """The cheapest counts for each total: as seen, and with the piles taken as squared up."""
    counted = [min(max(c.backs, n[0]), n[-1]) for c, n in zip(seen.columns, limits, strict=True)]
    ways = [(0.0, GUESSED, counted, [column.miscount for column in seen.columns])]
    if all(column.backs <= 1 for column in seen.columns):
        # Under each pile that shows a back, or under all if none does, lies what was dealt.
        dealt = [
            n[-1] if c or not any(counted) else c for c, n in zip(counted, limits, strict=True)
        ]
        ways.append(
            (SQUARED, TURNED_UP, dealt, [(TURNED_UP * (2 - n / KING), TURNED_UP) for n in dealt])
        )
    for first_cost, further, start, miscounts in ways:
        yield first_cost, start, first_cost > 0
        for side, step in enumerate((-1, 1)):
            changes = [
                (miscounts[n][side] + further * (abs(count - start[n]) - 1), n)
                for n, limit in enumerate(limits)
                for count in limit
                if (count - start[n]) * step > 0
            ]
            cost, downs = first_cost, start.copy()
            for more, n in sorted(changes):
                cost, downs[n] = cost + more, downs[n] + step
                yield cost, downs.copy(), first_cost > 0


def _elsewhere(seen: Observation, told: Told) -> Iterator[tuple[range, float, int]]:
    """How many unseen cards may lie outside the columns, its cost, and the runs among them."""
    game, least = seen.game, int(seen.stock_in_view) if told.stock is None else told.stock
    if game.stock is Stock.TO_WASTE:
        most = game.dealt_stock - len(seen.waste) if seen.waste or told.stock is None else least
        yield range(least, max(least, most) + 1), 0.0, 0
        return
    if game.stock is Stock.NONE:
        yield range(1), 0.0, 0
        return
    stocks = range(0, game.dealt_stock + 1, len(game.columns)) if told.stock is None else [least]
    for stock in (stock for stock in stocks if stock >= least):
        for runs in range(max(len(game.pack) // KING - len(seen.foundations), 1)):
            cost = STOCK_OUT_OF_VIEW if stock and not seen.stock_in_view else 0
            count = stock + KING * runs
            yield range(count, count + 1), cost + RUN_OUT_OF_VIEW * runs**0.5, runs


def _finished_king(table: Table) -> Card:
    """Of the suit that has most cards missing."""
    left = unaccounted(table)
    suits = Counter(card.suit for card in left)
    return max((Card(KING, suit) for suit in suits), key=lambda k: (k in left, suits[k.suit]))
