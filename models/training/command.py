"""`python -m training`: train the nets on rendered scenes, and export them."""

import ctypes
import os
from pathlib import Path

import click
import numpy as np
import torch

from training.loop import train
from training.quantising import quantise
from training.render.assets import debian_assets
from training.streamlining import streamline
from training.supply import packet

CALIBRATION_PACKETS = 4
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
LESSONS = {"finder": "tiles", "namer": "crops"}


@click.command()
@click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/training",
    show_default=True,
    help="Folder for fonts and art, the checkpoint and the exported nets.",
)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option("--steps", type=click.IntRange(1), default=50_000, show_default=True)
def main(work: Path, seed: int, steps: int) -> None:
    """Train the nets and export them. Run it again to resume."""
    assets, _ = debian_assets(work).split()
    # Read by the processes that render, each of which has one core.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    torch.set_num_threads(max(1, (os.cpu_count() or 1) // 2))
    # Or glibc hands every large tensor back to the system, and training is a third slower.
    for option, value in ((M_MMAP_MAX, 0), (M_TRIM_THRESHOLD, 2**31 - 1)):
        ctypes.CDLL("libc.so.6").mallopt(option, value)
    train(steps, work, seed)
    samples = [packet(assets, seed, number) for number in range(CALIBRATION_PACKETS)]
    for name, kind in LESSONS.items():
        pictures = np.concatenate([sample[kind][0] for sample in samples])
        quantise(work / f"float-{name}.onnx", work / f"{name}.onnx", pictures)
    streamline(work / "finder.onnx")
    click.echo(f"finder.onnx and namer.onnx are in {work}")
