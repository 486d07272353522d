"""Whether a table is another game than the one that is followed, and how that game starts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from kabal_engine.following.costs import NEW_DEAL, OTHER_GAME_UNDER_WAY, Costs
from kabal_engine.following.hypotheses import Hypothesis
from kabal_engine.following.slots import slots
from kabal_engine.observation.completion import complete
from kabal_engine.observation.observations import (
    ASSUMED_IN_HAND,
    ASSUMED_PASS,
    ASSUMED_STOCK,
    Observation,
    ObservedCard,
    Told,
)
from kabal_engine.records.decks import layings
from kabal_engine.records.record import FEWEST_MOVES, Record
from kabal_engine.records.tables import face_up, is_fresh
from kabal_engine.rules.cards import Card
from kabal_engine.rules.description import Rules
from kabal_engine.rules.play import is_won
from kabal_engine.rules.problems import Trouble
from kabal_engine.rules.rows import face_up_places
from kabal_engine.rules.table import Table

SAME_GAME = 0.5  # the share of the cards in view that must lie as expected
FEWEST_CARDS = 7  # of a game that is joined after a won one
FAINT, LIKELY = 0.9, 0.5  # chances of being a card at all


def first_table(seen: Observation, rules: Rules) -> Table:
    # Nothing could take back what a game began with. If it is real, it shows again.
    waste = seen.waste if all(read.real > FAINT for read in seen.waste[-1:]) else ()
    columns = tuple(replace(one, up=_without_faint(one.up)) for one in seen.columns)
    table = complete(replace(seen, columns=columns, waste=waste, removed=()), rules, Told())
    if not is_fresh(table):
        return complete(seen, rules, Told())
    certain = (
        ASSUMED_IN_HAND,
        ASSUMED_PASS,
        None if waste[table.game.dealt_waste :] else ASSUMED_STOCK,
    )
    return replace(table, assumed=tuple(one for one in table.assumed if one not in certain))


def _without_faint(run: tuple[ObservedCard | None, ...]) -> tuple[ObservedCard | None, ...]:
    return (*(read for read in run[:-1] if not read or read.real > LIKELY), *run[-1:])


def is_other_game(record: Record, table: Table, found: Hypothesis | None, costs: Costs) -> bool:
    """Whether `table` is likelier on its own than as `found`, which makes it part of `record`."""
    # Only the end of a squared run shows, and a side pile can pass for a column of another game.
    old, count = record.table, len(face_up(table))
    alone = (*(one.uncovered for one in old.columns), *old.foundations, *old.cells, *old.waste[-1:])
    links, known = _links(table), _links(old) | {(card, None) for card in alone}
    is_laid_anew = len(links & known) < SAME_GAME * len(links)
    if is_won(old):  # the cards beside a finished game are no new one
        return is_laid_anew and (is_fresh(table) or count >= FEWEST_CARDS)
    # A hypothesis that leaves out most of the cards is cheap, but says nothing.
    found = found if found and found.fit.matches >= SAME_GAME * count else None
    if table.game != record.table.game:
        # The first looks may have mistaken the game, but not once it has been played by its rules.
        is_played = record.move_count >= FEWEST_MOVES
        return not (found and found.is_as_seen) and (is_laid_anew or not is_played)
    if is_fresh(table) and not (record.move_count or is_fresh(record.table)):
        return True  # it was joined before the deal was done
    prior = NEW_DEAL if is_fresh(table) else OTHER_GAME_UNDER_WAY
    if found and found.total < prior + costs.new_card * count:
        return False
    return is_laid_anew


def _links(table: Table) -> set[tuple[Card | None, object]]:
    """Each card with what it lies on or in."""
    runs = ((None, *filter(None, column.up)) for column in table.columns)
    links = {(card, parent) for run in runs for parent, card in pairwise(run)}
    return {*links, *face_up_places(table).items(), *((card, "up") for card in table.foundations)}


def dealt_from(deck: Sequence[Card], seen: Table) -> tuple[Table | None, Trouble]:
    """The deal of that deck that `seen` shows, though play may have begun, and the news of it."""
    shown = slots(seen).items()

    def in_place(laying: tuple[Table | None, Trouble]) -> int:
        return len(shown & slots(laying[0]).items()) if laying[0] else 0

    other = None, Trouble.OTHER_DECK
    best = max([other, *layings(deck, seen.rules)], key=in_place)
    return best if best[0] and in_place(best) > SAME_GAME * len(face_up(best[0])) else other
