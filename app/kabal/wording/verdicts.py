"""Verdicts in words."""

from kabal.wording.phrases import COUNTS, card_name, listed, rank_name, sentence
from kabal_engine.answers import Obstacle, Outcome, Tally, Verdict
from kabal_engine.pyramid.position import SUM

IF_RIGHT = "if what I assumed is right"


def obstacle_text(obstacle: Obstacle) -> str:
    cards, blocked = listed(map(card_name, obstacle.cards)), obstacle.under + obstacle.over
    partner = SUM - obstacle.cards[0].rank
    where = " or ".join(["under"] * bool(obstacle.under) + ["over"] * bool(obstacle.over))
    if len(obstacle.cards) > 1:
        text = (
            f"{cards} have only {COUNTS[obstacle.partners]} {rank_name(partner, obstacle.partners)}"
        )
        lie = "lies" if len(blocked) == 1 else "lie"
        return f"{text} to share, as {listed(map(card_name, blocked))} {lie} in line with them all"
    if len(blocked) == 1:
        return f"the last {rank_name(partner)} lies {where} {cards}, which cannot go without it"
    every = "both" if len(blocked) == 2 else f"all {COUNTS[len(blocked)]}"
    left = "" if len(blocked) == 4 else " that are left"
    return f"{every} {rank_name(partner, 2)}{left} lie {where} {cards}, which cannot go without one"


def _tally_text(tally: Tally) -> str:
    open_cases = f", and {tally.undecided} stayed undecided" * bool(tally.undecided)
    if tally.is_complete and tally.won == tally.total:
        return f"it can be won in each of the {tally.total} ways that the unknown cards can lie"
    if tally.is_complete:
        ways = f"{tally.won} of the {tally.total} ways that they can lie"
        return f"it depends on the unknown cards: it can be won in {ways}{open_cases}"
    low, high = tally.bounds()
    does = "may depend" if tally.total in (tally.won, tally.lost) else "depends"
    return (
        f"it {does} on the unknown cards. An estimate: {tally.share:.0%} of their arrangements "
        f"can be won by someone who sees them (between {low:.0%} and {high:.0%}). "
        f"Of {tally.total} samples, {tally.won} were won and {tally.lost} lost{open_cases}"
    )


def verdict_text(verdict: Verdict, *, has_unknown: bool, is_assumed: bool) -> str:
    if verdict.outcome is Outcome.UNDECIDED:
        if verdict.out_of_memory:
            return "Undecided: the search reached its memory cap. Raise it with --memory."
        return "Undecided: the time ran out. Give it more with --seconds."
    if verdict.tally:
        text = _tally_text(verdict.tally)
    elif verdict.outcome is Outcome.WINNABLE:
        count = len(verdict.moves)
        text = f"it can be won, in {count} move{'s' * (count > 1)}" if count else "it is won"
    else:
        text = "it cannot be won" + ", whatever the unknown cards are" * has_unknown
        text += f": {obstacle_text(verdict.obstacle)}" if verdict.obstacle else ""
    if is_assumed:
        return f"{sentence(text)}. This is no proof: it holds only {IF_RIGHT}."
    return f"{sentence(text)}." + " This is proved." * (verdict.outcome is Outcome.UNWINNABLE)
