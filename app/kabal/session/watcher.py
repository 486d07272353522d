"""Hands each picture to the reading worker, and enters in the game what comes back."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from kabal.session.frame_reader import FrameReader
from kabal.session.game import CurrentGame
from kabal.session.owner import Job
from kabal.session.pacer import Pacer
from kabal.session.reading_worker import ReadingResult, ReadingTask, ReadingWorker
from kabal.storage.lessons import LessonFile
from kabal_engine.errors import KabalError
from kabal_engine.records import requests
from kabal_engine.records.corrections import CARDS_BY_NAME
from kabal_engine.records.record import EventKind, Record, Result, Stamp, correct_reading
from kabal_engine.records.tables import under
from kabal_engine.rules.cards import Card
from kabal_engine.rules.description import Game
from kabal_engine.rules.games import GAMES
from kabal_engine.rules.overrides import RuleOverrides
from kabal_engine.rules.problems import Problem, Trouble
from kabal_vision.arrays import Array
from kabal_vision.sight import Sight

PATIENCE = 3.0  # seconds, with a hand that hides a pile
# The follower makes up for the rest of what one frame lacks.
_ALWAYS_TOLD = (
    *(Trouble.JOKER, Trouble.SECOND_DECK, Trouble.OTHER_BACK),
    *(Trouble.CUT_OFF, Trouble.PYRAMID_CUT_OFF, Trouble.TOO_DARK),
)


@dataclass(frozen=True, eq=False)
class Seen:
    stamp: Stamp  # of the game once the picture had been read
    picture: Array
    sight: Sight
    shows_game: bool
    problems: tuple[Problem, ...]
    doubts: tuple[Problem, ...]


class Watcher:
    """It holds nothing of the game but what the last picture showed, and for which step."""

    def __init__(
        self,
        game: CurrentGame,
        overrides: RuleOverrides | None = None,
        *,
        has_neighbour: bool = False,
    ) -> None:
        """`overrides` hold for a resumed game too, but only once it is seen to lie there."""
        self.game, self._overrides = game, overrides or RuleOverrides()
        self.worker = ReadingWorker(has_neighbour=has_neighbour)
        self.pacer, self._has_neighbour = Pacer(), has_neighbour
        self.lessons = LessonFile(is_written=bool(game.store))
        if self.lessons.damage:
            game.tell(Problem(Trouble.DAMAGED_SAVE, detail=self.lessons.damage))
        self.sight: Sight | None = None  # of the last picture that was read
        self.is_never_still = self._is_still = False
        self._last: ReadingResult | None = None
        self._seen: Seen | None = None
        self._hidden_since: dict[Problem, float] = {}
        self._misreads: dict[Card, Card] = {}  # of a spread, or a table that is no game yet
        self._order: tuple[Card, ...] = ()  # of the last spread to be taken
        self._next_order: tuple[Card, ...] = ()  # in the last frame
        self._corrections: list[tuple[Seen, Card, Card]] = []  # that may yet be undone
        self._unplayed: Stamp | None = None  # a deal in a video, which may be only half laid
        self._resumed, self._read_at = game.stamp.game, game.stamp

    @property
    def seen(self) -> Seen | None:
        seen, stamp = self._seen, self.game.stamp
        if not seen or seen.stamp == stamp:
            return seen
        if seen.stamp.game != stamp.game or not seen.shows_game:  # the player went on without it
            return None
        return replace(seen, shows_game=False, problems=(), doubts=())

    @property
    def has_lost_sight(self) -> bool:
        """Whether the last picture shows something else than the game, or is too dark to tell."""
        seen = self._seen
        is_present = seen and seen.stamp == self.game.stamp and self.game.record
        return bool(seen and is_present and not seen.shows_game)

    @property
    def problems(self) -> tuple[Problem, ...]:
        moving = [Problem(Trouble.NEVER_STILL)] if self.is_never_still else []
        return (*moving, *(seen.problems if (seen := self.seen) else ()), *self.game.problems)

    @property
    def doubts(self) -> tuple[Problem, ...]:
        """Those about a game's cards stand in its record until they are settled."""
        record, seen = self.game.record, self.seen
        cards = record.doubts if record and not self.has_lost_sight else ()
        return (
            *(Problem(Trouble.WHICH_CARD, one) for one in cards),
            *(seen.doubts if seen else ()),
        )

    @property
    def other_game(self) -> Game | None:
        """That lies there, while a race waits for its own."""
        return self._last.other_game if self._last else None

    def wants_look(self, picture: Array, seconds: float) -> bool:
        """`picture` may be a small copy of the frame."""
        if self._read_at != self.game.stamp:  # the player has said something that bears on it
            self._read_at = self.game.stamp
            self.look_again()
        was_behind, is_wanted = self.pacer.is_behind, self.pacer.wants_look(picture, seconds)
        self.is_never_still &= self.pacer.is_never_still(seconds)
        if self.pacer.is_behind and not was_behind:
            self.game.tell(Problem(Trouble.TOO_SLOW))
        return is_wanted

    def notice_motion(self, seconds: float | None) -> bool:
        """True when it first finds that the picture keeps moving. With None, a video has ended."""
        is_followed = self._last and self._last.is_followed
        if self.is_never_still or is_followed or not self.pacer.is_never_still(seconds):
            return False
        self.is_never_still = True
        return True

    def look_again(self) -> None:
        """Though nothing has moved."""
        self.pacer.start_over()

    def read(self, picture: Array, seconds: float | None) -> Job[None]:
        """`seconds` is None for a still.

        If the game moves on while the picture is read, a frame is dropped and a still read again.
        """
        game, seen = self.game, self.seen
        if not seen or (seconds is None and picture is not seen.picture):
            self._misreads = {}
        stamp, rules = game.stamp, {name: game.rules_for(name) for name in GAMES}
        task = ReadingTask(
            picture,
            seconds,
            self.pacer.note_look(picture, seconds),
            self._under_house_rules(),
            game.deck,
            rules,
            dict(self._misreads),
            self.lessons.knowledge,
            game.only_game,
            game.only_game if self._has_neighbour and not game.is_pinned else None,
        )

        def accept(result: ReadingResult) -> Job[None] | None:
            is_same = (game.stamp, game.deck, game.only_game) == (stamp, task.deck, task.only_game)
            if not (is_same and all(game.rules_for(name) == rules[name] for name in rules)):
                return self.read(picture, None) if seconds is None else None
            with game.changing():
                self._accept(task, result)
            self._read_at = game.stamp
            return None

        return Job(partial(self.worker.read, task), accept)

    def name_game(self, name: str | None) -> Job[None] | None:
        """From now on only that game is looked for, or with None any. A photo is read again."""
        self.game.only_game, seen = name, self.seen
        self.look_again()
        return self.read(seen.picture, None) if seen and self._is_still else None

    def put_away(self) -> None:
        """Forgets the last picture, so that the game goes on without it."""
        self._seen = None

    def correct(self, place: str, value: Card | int, at: Stamp | None = None) -> bool | Job[None]:
        """In the game. If the picture shows a spread or no game yet, that is read again instead."""
        game, seen, read = self.game, self.seen, CARDS_BY_NAME.get(place)
        is_in_picture = seen and any(named.card == read for named in seen.sight.cards)
        is_spread = seen and seen.sight.spread and read in seen.sight.spread.order
        is_no_game = seen and (not game.record or (not seen.shows_game and seen.doubts))
        if not (seen and read and is_in_picture and (is_spread or is_no_game)):
            is_made = game.correct(place, value, at)
            if is_made and seen and seen.shows_game:
                self._seen = replace(seen, stamp=game.stamp, problems=())
                if read and isinstance(value, Card):
                    self._corrections.append((seen, read, value))
            return is_made
        if at not in (None, game.stamp):
            return False
        if not isinstance(value, Card):
            raise KabalError("There is no card there to put right.")
        correct_reading(self._misreads, read, value)
        return self.read(seen.picture, None)

    def _under_house_rules(self) -> Record | None:
        record = self.game.record
        if record and record.is_left:  # it was won by sweeping it up
            return None
        if not record or record.id != self._resumed:
            return record
        rules = self._overrides.applied(record.rules)
        return record.added(*requests.ruling(record, rules))

    def _accept(self, task: ReadingTask, result: ReadingResult) -> None:
        self._last, sight, is_still = result, result.sight, task.seconds is None
        self._is_still = is_still
        is_dark = any(problem.kind is Trouble.TOO_DARK for problem in sight.problems)
        shows_game = not is_dark and self._enter(result, is_still=is_still)
        if shows_game and any(event.moves for event in result.proposal.events):
            self._teach(sight, result.proposal.misreads)
        has_spread = self._take_spread(sight, is_still=is_still)
        self.pacer.is_waiting = result.is_waiting or self._next_order not in ((), self._order)
        if not is_still:
            self.pacer.note_hands(sight.hand_spots())
        if result.is_followed or not result.is_confirming:
            self.pacer.watch(sight.extent(), sight.waste_extent())
        in_the_way = self._in_the_way(result, task.seconds)
        # While another frame is awaited, what this one says is not yet worth saying.
        if has_spread or in_the_way or not result.is_confirming:
            seen = self._noted(task.picture, result, shows_game=shows_game)
            self._seen, self.sight = replace(seen, problems=in_the_way or seen.problems), sight
            self.is_never_still &= not (is_still or shows_game)

    def _in_the_way(self, result: ReadingResult, seconds: float | None) -> tuple[Problem, ...]:
        """A hand that passes is not worth a word, but one that stays on what is needed is."""
        now = seconds or 0
        self._hidden_since = {one: self._hidden_since.get(one, now) for one in result.awaited}
        return tuple(one for one, at in self._hidden_since.items() if now - at >= PATIENCE)[:1]

    def _enter(self, result: ReadingResult, *, is_still: bool) -> bool:
        """Enters what the follower found, and says whether the picture shows the game."""
        game, record, found = self.game, self._under_house_rules(), result.proposal
        events = list(found.events)
        if events and events[0].kind is EventKind.START:
            if game.is_pinned:
                return False
            is_unplayed = self._unplayed == game.stamp
            game.begin(events[0].table, is_deal_known=found.is_deal_known, replaces=is_unplayed)
            self._unplayed = None if is_still or found.is_deal_known else game.stamp
            game.tell(*found.news)
            game.add(events[1:])
            self._misreads = {}
            return True
        if not record or record.result is Result.WON:
            return False
        if not result.is_followed:
            if found.is_cleared and record.is_as_good_as_won:
                game.update(replace(record, is_left=True))
            return False
        if game.is_pinned:
            events = [replace(e, table=under(e.table, record.rules)) for e in events]
            events = [event for event in events if event.kind is not EventKind.RULES]
        news = [Problem(Trouble.RESUMED)] if record.id == self._resumed else []
        self._resumed = ""
        game.update(record.added(*events), [*news, *found.news])
        return True

    def _teach(self, sight: Sight, proved: Iterable[tuple[Card, Card]]) -> None:
        """The deck outlasts the game, so it learns from a correction only once play has gone on."""
        record = self.game.record
        lessons = [
            (seen.sight, read, real)
            for seen, read, real in self._corrections
            if record and seen.stamp.game == record.id and real in record.told
        ]
        self._corrections = []
        for seen, read, real in (*lessons, *((sight, *pair) for pair in proved)):
            try:
                self.lessons.change(partial(FrameReader.taught, sight=seen, read=read, real=real))
            except KabalError as error:
                self.game.tell(Problem(Trouble.NOT_SAVED, detail=error))

    def _take_spread(self, sight: Sight, *, is_still: bool) -> bool:
        """Each still counts. In video a spread is taken once, when two frames agree on it."""
        order = sight.spread.order if sight.spread else ()
        before, self._next_order = self._next_order, order if len(set(order)) == len(order) else ()
        if not order or not (is_still or self._order != self._next_order == before):
            return False
        self._order = self._next_order
        is_taken = self.game.take_spread(self._order, is_doubted=bool(sight.doubts))
        if is_still and not is_taken:  # the last verdict is not about these cards
            self.game.expect(None)
        return is_taken

    def _noted(self, picture: Array, result: ReadingResult, *, shows_game: bool) -> Seen:
        game, record, sight = self.game, self.game.record, result.sight
        is_followed = shows_game or (record and sight.table)
        own = [one for one in sight.problems if not is_followed or one.kind in _ALWAYS_TOLD]
        if result.is_handled:  # a hand passes for all sorts of things, so the last word stands
            own = (
                [one for one in self._seen.problems if one.kind in _ALWAYS_TOLD]
                if self._seen
                else []
            )
        problems = [*result.problems, *own]
        # Nothing is asked about cards that are neither a game nor a spread.
        doubts = sight.doubts if sight.spread or (sight.table and not is_followed) else []
        if record and shows_game and not sight.spread:
            cards = tuple(one.cards for one in result.doubts if one.kind is Trouble.WHICH_CARD)
            game.update(replace(record, doubts=cards))
            doubts = [one for one in result.doubts if one.kind is not Trouble.WHICH_CARD]
        if record and record.result is Result.WON and not sight.spread:
            problems = []
        return Seen(game.stamp, picture, sight, shows_game, tuple(problems), tuple(doubts))
