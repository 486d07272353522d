"""How fast the search runs, how much memory it takes, and how soon a command answers."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

HARD = ["--deal", "439", "--draw", "3", "--take-back"]  # a long search leaves it undecided
KABAL = [sys.executable, "-m", "kabal"]


def seconds_of_work(checkout: Path) -> dict[str, float]:
    folders = (str(checkout / folder) for folder in ("app", "engine", "models", "vision"))
    env = os.environ | {"PYTHONPATH": os.pathsep.join(folders)}
    script = Path(__file__).with_name("search_work.py")
    return dict(json.loads(subprocess.check_output([sys.executable, script], env=env)))


def compare(checkouts: list[Path], times: int) -> None:
    """By turns, and by the least processor time, since other load only ever adds to it."""
    rounds = [[seconds_of_work(checkout) for checkout in checkouts] for _ in range(times)]
    for name in rounds[0][0]:
        ours, *theirs = (min(run[name] for run in runs) for runs in zip(*rounds, strict=True))
        print(f"{name}: {ours:.2f} s", *(f"({ours / t:.2f} of the release's)" for t in theirs))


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


@click.command()
@click.option(
    "--release", type=click.Path(True, path_type=Path), help="A checkout to compare with."
)
@click.option("--commands/--no-commands", default=True, help="Also time whole commands.")
@click.option("--rounds", default=5, show_default=True)
def main(release: Path | None, rounds: int, commands: bool) -> None:
    compare([Path(__file__).parents[1], *filter(None, [release])], rounds)
    if not commands:
        return
    with tempfile.TemporaryDirectory() as empty:
        env = os.environ | {"NUMBA_CACHE_DIR": empty}
        command("The first run", "solve", "--deal", "0", "--no-shorten", env=env)
    command("To fill the usual cache", "solve", "--deal", "0", "--no-shorten")
    command("A quick verdict", "solve", "--deal", "0", "--no-shorten")
    command("A search of 1 s", "solve", *HARD)
    command("A search of 10 s", "solve", *HARD, "--seconds", "10")
    command("To a cap of 200 MB", "solve", *HARD, "--seconds", "60", "--memory", "200")
    ctrl_c()


if __name__ == "__main__":
    main()
