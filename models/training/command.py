"""`python -m training`: train the nets on rendered scenes, and export them."""

import ctypes
import os
from pathlib import Path

import click
import numpy as np
import torch

from training.loop import train
from training.quantising import feed_bytes, quantise
from training.sources import gathered_assets
from training.supply import packet
from training.trainer import DEVICE

CALIBRATION_PACKETS = 3
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
EXAMPLES = {"finder": "tiles", "namer": "crops"}


@click.command()
@click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/training",
    show_default=True,
    help="Folder for fonts and art, the checkpoint and the exported nets.",
)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option("--steps", type=click.IntRange(1), default=30_000, show_default=True)
def main(work: Path, seed: int, steps: int) -> None:
    """Train the nets and export them. Run it again to resume."""
    assets, _ = gathered_assets(work).split()
    # Read by the processes that render, each of which has one core.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    torch.set_num_threads(1 if DEVICE.type == "cuda" else os.cpu_count() or 1)
    # Or glibc hands every large tensor back to the system, and training is a third slower.
    for option, value in ((M_MMAP_MAX, 0), (M_TRIM_THRESHOLD, 2**31 - 1)):
        ctypes.CDLL("libc.so.6").mallopt(option, value)
    train(steps, work, seed)
    samples = [packet(assets, seed, number) for number in range(CALIBRATION_PACKETS)]
    for name, kind in EXAMPLES.items():
        pictures = np.concatenate([sample[kind][0] for sample in samples])
        quantise(work / f"float-{name}.onnx", work / f"{name}.onnx", pictures)
    feed_bytes(work / "finder.onnx")
    click.echo(f"finder.onnx and namer.onnx are in {work}")
