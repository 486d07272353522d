"""FreeCell's bare verdict on a range of deals, beside fc-solve's where that is installed."""

import resource
import shutil
import statistics
import subprocess
import time
from collections import defaultdict

import click

from kabal_engine.rules.deals import deal
from kabal_engine.rules.games import FreeCellRules
from kabal_engine.search.answers import Outcome
from kabal_engine.search.budget import Budget
from kabal_engine.solvers.registry import solver_for

RANGE_SOLVER = "freecell-solver-range-parallel-solve"
BATCH = 500  # the two take turns, so that a change of load falls on both


def their_seconds(numbers: range, cells: int) -> float:
    span = map(str, (numbers[0], numbers[-1], len(numbers)))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    words = [RANGE_SOLVER, *span, "-l", "lg", "--freecells-num", str(cells)]
    subprocess.run(words, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@click.command()
@click.option("--first", default=1, show_default=True)
@click.option("--last", default=5000, show_default=True)
@click.option("--cells", default=4, show_default=True)
@click.option("--seconds", default=1.0, show_default=True, help="For each deal.")
@click.option("--alone", is_flag=True, help="Without fc-solve.")
def main(first: int, last: int, cells: int, seconds: float, alone: bool) -> None:
    rules, numbers = FreeCellRules(cells), range(first, last + 1)
    solve = solver_for(rules).solve
    outcomes, times, dealing, theirs = defaultdict(list), [], 0.0, 0.0
    for batch in (numbers[start : start + BATCH] for start in range(0, len(numbers), BATCH)):
        for number in batch:
            start = time.process_time()
            table, dealt = deal(number, rules), time.process_time()
            outcomes[solve(table, Budget(seconds), write=False).outcome].append(number)
            times.append(time.process_time() - dealt)
            dealing += dealt - start
        if not alone and shutil.which(RANGE_SOLVER):
            theirs += their_seconds(batch, cells)
    for outcome, found in outcomes.items():
        print(f"{outcome}: {len(found)}", "" if outcome is Outcome.WINNABLE else found[:10])
    each = 1000 / len(numbers)
    print(f"Kabal: {sum(times) * each:.3f} ms of CPU a deal, and {dealing * each:.3f} to deal it")
    print(f"  median {1000 * statistics.median(times):.3f} ms, slowest {1000 * max(times):.0f} ms")
    if theirs:
        print(f"fc-solve: {theirs * each:.3f} ms of CPU a deal, with dealing")
        print(f"With dealing, Kabal takes {(sum(times) + dealing) / theirs:.2f} of its time")


if __name__ == "__main__":
    main()
