"""How often a review blames the hints and the plain player, and how well difficulty predicts."""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from random import Random

from kabal.api.reviews import MOVE_SECONDS
from kabal_engine.analysis.difficulty import TRIES, Difficulty, difficulty_of, rated
from kabal_engine.analysis.plain_player import plain_play, wins
from kabal_engine.analysis.review.appraisal import appraisal
from kabal_engine.analysis.selfplay import by_hints
from kabal_engine.records import requests
from kabal_engine.records.record import Record
from kabal_engine.rules.deals import deal
from kabal_engine.rules.description import Rules
from kabal_engine.rules.games import FreeCellRules, KlondikeRules, PyramidRules, SpiderRules
from kabal_engine.rules.moves import Move
from kabal_engine.rules.table import Table
from kabal_engine.search.answers import Outcome
from kabal_engine.search.budget import STATES_PER_SECOND, Budget
from kabal_engine.solvers.registry import solver_for

RULES = KlondikeRules(draw=3), PyramidRules(passes=3), FreeCellRules(), SpiderRules(suits=1)
HINT_STATES, VERDICT_STATES = 250_000, 1_000_000


def hinted_moves(table: Table) -> Iterable[Move]:
    hints = by_hints(table, Budget.of_states(HINT_STATES))
    return (move for _, advice in hints for move in advice.moves)


def plain_moves(table: Table) -> Iterable[Move]:
    return (move for move, _ in plain_play(table, Random(0)))


def reviews(rules: Rules, count: int) -> None:
    """The records do not say that the moves were hinted, or none could be blamed."""
    for player in (hinted_moves, plain_moves):
        causes, blamed, seconds = Counter[str](), 0, 0.0
        for table in (deal(number, rules) for number in range(1, count + 1)):
            record = replace(Record.of(table), is_deal_known=True)
            record = record.added(*requests.playing(record, [*map(str, player(table))]))
            start = time.process_time()
            found = appraisal(record, Budget.of_states(round(MOVE_SECONDS * STATES_PER_SECOND)))
            seconds += time.process_time() - start
            causes[found.cause.value] += 1
            blamed += bool(found.mistakes)
        print(f"  {player.__name__}: a mistake in {blamed} of {count}")
        print(f"    {seconds / count:.1f} s of CPU each, {dict(causes)}", flush=True)


def difficulties(rules: Rules, count: int) -> None:
    """Each winnable deal is then played again, with other whims."""
    again = defaultdict[Difficulty, list[bool]](list)
    for number in range(1, count + 1):
        table, budget = deal(number, rules), Budget.of_states(VERDICT_STATES)
        if solver_for(rules).solve(table, budget, write=False).outcome is Outcome.WINNABLE:
            level = difficulty_of(rated(number, rules).wins)
            again[level].append(wins(table, Random(TRIES + number)))
    print(" ", {level.value: f"{sum(again[level])} of {len(again[level])}" for level in Difficulty})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=10, help="games by each player")
    parser.add_argument("--deals", type=int, default=50, help="to rate")
    parser.add_argument("--game", choices=[rules.game.name for rules in RULES])
    flags = parser.parse_args()
    for rules in (rules for rules in RULES if flags.game in (None, rules.game.name)):
        print(rules, flush=True)
        if flags.reviews:
            reviews(rules, flags.reviews)
        if flags.deals:
            difficulties(rules, flags.deals)


if __name__ == "__main__":
    main()
