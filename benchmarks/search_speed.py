"""How fast the search runs, how much memory it takes, and how soon a command answers."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import deque

from kabal_engine.dealing import deal
from kabal_engine.games import KlondikeRules
from kabal_engine.klondike.search.packed import pack
from kabal_engine.klondike.search.solving import walk_of
from kabal_engine.legacy import KLONDIKE

HARD_DEAL, HARD_RULES = (
    100533,
    KlondikeRules(3, None, True),
)  # its proof of loss takes several seconds
HARD = ["--deal", str(HARD_DEAL), "--draw", "3", "--take-back"]
KABAL = [sys.executable, "-m", "kabal"]


def states_per_second(states: int, times: int) -> float:
    walk = walk_of(*pack(deal(HARD_DEAL, HARD_RULES)), 10**9)
    start = time.perf_counter()
    for _ in range(times):
        deque(walk.run(states), maxlen=0)
    return states * times / (time.perf_counter() - start)


def command(name: str, *words: str, env: dict[str, str] | None = None) -> None:
    start = time.perf_counter()
    process = subprocess.Popen([*KABAL, *words], stdout=subprocess.DEVNULL, env=env)
    megabytes = os.wait4(process.pid, 0)[2].ru_maxrss / 1000
    print(f"{name}: {time.perf_counter() - start:.2f} s, {megabytes:.0f} MB")


def ctrl_c() -> None:
    words = [*KABAL, "solve", *HARD, "--seconds", "60"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        time.sleep(3)
        start = time.perf_counter()
        process.send_signal(signal.SIGINT)
    print(f"From Ctrl-C to exit: {time.perf_counter() - start:.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as empty:
        env = os.environ | {"NUMBA_CACHE_DIR": empty}
        command("The first run", "solve", "--deal", "0", "--no-shorten", env=env)
    command("To fill the usual cache", "solve", "--deal", "0", "--no-shorten")
    command("A quick verdict", "solve", "--deal", "0", "--no-shorten")
    command("A search of 1 s", "solve", *HARD)
    command("The whole proof", "solve", *HARD, "--seconds", "60")
    command("To a cap of 200 MB", "solve", *HARD, "--seconds", "60", "--memory", "200")
    ctrl_c()
    KLONDIKE.brain()
    print(f"Short searches: {states_per_second(1500, 1000) / 1e6:.1f} M states/s on one core")
    print(f"A long search: {states_per_second(4_000_000, 1) / 1e6:.1f} M states/s on one core")


if __name__ == "__main__":
    main()
