"""A game as text: its first position, or its deal's number, and the moves that were made."""

import re
import textwrap
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

from kabal_engine.errors import KabalError, quoted
from kabal_engine.formats import from_text, text_form, to_text
from kabal_engine.formats.lines import cleaned, entries, on_line
from kabal_engine.formats.notation import UNKNOWN
from kabal_engine.records.record import Event, EventKind, Record
from kabal_engine.records.replay import in_hindsight, replayed
from kabal_engine.records.tables import piles, under
from kabal_engine.rules.deals import deal
from kabal_engine.rules.description import Rules
from kabal_engine.rules.games import USUAL_GAME
from kabal_engine.rules.moves import parse_move
from kabal_engine.rules.overrides import RuleOverrides
from kabal_engine.rules.play import is_legal
from kabal_engine.rules.table import Table
from kabal_engine.rules.validity import broken_rules, unaccounted

MOST_MOVES = 10_000
LINE_WIDTH = 72
_MOVES = re.compile(r"^[ \t]*moves[ \t]*:(.*)", re.IGNORECASE | re.MULTILINE)
_DEAL = re.compile(r"^[ \t]*deal[ \t]*:[ \t]*([0-9]{1,18})[ \t]*$", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Transcript:
    start: Table
    moves: tuple[str, ...] = ()
    deal_number: int | None = None

    @staticmethod
    def of(record: Record) -> "Transcript":
        """From the earliest table that the moves lead back to, with each card that showed later."""
        start, moves = record.table, tuple[str, ...]()
        for event, before in pairwise(reversed(record.line)):
            earlier = in_hindsight(under(before.table, start.rules), event.moves, start)
            if event.kind is EventKind.MEND or not (earlier and _leads_to(earlier, event, start)):
                break
            start, moves = replace(earlier, assumed=start.assumed), event.moves + moves
        number = record.deal_number
        is_as_dealt = number is not None and start == deal(number, start.rules)
        return Transcript(start, moves, number if is_as_dealt else None)

    @staticmethod
    def parse(text: str, overrides: RuleOverrides) -> "Transcript":
        """Any typed position is a game with no moves. They are checked when they are played."""
        plain = cleaned(text)
        moves = tuple(" ".join(_MOVES.findall(plain)).replace(",", " ").split())
        if len(moves) > MOST_MOVES:
            raise KabalError("A game can have {most} moves at most.", most=MOST_MOVES)
        position = _MOVES.sub("", plain)
        if found := _DEAL.search(position):
            rules = _stated_rules(_DEAL.sub("", position, count=1), overrides)
            return Transcript(deal(int(found[1]), rules), moves, int(found[1]))
        return Transcript(from_text(text if position == plain else position, overrides), moves)

    def text(self) -> str:
        lines = to_text(self.start).splitlines()
        if self.deal_number is not None:
            headings = [line for line in lines if line.partition(":")[0] in text_form.HEADINGS]
            lines = [*headings, f"deal: {self.deal_number}"]
        lines += [f"moves: {line}" for line in textwrap.wrap(" ".join(self.moves), LINE_WIDTH)]
        return "\n".join([*lines, ""])

    def events(self) -> list[Event]:
        table, events = self.start, []
        for number, move in enumerate(self.moves, 1):
            try:
                table = _played(table, move)
            except KabalError:
                raise KabalError(
                    "Move {number}, {move}, cannot be made as the cards lie then.",
                    number=number,
                    move=quoted(move),
                ) from None
            events.append(Event(EventKind.PLAY, table, (move,)))
        return events

    def end(self) -> Table:
        return self.events()[-1].table if self.moves else self.start

    def record(self, id: str) -> Record:
        """The text names cards that had not yet shown, and does not say which moves were hinted."""
        record = replace(Record.of(self.start, id), is_deal_known=True, hints=None)
        return replace(record, deal_number=self.deal_number).added(*self.events())


def _played(table: Table, move: str) -> Table:
    """A card that was paired off the waste without being seen must be one that could have been."""
    if move.endswith(f"+{UNKNOWN}"):
        unseen = unaccounted(table) if table.waste[-1:] == (None,) else ()
        tables = ((card, replace(table, waste=(*table.waste[:-1], card))) for card in unseen)
        pairs = ((one, parse_move(move.replace(UNKNOWN, str(card)))) for card, one in tables)
        if not any(is_legal(*pair) for pair in pairs):
            raise KabalError("That move cannot be made as the cards lie now.")
    return replayed(table, [move])


def _leads_to(before: Table, event: Event, after: Table) -> bool:
    """Card for card, since the text holds no position but the first."""

    def cards(table: Table) -> object:
        return piles(table), table.waste, table.pass_number, {*table.cells}, {*table.foundations}

    try:
        return not broken_rules(before) and cards(reduce(_played, event.moves, before)) == cards(
            after
        )
    except KabalError:
        return False


def _stated_rules(text: str, overrides: RuleOverrides) -> Rules:
    lines = entries(text) if text.strip() else []
    for entry in lines:
        if entry.label not in ("format", "game", "rules"):
            cause = KabalError("Give the deal's number or its cards, not both.")
            raise on_line(entry.line, cause)
    if not text_form.named_game(lines):
        text += f"\ngame: {overrides.game or USUAL_GAME}"
    return from_text(text, overrides).rules
