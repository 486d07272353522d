"""What the record is given, once a hypothesis has won."""

from collections.abc import Sequence
from dataclasses import replace

from kabal_engine.following.hypotheses import Hypothesis
from kabal_engine.following.steps import Step
from kabal_engine.observation.observations import ASSUMED_ORDER
from kabal_engine.records.record import Event, EventKind, Record
from kabal_engine.records.tables import under
from kabal_engine.rules.cards import Card
from kabal_engine.rules.moves import Turn
from kabal_engine.rules.problems import Problem, Trouble
from kabal_engine.rules.table import Table

OFFER_OTHER_DRAW, SWITCH_DRAW = 3, 5  # packets in a row of another size than the rules say


def events_of(one: Hypothesis) -> list[Event]:
    """A move by another house rule is entered under the old ones, until the play goes on."""
    events = [Event(EventKind.TAKE_BACK, one.start, undone=one.undone)] if one.undone else []
    way, table = one.way, one.start
    if one.standing_trouble:
        at = max(n for n, step in enumerate(way) if step.trouble)
        rules = (way[at - 1].table if at else table).rules
        way = (*way[:at], *(replace(step, table=under(step.table, rules)) for step in way[at:]))
    for step in way:
        if step.table != table:
            events.append(Event(step.kind, step.table, step.moves))
        table = step.table
    return events


def left_open(one: Hypothesis, written: Table) -> Hypothesis:
    """`one` as it goes on from the record that has its events."""
    if not (trouble := one.standing_trouble):
        return Hypothesis(written)
    table = replace(one.table, assumed=written.assumed)
    return Hypothesis(written, way=(Step(table, 0, EventKind.RULES, trouble=trouble),))


def news_of(one: Hypothesis, record: Record) -> list[Problem]:
    news = list(dict.fromkeys(one.remarks))
    undone = [
        move for event in record.line[len(record.line) - one.undone :] for move in event.moves
    ]
    return news if set(undone) <= set(one.moves) else [*news, Problem(Trouble.TAKEN_BACK)]


def misreads_of(one: Hypothesis) -> tuple[tuple[Card, Card], ...]:
    """Uncovered cards that were played legally by another name than they are read as."""
    played = " ".join(one.moves) if one.is_as_seen and not one.troubles else ""
    return tuple(
        (read.card, held.card)
        for _, held, read, *_ in one.fit.loose
        if read and held and held.card and not held.is_buried and str(held.card) in played
    )


def other_draw(line: Sequence[Event]) -> tuple[int, int]:
    """The size of the latest packets and how many have had it, if it is another draw's."""
    rules, sizes, size = line[-1].table.rules, list[int](), 0
    choices = next((rule.choices for rule in rules.declared() if rule.name == "draw"), ())
    for event, before in zip(line[::-1], line[-2::-1], strict=False):
        size += max(len(event.table.waste) - len(before.table.waste), 0)
        if Turn.DRAW in event.moves and event.table.stock:
            if size == rules.draw or size not in choices or sizes[-1:] not in ([], [size]):
                break
            sizes.append(size)
        size = 0 if event.moves else size
        if event.kind is EventKind.RULES:
            break
    return (sizes[0], len(sizes)) if sizes else (rules.draw, 0)


def with_order(table: Table, *, is_in_doubt: bool) -> Table:
    others = tuple(name for name in table.assumed if name != ASSUMED_ORDER)
    if is_in_doubt == (others != table.assumed):
        return table
    return replace(table, assumed=(*others, ASSUMED_ORDER) if is_in_doubt else others)


def has_watched_round(line: Sequence[Event], shown: int) -> bool:
    """Whether each card of the talon has come by in turn, `shown` of them in view at a time."""
    left = {*line[-1].table.waste, *line[-1].table.stock}
    for event in line[::-1] if None not in left else ():
        left -= set(event.table.waste[-shown:])
        if not left or event.moves.count(Turn.DRAW) > 1 or event.kind is EventKind.MEND:
            break
    return not left
