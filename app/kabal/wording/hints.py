"""Hints in words: the aim first, then each move that leads to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate

from kabal.wording.language import gettext, ngettext
from kabal.wording.moves import carry_text, instructions, steps_text, supermove_text
from kabal.wording.phrases import card_name, columns_text, listed, sentence
from kabal.wording.remarks import aim_text, goal_text, remark_text
from kabal.wording.verdicts import obstacle_text
from kabal_engine.advice.advisor import cards_out, vegas_score
from kabal_engine.advice.aims import TOGETHER, Aim, Point, aim_of
from kabal_engine.advice.carries import carry, in_steps
from kabal_engine.advice.drawbacks import held_back
from kabal_engine.observation.observations import ASSUMED_IN_HAND
from kabal_engine.rules.description import Goal
from kabal_engine.rules.moves import Turn
from kabal_engine.rules.play import applied, cards_left
from kabal_engine.rules.stock_memory import is_remembered
from kabal_engine.rules.table import Table
from kabal_engine.rules.unknowns import completed
from kabal_engine.search.answers import Advice, Line, Reason, Remark


@dataclass(frozen=True)
class Instruction:
    action: str
    moves: Line = ()
    purpose: str = ""  # empty if the aim already explains the step
    carrying: tuple[str, ...] = ()  # how a run is carried over, which is told on request

    @property
    def text(self) -> str:
        return f"{sentence(': '.join(filter(None, (self.action, self.purpose))))}."


@dataclass(frozen=True)
class WordedHint:
    aim: str  # empty if the only step explains itself
    reason: str
    # With no move to make, the one step says what else to do, or why there is none.
    steps: tuple[Instruction, ...]
    notes: tuple[str, ...] = ()  # whole sentences

    def place(self, made: int) -> tuple[int, Line]:
        """Returns how many steps are done after `made` moves, and what is left of the next."""
        for done, end in enumerate(accumulate(len(step.moves) for step in self.steps)):
            if made < end:
                return done, self.steps[done].moves[made - end :]
        return 0, ()

    def lines(self, made: int = 0) -> list[str]:
        first, *others = self.steps
        if others:
            listing = [f"{n}. {step.text}" for n, step in enumerate(self.steps, 1)]
            told = [f"{sentence(self.aim)}: {self.reason}.", *listing[self.place(made)[0] :]]
        elif self.aim:
            step = replace(first, action=f"{self.aim}: {first.action}")
            told = [f"{step.text} {sentence(self.reason)}."]
        else:
            told = [replace(first, purpose=self.reason).text]
        return [*told, " ".join(self.notes)] if self.notes else told


def worded_hint(table: Table, advice: Advice, *, is_followed: bool = False) -> WordedHint:
    """A followed game gets no note that it is lost or has stopped, as its news says that."""
    table = completed(table)
    reason, notes = _reason(advice), tuple(_notes(table, advice, is_followed))
    aim, parts = "", [Instruction(_instead_of_moves(table, advice))]
    if advice.moves:
        point = aim_of(table, advice)
        parts = list(_steps(table, point, advice.purposes))
        aim = aim_text(point, len(parts))
        if point.goal and not (advice.is_certain or advice.is_undecided):
            reason = goal_text(point.goal)
    if len(parts) == 1 and parts[0].purpose:
        reason, parts = parts[0].purpose, [replace(parts[0], purpose="")]
    if advice.is_conditional:
        reason = gettext("{text}, if what I assumed is right").format(text=reason)
    may_be_used_up = ASSUMED_IN_HAND in table.assumed and advice.moves[:1] == (Turn.DRAW,)
    if may_be_used_up and table.waste and table.rules.passes != table.pass_number:
        parts[0] = replace(
            parts[0],
            action=gettext("{text} (if it is used up, turn the waste over first)").format(
                text=parts[0].action
            ),
        )
    return WordedHint(aim, reason, tuple(parts), notes)


def _reason(advice: Advice) -> str:
    if advice.obstacle and not advice.moves:
        return obstacle_text(advice.obstacle)
    if advice.is_undecided and advice.moves:
        return gettext(
            "I could not tell in the time whether the game can be won, and this gets most "
            "cards home"
        )
    return remark_text(Remark(advice.reason))


def _instead_of_moves(table: Table, advice: Advice) -> str:
    texts = {
        Reason.WON: gettext("you have won"),
        Reason.STUCK: gettext("the game has stopped"),
        Reason.LOST: gettext("the game is lost"),
        Reason.SHOW_WASTE: gettext("let me see the uncovered card of the waste"),
        Reason.SHOW_STOCK: gettext("let me see the stock's next card"),
        Reason.TURN_UP: gettext("turn up each card that has come free")
        if table.rows
        else gettext("turn up the last card in {columns}"),
        Reason.FAN_OUT: gettext("fan out the run in {columns}"),
    }
    return texts.get(advice.reason, gettext("I see no way on")).format(
        columns=columns_text(advice.turn_up)
    )


def _steps(table: Table, aim: Aim, purposes: Sequence[Remark | None]) -> Iterator[Instruction]:
    """Cards that go home or onto the waste one after another, at the end, are one step."""
    if aim.point is Point.FINISH:
        yield Instruction(
            gettext("move all the cards to the foundations, the lowest first"), aim.moves
        )
        return
    together = len(aim.cards) if aim.point in TOGETHER and aim.cards[1:] else 0
    why, made = dict(enumerate(purposes)), 0
    for moves in in_steps(table, aim.moves[: len(aim.moves) - together]):
        if carried := carry(table, moves):
            action, how = carry_text(table, carried), tuple(instructions(table, moves))
        else:
            action, how = steps_text(table, moves), (supermove_text(table, moves[0]),)
        purpose = why.get(made)
        said = remark_text(purpose) if purpose else ""
        yield Instruction(action, moves, said, tuple(filter(None, how)))
        table, made = reduce(applied, moves, table), made + len(moves)
    if together:
        shared, *others = {why.get(made + n) for n in range(together)}
        is_shared = shared and not others and shared.kind in (Reason.SAFE, Reason.SPARE)
        said = remark_text(replace(shared, count=together)) if shared and is_shared else ""
        if aim.point is Point.HOME:
            template = gettext("move {cards} to the foundations")
        else:
            template = gettext("move {cards} onto the waste, in that order")
        action = template.format(cards=listed(map(card_name, aim.cards)))
        yield Instruction(action, aim.moves[made:], said)


def _notes(table: Table, advice: Advice, is_followed: bool) -> Iterator[str]:
    if advice.reason is Reason.NEW_CARD:
        if tempting := held_back(table, advice.moves):
            move, why = tempting
            yield gettext("Leave {card} where it is: {why}.").format(
                card=card_name(move.card), why=remark_text(why)
            )
        if table.rules.passes is None and not (is_followed or is_remembered(table)):
            yield gettext("If a whole pass brings no move, the game has stopped.")
    if advice.reason is Reason.MOST_CARDS and not (is_followed or advice.is_conditional):
        yield gettext("The game cannot be won.")
    is_counted = advice.is_lost or advice.reason is Reason.LONG_SHOT
    if is_counted and table.game.goal is Goal.PLAY_OFF:
        left = cards_left(table)
        yield ngettext("One card is left.", "{count} cards are left.", left).format(count=left)
    elif is_counted and (count := cards_out(table)):
        texts = {
            Goal.BUILD_UP: ngettext(
                "One card is on the foundations.", "{count} cards are on the foundations.", count
            ),
            Goal.PAIR_OFF: ngettext(
                "One card is off the pyramid.", "{count} cards are off the pyramid.", count
            ),
            Goal.FINISH_RUNS: gettext("{count} cards are in finished runs."),
            Goal.OUTRANK: ngettext("One card is removed.", "{count} cards are removed.", count),
        }
        yield texts[table.game.goal].format(count=count)
    if (is_counted or advice.reason is Reason.WON) and (score := vegas_score(table)) is not None:
        yield gettext("The Vegas score is {score}.").format(score=f"{score:+}")
    if advice.can_play_on:
        yield gettext("You can play on for the most cards.")
