"""A real game, and a follower that is shown only what lies face up."""

from dataclasses import replace

from kabal_engine.cards import Card
from kabal_engine.following.evidence import Glimpse, Look
from kabal_engine.following.follower import Follower
from kabal_engine.klondike import observation as klondike
from kabal_engine.legacy import game_of
from kabal_engine.pyramid import observation as pyramid
from tests.tables import showing


def look_at(table, hide=(), misread=None, fan=False, squared=False, in_hand=False, heap=False):
    """`hide` is the cards under an arm, and `misread` maps cards to what they are read as."""

    def read(cards):
        return tuple((misread or {}).get(card, card) for card in cards if card not in hide)

    waste = read(table.waste[-3 if fan else -1 :])
    talon = {"waste": waste, "is_fanned": fan, "stock_in_view": bool(table.stock) and not in_hand}
    if table.rows:
        rows = tuple(tuple((*read([card]), None)[0] for card in row) for row in table.rows)
        return Look("pyramid", pyramid.Observation(rows, read(table.removed[-2:]) * heap, **talon))
    runs = tuple(read(column.up[-1:] if squared else column.up) for column in table.columns)
    backs = [len(column.down) for column in table.columns]
    backs = tuple(min(count, 1) if squared else count for count in backs)
    return Look("klondike", klondike.Observation(runs, backs, read(table.foundations), **talon))


def doubting(look, read, chances):
    named = {Card.parse(name): chance for name, chance in chances.items()}
    return replace(look, glimpses={Card.parse(read): Glimpse(named)})


class TableSide:
    def __init__(self, truth, rules=None, **habits):
        """`rules` are what the follower is told, if they are not the game's."""
        self.truth, self.habits, self.news = truth, habits, []
        self.follower = Follower(vars(rules or truth.rules))
        self.look()

    @property
    def position(self):
        return self.follower.record.position

    @property
    def is_in_step(self):
        return showing(self.position) == showing(self.truth)

    @property
    def problems(self):
        return [problem.kind for problem in self.follower.problems]

    def make(self, moves):
        game = game_of(self.truth)
        for move in moves.split():
            self.truth = game.play(self.truth, game.parse_move(move))

    def look(self, seconds=None, **more):
        return self.show(look_at(self.truth, **self.habits | more), seconds)

    def show(self, look, seconds=None):
        change = self.follower.take([look] * bool(look), seconds)
        self.news += [problem.kind for problem in change.news] if change else []
        return change and " ".join(change.moves)

    def play(self, moves):
        """With a look after each."""
        for move in moves.split():
            self.make(move)
            self.look()

    def jump(self, moves):
        """With one look after them all. Gives the moves that the follower made of it."""
        self.make(moves)
        return self.look()
