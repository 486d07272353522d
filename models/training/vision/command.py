"""`python -m training`: train the nets on rendered scenes, and export them."""

import os
from pathlib import Path

import click
import numpy as np

from training.vision.quantisation import feed_bytes, quantise
from training.vision.sources import gathered_assets
from training.vision.supply import examples_of, keep_freed_memory

CALIBRATION_JOBS = 12


@click.command()
@click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/training",
    show_default=True,
    help="Folder for fonts and art, the checkpoint and the exported nets.",
)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    default=20.0,
    show_default=True,
    help="How long to train. The default suits a large GPU, and a CPU needs weeks.",
)
@click.option(
    "--workers",
    type=click.IntRange(1),
    default=max(len(os.sched_getaffinity(0)) - 1, 1),
    help="Processes that render. [default: every core but one]",
)
@click.option("--keep-finder", is_flag=True, help="Train only the namers, for the shipped finder.")
def main(work: Path, seed: int, minutes: float, workers: int, keep_finder: bool) -> None:
    """Train the nets, on a GPU if there is one, and export them. Run it again to resume."""
    # Here, since each worker imports this module and has no use for PyTorch.
    from training.vision.curricula import CURRICULA
    from training.vision.loop import train

    gathered_assets(work)
    keep_freed_memory()
    curricula = {one.name: one for one in CURRICULA if not (keep_finder and one.name == "finder")}
    train(list(curricula.values()), work, seed, 60 * minutes, workers)
    jobs = [examples_of(curricula, work, (seed, 0, job)) for job in range(CALIBRATION_JOBS)]
    for name, curriculum in curricula.items():
        pictures = np.concatenate([examples[name][0] for examples in jobs])
        for net in curriculum.nets():
            quantise(work / f"float-{net}.onnx", file := work / f"{net}.onnx", pictures)
            if net == "finder":
                feed_bytes(file)
            click.echo(file)
