"""From a rollout score to the chance of winning by following the hints."""

import json
import math
from collections.abc import Container, Sequence
from functools import cache

from kabal_engine.search.answers import RUNNERS_UP, Advice, Choice, Line, Reason
from kabal_models import FOLDER

Evidence = tuple[float, ...]

CHANCES_FILE = FOLDER / "win-chances.json"
LEAST_CHANCE, GREATEST_CHANCE = 0.001, 0.99  # an estimate never claims to be certain
SCORE_FLOOR = 0.002
AS_SCORED = [0.0, 1.0, 0.0, 0.0, 0.0]  # for a game whose chances have not been fitted


def evidence(score: float, unseen: float, unseen_in_talon: float) -> Evidence:
    """The regression's inputs. The unseen cards are given as shares of a fresh deal's."""
    odds = math.log((score + SCORE_FLOOR) / (1 - score + SCORE_FLOOR))
    return 1.0, odds, unseen, unseen * odds, unseen_in_talon


@cache
def _fitted() -> dict[str, list[float]]:
    """`python -m training.search.chances` fits them to games that were played by the hints."""
    return dict(json.loads(CHANCES_FILE.read_text()))


def chance(family: str, facts: Evidence) -> float:
    weights = _fitted().get(family, AS_SCORED)
    odds = sum(weight * fact for weight, fact in zip(weights, facts, strict=True))
    return round(min(max(1 / (1 + math.exp(-odds)), LEAST_CHANCE), GREATEST_CHANCE), 3)


def ranked_advice(
    reason: Reason,
    family: str,
    ranked: Sequence[tuple[Line, Evidence]],
    close: Container[Line] = (),
) -> Advice:
    """Advises the first line of `ranked`, with the next few as runners-up.

    A line with no evidence is a sure win. The lines in `close` are about as good as the first.
    """
    choices: dict[Line, float] = {}
    for line, facts in ranked[: RUNNERS_UP + 1]:
        choices.setdefault(line, chance(family, facts) if facts else 1)
    best, *others = (Choice(line, odds, line in close) for line, odds in choices.items())
    runners_up = tuple(choice for choice in others if choice.moves)
    return Advice(reason, best.win_chance, best.moves, runners_up=runners_up, evidence=ranked[0][1])
