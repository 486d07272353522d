"""A real game, and a follower that is shown only what lies face up."""

from dataclasses import replace

from kabal_engine.following.follower import Follower
from kabal_engine.following.looks import Look, face_up_by_site
from kabal_engine.observation.observations import Observation, ObservedCard, SeenColumn
from kabal_engine.records.record import EventKind, Record
from kabal_engine.rules.cards import Card
from kabal_engine.rules.games import GAMES
from kabal_engine.rules.moves import parse_move
from kabal_engine.rules.play import play
from kabal_engine.rules.rows import face_up_places
from tests.tables import showing


def look_at(
    table,
    hide=(),
    arm=(),
    misread=None,
    chances=None,
    fan=False,
    squared=0,
    in_hand=False,
    heap=False,
):
    """Cards in `hide` do not show, nor do those under an `arm` that the camera makes out.

    `misread` maps cards to what they are read as, and `chances` gives each name's chance for the
    card that is read as the first of them. Of a `squared` column, only that many cards show.
    """
    names = {Card.parse(name): chance for name, chance in (chances or {}).items()}

    def read(cards):
        shown = [(misread or {}).get(card, card) for card in cards if card not in (*hide, *arm)]
        return tuple(ObservedCard(c, names if c in [*names][:1] else {c: 1.0}) for c in shown)

    def column(down, up):
        return SeenColumn(read(up[-squared:]), min(down, 1) if squared == 1 else down)

    shown = face_up_places(table)
    seen = Observation(
        table.game,
        columns=tuple(column(len(one.down), one.up) for one in table.columns),
        rows=tuple(
            tuple((*read({card} & shown.keys()), None)[0] for card in row) for row in table.rows
        ),
        backs=frozenset(at for card, at in table.places.items() if card not in shown),
        opened=next(iter(read(table.open_card)), None),
        cells=read(table.cells),
        foundations=read(table.foundations),
        waste=read(table.waste[-3 if fan else -1 :]),
        removed=read(table.removed[-2:] if heap else ()),
        is_fanned=fan,
        stock_in_view=bool(table.stock) and not in_hand,
    )
    hidden = [site for site, pile in face_up_by_site(table).items() if set(pile) & set(arm)]
    return Look(seen, hidden=frozenset(hidden), is_handled=bool(arm))


def altered(look, **parts):
    return replace(look, seen=replace(look.seen, **parts))


class TableSide:
    def __init__(self, truth, rules=None, first=None, **habits):
        """`rules` are what the follower is told, if not the game's, and `first` its first look."""
        self.truth, self.habits, self.news = truth, habits, []
        self.record, self.deck = None, ()
        told = {truth.game.name: rules or truth.rules}
        self.follower = Follower(lambda name: told.get(name) or GAMES[name]())
        self.show(first or look_at(truth, **habits))

    @property
    def position(self):
        return self.record.table

    @property
    def is_in_step(self):
        return showing(self.position) == showing(self.truth)

    @property
    def problems(self):
        return [problem.kind for problem in self.follower.problems]

    def make(self, moves):
        for move in moves.split():
            self.truth = play(self.truth, parse_move(move))

    def look(self, seconds=None, **more):
        return self.show(look_at(self.truth, **self.habits | more), seconds=seconds)

    def show(self, *looks, seconds=None):
        """Gives the moves that the follower made of it, or None if it changed nothing."""
        proposal = self.follower.take(self.record, looks, is_still=seconds is None, deck=self.deck)
        events, self.proposal = proposal.events, proposal
        self.news += [problem.kind for problem in proposal.news]
        if not events:
            return None
        if events[0].kind is EventKind.START:
            self.record, events = Record.of(events[0].table, str(len(self.news))), events[1:]
        self.record = self.record.added(*events)
        return " ".join(move for event in events for move in event.moves)

    def play(self, moves):
        """With a look after each."""
        for move in moves.split():
            self.make(move)
            self.look()

    def jump(self, moves):
        """With one look after them all."""
        self.make(moves)
        return self.look()
