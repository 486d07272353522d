"""Whether a table could have come about by the rules. One that could is called a position."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from kabal_engine.rules.cards import ACE, KING, SUITS, Card
from kabal_engine.rules.description import Game, Goal, Stock
from kabal_engine.rules.pairs import ways_to_have_gone
from kabal_engine.rules.problems import BrokenRules, Problem, Trouble
from kabal_engine.rules.rows import covers, is_free
from kabal_engine.rules.table import Table


def checked(table: Table) -> Table:
    if problems := broken_rules(table):
        raise BrokenRules(problems)
    return table


def broken_rules(table: Table) -> list[Problem]:
    """Faults that may only follow from one that is listed are left out."""
    doubles = _extra_copies(named_cards(table), pack_of(table), table.game)
    problems = [*doubles, *_on_foundations(table), *_misplaced(table)]
    return problems or list(_unfillable_runs(table)) or list(_miscounted(table))


def named_cards(table: Table) -> Counter[Card]:
    return Counter(filter(None, (*table.in_play, *table.foundations, *table.removed)))


def pack_of(table: Table) -> Counter[Card]:
    """The one that holds most of the table's cards. Of equals, it is the ordinary decks."""
    packs = [Counter(pack) for pack in (table.game.pack, *table.rules.other_packs)]
    if len(packs) == 1:
        return packs[0]
    named = named_cards(table)
    return min(packs, key=lambda pack: (named - pack).total())


def with_rules_of_its_pack(table: Table, stated: Container[str]) -> Table:
    """A board of eight sets of spades states no rules, but can only be one-suit Spider."""
    unstated = [rule for rule in table.rules.declared() if rule.name not in stated]
    if not (unstated and _surplus(table)):
        return table
    tables = [
        replace(table, rules=table.rules.changed(**{rule.name: choice}))
        for rule in unstated
        for choice in reversed(rule.choices)
        if table.rules.changed(**{rule.name: choice}).other_packs
    ]
    return min([table, *tables], key=_surplus)


def _surplus(table: Table) -> int:
    return (named_cards(table) - pack_of(table)).total()


def unaccounted(table: Table) -> list[Card]:
    """The cards that the table neither names nor holds under a foundation's highest card."""
    left, (buried, _) = pack_of(table) - named_cards(table), _under_foundations(table)
    return list((left - Counter(buried)).elements())


def _under_foundations(table: Table) -> tuple[list[Card], list[tuple[Card, Card]]]:
    """The cards that lie buried there, and those that should but are in play, with the highest.

    Where a finished run may be of mixed suits, which card of its rank and kind lies there makes no
    difference to the game.
    """
    spare, buried, missing = pack_of(table) - named_cards(table), [], []
    kind = table.rules.moves_together.kind
    for highest in table.foundations:
        suits = [suit for suit in SUITS if kind(Card(highest.rank, suit)) == kind(highest)]
        for rank in range(1, highest.rank):
            alike = [Card(rank, suit) for suit in suits]
            if card := next((c for c in alike if spare[c]), None):
                spare[card] -= 1
                buried.append(card)
            elif lying := [c for c in (Card(rank, highest.suit), *alike) if c in table.in_play]:
                missing.append((lying[0], highest))
    return buried, missing


def _extra_copies(named: Counter[Card], pack: Counter[Card], game: Game) -> Iterator[Problem]:
    kind = Trouble.DOUBLED_CARD if game.decks == 1 else Trouble.THIRD_COPY
    return (Problem(kind, (card,)) for card, count in named.items() if count > pack[card])


def _on_foundations(table: Table) -> Iterator[Problem]:
    if table.game.goal is Goal.FINISH_RUNS:
        unfinished = (card for card in table.foundations if card.rank != KING)
        yield from (Problem(Trouble.UNFINISHED_RUN, (card,)) for card in unfinished)
    else:
        twins = (two for two in combinations(table.foundations, 2) if two[0].suit == two[1].suit)
        yield from (Problem(Trouble.TWIN_FOUNDATIONS, two) for two in twins)
    for cards in dict.fromkeys(_under_foundations(table)[1]):
        yield Problem(Trouble.UNDER_FOUNDATION, cards)


def _misplaced(table: Table) -> Iterator[Problem]:
    game = table.game
    if len(table.cells) > table.rules.cells:
        yield Problem(Trouble.CELLS_OVERFULL, table.cells, count=table.rules.cells)
    for number, column in enumerate(table.columns, 1):
        if column.down and not game.hides:
            yield Problem(Trouble.FACE_DOWN, column=number)
        known = [(place, card) for place, card in enumerate(column.up) if card]
        for (above, parent), (below, card) in pairwise(known):
            if game.shows_only_runs and not game.builds.fit(card, parent, below - above):
                yield Problem(Trouble.BROKEN_RUN, (card, parent), number)
    for r, row in enumerate(table.rows):
        gaps = [(r, n) for n in range(len(row)) if not table.holds((r, n))]
        lying = [card for gap in gaps for card in covers(table, gap)]
        if lying:
            yield Problem(Trouble.GAP_UNDER, tuple(dict.fromkeys(lying)))
        elif not all(is_free(table, gap) for gap in gaps):
            yield Problem(Trouble.GAP_IN_ROW, count=r + 1)
    if table.game.goal is Goal.OUTRANK:
        aces = [Card(ACE, suit) for suit in SUITS if Card(ACE, suit) not in table.in_play]
        if len(aces) > table.unknown_count or not set(aces).isdisjoint(table.removed):
            yield Problem(Trouble.ACE_GONE)


def _unfillable_runs(table: Table) -> Iterator[Problem]:
    """A named card fixes the rank and colour of each unknown one in its run."""
    runs = [(n, c.up) for n, c in enumerate(table.columns, 1) if None in c.up and len(c.up) > 1]
    if not (runs and table.game.shows_only_runs):
        return
    left, fit = unaccounted(table), table.game.builds.fit
    for number, run in runs:
        at, named = next(((n, card) for n, card in enumerate(run) if card), (0, None))
        for place in (n for n, card in enumerate(run) if not card):
            if not (fitting := [c for c in left if named and fit(c, named, place - at)]):
                yield Problem(Trouble.UNFILLABLE_RUN, column=number)
                break
            left.remove(fitting[0])


def _miscounted(table: Table) -> Iterator[Problem]:
    game = table.game
    count = len(table.in_play) + len(table.removed) + sum(c.rank for c in table.foundations)
    if count == len(game.pack) or (count < len(game.pack) and "removed" in game.piles):
        if game.goal is Goal.PAIR_OFF and not ways_to_have_gone(table):
            yield Problem(Trouble.UNPAIRED, _surely_missing(table))
        if game.stock is Stock.TO_COLUMNS and len(table.stock) % len(game.columns):
            yield Problem(Trouble.UNEVEN_STOCK, count=len(table.stock))
    else:
        yield Problem(
            Trouble.CARD_COUNT, _surely_missing(table), count=count, needed=len(game.pack)
        )


def wrong_pack(cards: list[Card], game: Game) -> list[Problem]:
    """For a list of too few or too many cards."""
    missing = tuple(Counter(game.pack) - Counter(cards))
    count = Problem(Trouble.CARD_COUNT, missing, count=len(cards), needed=len(game.pack))
    return [count, *_extra_copies(Counter(cards), Counter(game.pack), game)]


def _surely_missing(table: Table) -> tuple[Card, ...]:
    return () if table.unknown_count else tuple(unaccounted(table))
