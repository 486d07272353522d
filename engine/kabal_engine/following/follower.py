"""Decides what each look does to the game: plays it on, waits, adopts the table or starts anew."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from kabal_engine.cards import Card
from kabal_engine.following import decks
from kabal_engine.following.evidence import SURE, Look
from kabal_engine.following.explaining import Explanation, explain
from kabal_engine.following.keeping import Change, Keeper
from kabal_engine.following.matching import Matcher
from kabal_engine.following.patience import Patience
from kabal_engine.following.record import Event, Kind, Record, Result
from kabal_engine.legacy import GAMES, unchecked
from kabal_engine.notation import UNKNOWN, Json
from kabal_engine.observing import (
    ASSUMED_IN_HAND,
    ASSUMED_PASS,
    ASSUMED_STOCK,
    Told,
)
from kabal_engine.problems import Problem, Trouble

PLAIN = 8.0  # an explanation this cheap needs no rival
FAINT_WASTE = 2.5  # the cost of its card being no card
STEPS_BACK = 12
TAKE_BACK, FURTHER_BACK = 2.2, 0.2
LASTING, TIME_TO_PUT_RIGHT = 3.0, 20.0  # seconds
SAME_GAME = 0.4  # the share of the cards in view that must be where they were
# How far the other way of drawing must have explained the last looks better.
OFFER_OTHER_DRAW, SWITCH_DRAW, CLEAR_ADVANTAGE = 2.5, 4.5, 0.3
_NO_MISPLAY = (Trouble.WHICH_CARD, Trouble.UNEXPLAINED, Trouble.COLUMN_RAN_OUT)


class Follower(Keeper):
    def __init__(self, house_rules: Json, record: Record | None = None) -> None:
        super().__init__(house_rules, record)
        self.look: Look | None = None  # the one that the last frame was taken as, if any
        self.problems: list[Problem] = []  # that stand
        self._patience, self._other_draw = Patience(), 0.0
        self._resumed, self._is_video = record, False

    @property
    def is_waiting(self) -> bool:
        """Whether another look at the same table could change anything."""
        return self._patience.is_waiting

    @property
    def is_confirming(self) -> bool:
        return self._patience.is_confirming

    def doubts(self) -> list[Problem]:
        """About the cards in view whose names the looks so far leave open."""
        doubts = []
        for card in self._in_view():
            chances = self.memory.chances(card)
            if chances.get(card, 0) < SURE:
                others = sorted(set(chances) - {card}, key=lambda c: (-chances[c], str(c)))
                likely = [other for other in others[:3] if chances[other] > 0.01]
                doubts.append(Problem(Trouble.WHICH_CARD, (card, *likely)))
        return doubts

    def _in_view(self) -> list[Card]:
        if not self.record or not self.look or self.look.game != self.record.game.name:
            return []
        fit = self._matcher(self.look).fit(self.record.position)
        cards = [*(card for _, card in fit.pairs), *self.record.position.waste[-1:]]
        return [card for card in dict.fromkeys(cards) if card]

    def take(self, looks: Iterable[Look], seconds: float | None = None) -> Change | None:
        """`looks` are ways to take one frame, the likeliest first, and are drawn as needed."""
        self.look, self.problems, self._is_video = None, [], seconds is not None
        self._patience.is_waiting = self._patience.is_confirming = False
        best, look, alone = Explanation(), None, None
        for one in looks:
            alone = alone or (one if one.stands_alone else None)
            if self.record and one.game == self.record.game.name:
                found = self._explain(one)
                if not look or found.cost + one.cost < best.cost + look.cost:
                    best, look = found, one
                if best.is_clean and best.cost + look.cost < PLAIN:
                    break
        if not self.record:
            return self._begin(alone, seconds) if alone else None
        known = sum(read == card for read, card in best.fit.pairs)
        is_last_move = best.is_clean and best.moves and UNKNOWN not in str(best.moves)
        if look and (known or is_last_move) and best.is_clean:
            return self._follow(best, look, seconds)
        if alone and self._is_new_deal(alone):
            return self._begin(alone, seconds)
        if look and known:
            return self._puzzle(best, look, alone, seconds)
        return self._lose_sight(alone, seconds)

    def _matcher(self, look: Look, *, has_lasted: bool = False) -> Matcher:
        return GAMES[look.game].sense.matcher(look, self.memory, has_lasted=has_lasted)

    def _explain(self, look: Look, table: Any = None, *, has_lasted: bool = False) -> Explanation:
        """From `table`, or else from the game as it stands or lately stood."""
        broken_rules = GAMES[look.game].broken_rules
        matcher = self._matcher(look, has_lasted=has_lasted)
        starts = [(table, 0)] if table else self._history()
        return explain(matcher, starts, lambda table: not broken_rules(table))

    def _history(self) -> Iterator[tuple[Any, float]]:
        """The present table, then those before it. What showed since stays known."""
        assert self.record
        game, later, cost = self.record.game, None, TAKE_BACK
        sense, sightings = game.sense, self.memory.sightings
        for event in reversed(self.record.line[self._floor :][-STEPS_BACK:]):
            table = unchecked(event.position)
            if later:
                learned = sense.in_hindsight(table, later)
                # What one look showed and the next takes back may have been a misread.
                new = sense.matcher.named(learned) - sense.matcher.named(table)
                unsure = {card for card in new if sightings[card] < 2}
                learned = sense.matcher.renamed(learned, lambda c: None if c in unsure else c)  # noqa: B023
                is_same_cut = len(learned.waste) == len(table.waste)
                table = learned if is_same_cut and not game.broken_rules(learned) else table
            yield table, cost if later else 0
            # Turns that ended on no card may have been inferred from a hidden waste alone.
            later, moves = table, len(event.moves) if table.waste else 1
            cost += FURTHER_BACK * max(moves, 1)

    def _follow(self, found: Explanation, look: Look, seconds: float | None) -> Change | None:
        assert self.record
        missing = found.fit.missing
        if missing and self._patience.has_lasted(missing, None, seconds, LASTING):
            strict = self._explain(look, has_lasted=True)
            found = strict if strict.is_clean else found
        is_same = not found.undone and found.table == unchecked(self.record.position)
        if is_same or self._patience.confirms(found.table, seconds):
            return self._accept(found, look, is_same=is_same)
        return None

    def _accept(self, found: Explanation, look: Look, *, is_same: bool = False) -> Change | None:
        assert self.record
        before, memory = self.record.position, self.memory
        self.look, self.record.is_cleared_away = look, False
        if not found.fit.missing and not found.fit.odd:
            self._patience.rest()
        events = [Event(Kind.TAKE_BACK, found.start, undone=found.undone)] * bool(found.undone)
        news = [Problem(Trouble.TAKEN_BACK)] * bool(found.undone)
        for step in found.way:
            if step.swapped:
                memory.swap(*step.swapped)
            kind = Kind.MEND if step.is_mend or self._is_misplay(step.trouble) else Kind.PLAY
            events.append(Event(kind, step.table, step.moves, swapped=step.swapped))
            news += [step.remark] if step.remark else []
        named = self.record.game.sense.matcher.named
        memory.forget(named(before) - named(found.table))
        self._learn(found, look)
        if not is_same and (rules := self._drawing(before, found, look)):
            events.append(Event(Kind.PLAY, replace(found.table, rules=rules)))
        news[:0] = [Problem(Trouble.RESUMED)] * (self._resumed is self.record)
        self._resumed = None
        if is_same:
            return Change(news=tuple(news)) if news else None
        return self._commit(events, news)

    @staticmethod
    def _is_misplay(trouble: Problem | None) -> bool:
        return bool(trouble and trouble.kind not in (Trouble.OTHER_RULE, Trouble.WHICH_CARD))

    def _learn(self, found: Explanation, look: Look) -> None:
        memory, there = self.memory, {card for _, card in found.fit.pairs}
        for read, card in found.fit.pairs:
            if card and card not in found.fit.half_hidden:
                memory.weigh(card, look.chances(read))
                memory.sightings[card] += self._is_video  # where two frames had to agree
        memory.faint = (memory.faint - there) | self._matcher(look).faint_cards(
            found.table, found.fit
        )
        memory.uncovered = found.table.waste[-1] if found.table.waste else None
        if found.table.stock and not found.fit.is_obstructed:
            memory.stock_shows = look.seen.stock_in_view
        if found.table.waste and not found.fit.is_obstructed:
            memory.waste_shows += (bool(look.seen.waste) - memory.waste_shows) / 8

    def _drawing(self, before: Any, found: Explanation, look: Look) -> Any:
        """New rules, once the turning has plainly been in packets of the other size."""
        draw = vars(before.rules).get("draw", None)
        if not draw or before.waste[-1:] == found.table.waste[-1:] or not found.table.waste:
            return None
        other = replace(before.rules, draw=4 - draw)
        advantage = found.cost - self._explain(look, unchecked(before, rules=other)).cost
        is_clear = advantage > CLEAR_ADVANTAGE
        self._other_draw = self._other_draw + min(advantage, 2) if is_clear else 0
        if self._other_draw >= SWITCH_DRAW:
            self._other_draw = 0
            return replace(found.table.rules, draw=other.draw)
        if self._other_draw >= OFFER_OTHER_DRAW:
            self.problems.append(Problem(Trouble.OTHER_RULE, rules=(("draw", other.draw),)))
        return None

    def _puzzle(
        self, found: Explanation, look: Look, alone: Look | None, seconds: float | None
    ) -> Change | None:
        """No lawful play explains the look. Say so, and if it lasts, go by the table."""
        assert self.record
        game, odd, troubles = self.record.game, found.fit.odd, found.troubles
        is_misplay = not odd and any(one.kind not in _NO_MISPLAY for one in troubles)
        about = [*odd, *(card for trouble in troubles for card in trouble.cards)]
        limit = TIME_TO_PUT_RIGHT if is_misplay else LASTING
        has_lasted = self._patience.has_lasted(about, found.moves, seconds, limit)
        if not self._patience.confirms((found.table, frozenset(about)), seconds):
            return None
        problems = [Problem(Trouble.UNEXPLAINED, odd)] if odd else troubles
        is_whole = not game.broken_rules(found.table)
        if has_lasted and is_whole and not odd:
            return self._accept(found, look)
        if has_lasted and (change := self._adopt(look, alone)):
            return change
        # One odd card need not hold up the moves that were made elsewhere.
        is_plain = not (troubles or found.undone or found.fit.is_obstructed)
        goes_on = is_whole and len(odd) == 1 and found.moves and is_plain
        change = self._accept(found, look) if goes_on else None
        self.problems = problems
        return change

    def _adopt(self, look: Look, alone: Look | None) -> Change | None:
        assert self.record
        game, position = self.record.game, self.record.position
        memory = unchecked(position)
        looks = [one for one in (look, alone) if one and one.game == game.name]
        seen = [(game.sense.complete(one.seen, position.rules, Told()), one) for one in looks]
        for table, one in [*((game.sense.merged(memory, t), one) for t, one in seen), *seen[-1:]]:
            if not game.broken_rules(table) and not (found := self._explain(one, table)).fit.odd:
                named = game.sense.matcher.named
                self.memory.forget(named(memory) - named(table))
                self._learn(found, one)
                self._patience.rest()
                self.look = one
                return self._commit([Event(Kind.MEND, table)], [Problem(Trouble.ADOPTED)])
        return None

    def _is_new_deal(self, look: Look) -> bool:
        assert self.record
        game, table = GAMES[look.game], self._alone(look)
        if not game.sense.is_fresh(table):
            return False
        if game is not self.record.game or self.record.result is not Result.PLAYING:
            return True
        if len(self.record.line) == 1 and not game.sense.is_fresh(self.record.position):
            return True  # the one look that joined it took a pile for something else
        pairs = self._matcher(look).fit(self.record.position).pairs
        known = sum(read == card for read, card in pairs)
        return known < SAME_GAME * len(game.sense.matcher.named(table))

    def _lose_sight(self, alone: Look | None, seconds: float | None) -> Change | None:
        """Nothing of the game shows: it is covered, swept up, or another lies there."""
        assert self.record
        has_lasted = self._patience.has_lasted((), None, seconds, LASTING)
        if alone:
            return self._begin(alone, seconds) if has_lasted else None
        if not has_lasted and seconds is not None:
            return None
        self._patience.is_waiting = False
        if self.record.is_certain and self.record.result is not Result.WON:
            self.record.is_cleared_away = True
            return Change(news=(Problem(Trouble.WON),))
        return None

    def _alone(self, look: Look) -> Any:
        game = GAMES[look.game]
        table = game.sense.complete(look.seen, self.rules_for(game), Told())
        # Nothing could take back a waste that a game began with. If it is real, it shows again.
        is_faint = any(look.as_nothing(read) < FAINT_WASTE for read in look.seen.waste[-1:])
        if is_faint and game.sense.is_fresh(table):
            return game.sense.complete(replace(look.seen, waste=()), table.rules, Told())
        return table

    def _begin(self, look: Look, seconds: float | None) -> Change | None:
        game, table = GAMES[look.game], self._alone(look)
        self.problems = game.broken_rules(table)
        if self.problems or game.is_won(table):
            return None
        if not self._patience.confirms(decks.face_up(table), seconds):
            return None
        is_fresh = game.sense.is_fresh(table)
        news = [Problem(Trouble.NEW_GAME if is_fresh else Trouble.JOINED)]
        if is_fresh:
            certain = (ASSUMED_IN_HAND, ASSUMED_PASS) + (ASSUMED_STOCK,) * (not table.waste)
            table = replace(table, assumed=tuple(a for a in table.assumed if a not in certain))
        dealt = None
        if self.deck:
            dealt, remark = decks.recognised(self.deck, table.rules, self._matcher(look))
            self.deck, news = (), [*news, remark]
        change = self.start(dealt or table, news, is_known=bool(dealt))
        self._patience.rest()
        self.look, self._other_draw, found = look, 0, self._explain(look)
        self._learn(found, look)
        if dealt and found.is_clean and found.moves:  # play began before the first look
            events = [Event(Kind.PLAY, step.table, step.moves) for step in found.way]
            return self._commit(events, list(change.news))
        return change
