"""Runners-up, and the player's own idea, in words: each beside the hint."""

from collections.abc import Sequence

from kabal.wording.language import gettext
from kabal.wording.moves import steps, steps_text
from kabal.wording.phrases import card_name, estimate, listed, sentence
from kabal.wording.remarks import aim_text, remark_text
from kabal_engine.advice.aims import last_aim
from kabal_engine.advice.carries import in_steps
from kabal_engine.advice.consideration import Consideration
from kabal_engine.rules.moves import Transfer
from kabal_engine.rules.table import Table
from kabal_engine.rules.unknowns import completed
from kabal_engine.search.answers import Choice, Drawback, Reason, Remark

MOST_SPELLED = 2  # steps of a runner-up. A longer one is told by its aim and its cards.
MOST_NAMED = 3  # of those cards


def told_apart(table: Table, others: Sequence[Choice]) -> list[Choice]:
    """Of runners-up whose words would differ only in their count of steps, the first."""
    kept: dict[str, Choice] = {}
    for other in others:
        kept.setdefault(_action(completed(table), other, is_counted=False), other)
    return list(kept.values())


def runner_up_texts(table: Table, other: Choice, drawback: Remark | None) -> tuple[str, str]:
    """Returns the runner-up as an instruction, and how it compares with the hint."""
    return _action(completed(table), other), _judgement(drawback, other.win_chance)


def _action(table: Table, other: Choice, *, is_counted: bool = True) -> str:
    aim = last_aim(table, other.moves)
    if len([*steps(table, other.moves)]) > MOST_SPELLED:
        moved = dict.fromkeys(move.card for move in other.moves if isinstance(move, Transfer))
        template = gettext("{aim}, by moving {cards}")
        if len(moved) > MOST_NAMED:
            template = gettext("{aim}, starting with {cards}")
        count, cards = len([*in_steps(table, aim.moves)]), map(card_name, [*moved][:MOST_NAMED])
        return template.format(aim=aim_text(aim, count * is_counted), cards=listed(cards))
    return ": ".join(filter(None, (aim_text(aim), steps_text(table, other.moves))))


def consideration_text(table: Table, idea: Consideration) -> str:
    if idea.refusal or idea.win_chance is None:
        assert idea.refusal
        return (
            sentence(gettext("that is not allowed: {why}").format(why=remark_text(idea.refusal)))
            + "."
        )
    best, chance = idea.best, idea.win_chance
    if idea.is_better:
        judgement = gettext("it did better than the hint when I compared the two")
    elif idea.cards:
        judgement = _judgement(idea.drawback)
    elif best.is_lost:
        judgement = gettext("it is allowed, but the game cannot be won whatever you play")
    elif idea.is_hinted:
        judgement = gettext("that is the hint")
    elif idea.is_undecided:
        judgement = gettext("I could not tell in the time how good it is")
    elif chance == 1 and not best.is_certain:
        judgement = remark_text(Remark(Reason.WINS))
    else:
        judgement = _judgement(idea.drawback, chance)
    if idea.is_conditional:
        judgement = gettext("{text}, if what I assumed is right").format(text=judgement)
    action = steps_text(completed(table), [idea.move])
    return f"{sentence(action)}. {sentence(judgement)}. {_chances_text(idea, chance)}".strip()


def _chances_text(idea: Consideration, chance: float) -> str:
    """Gives a chance only if it was worked out for this table."""
    best = idea.best
    hinted = gettext("a certain win") if best.is_certain else estimate(best.win_chance)
    if idea.cards:
        return gettext(
            "Cards that I can then get out: {own}, against {best} with the hint."
        ).format(own=idea.cards[0], best=idea.cards[1])
    if best.is_lost or not best.is_weighed:
        return ""
    if not (idea.is_certain or idea.is_undecided):
        own = estimate(chance)
        if own == hinted:
            return gettext("Your chance is {own}.").format(own=own)
        return gettext("Your chance is then {own}, against {best} with the hint.").format(
            own=own, best=hinted
        )
    if chance == 1 and not idea.is_hinted:
        return ""
    if best.is_certain:
        return gettext("The hint wins for certain.")
    return gettext("With the hint, your chance is {best}.").format(best=hinted)


def _judgement(drawback: Remark | None, chance: float | None = None) -> str:
    """A chance of exactly 0 or 1 is proved, since an estimate is never either."""
    if not drawback:
        return gettext("about as good: it wins too") if chance == 1 else gettext("about as good")
    loses = chance == 0
    if drawback.kind is Drawback.UNNAMED:
        return gettext("it loses the game") if loses else remark_text(drawback)
    template = gettext("it loses the game: {why}") if loses else gettext("worse: {why}")
    return template.format(why=remark_text(drawback))
