"""`python -m training`: render the scenes, train both nets and export them."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click
import cv2
import torch
from numpy.random import default_rng
from tqdm import tqdm

from kabal_vision import namer
from kabal_vision.runtime import Net
from training import finder_lessons, namer_lessons
from training.loop import Course, export, train
from training.nets import Finder, Namer
from training.quantising import quantise
from training.render.assets import debian_assets
from training.shards import Scenes, render_shard, shard_file

SHARDS = 88
FINDER_STEPS, NAMER_STEPS = 28_000, 30_000
# After this share of both courses, the namer also learns from crops that the young finder cuts.
EARLY_SHARE = 0.175
# Without these, glibc hands every large tensor back to the system and training is a third slower.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**31)}


def _use_one_core() -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)


def teach_finder(work: Path, seed: int, size: float, share: float) -> None:
    examples = partial(finder_lessons.examples, Scenes(work / "scenes"))
    steps = round(FINDER_STEPS * size)
    course = Course("finder", Finder, examples, finder_lessons.loss, batch=12, steps=steps)
    net = train(course, work, seed, round(share * steps))
    tile = finder_lessons.TILE, finder_lessons.TILE
    export(net, work / "float-finder.onnx", tile, {0: "count", 1: "height", 2: "width"})
    if share == 1:
        quantise(work / "float-finder.onnx", work / "finder.onnx", examples(default_rng(seed)))


def teach_namer(work: Path, seed: int, size: float, share: float) -> None:
    finder_net = Net(work / "young-finder.onnx", threads=1) if share > EARLY_SHARE else None
    examples = partial(namer_lessons.examples, Scenes(work / "scenes"), finder_net=finder_net)
    steps = round(NAMER_STEPS * size)
    course = Course("namer", Namer, examples, namer_lessons.loss, batch=96, steps=steps)
    net = train(course, work, seed, round(share * steps))
    export(net, work / "float-namer.onnx", namer.SHAPE, {0: "count"})
    if share == 1:
        quantise(work / "float-namer.onnx", work / "namer.onnx", examples(default_rng(seed)))


@click.command()
@click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/training",
    show_default=True,
    help="Folder for scenes, checkpoints and the exported nets.",
)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option(
    "--size",
    type=click.FloatRange(0.001),
    default=1.0,
    show_default=True,
    help="Multiplies the number of scenes and of steps.",
)
def main(work: Path, seed: int, size: float) -> None:
    """Render scenes, train both nets and export them. Run it again to resume."""
    (work / "scenes").mkdir(parents=True, exist_ok=True)
    os.environ.update(KEEP_MEMORY)
    with ProcessPoolExecutor(None, multiprocessing.get_context("spawn"), _use_one_core) as pool:
        shards = range(max(1, round(SHARDS * size)))
        missing = [n for n in shards if not shard_file(work / "scenes", n).exists()]
        if missing:
            assets, _ = debian_assets(work / "decks").split()
            render = partial(render_shard, work / "scenes", assets, seed)
            list(tqdm(pool.map(render, missing), "scenes", len(missing)))
        young_finder = work / "young-finder.onnx"
        for share in (EARLY_SHARE, 1.0):
            jobs = [
                pool.submit(teach, work, seed, size, share) for teach in (teach_finder, teach_namer)
            ]
            for job in jobs:
                job.result()
            if not young_finder.exists():
                young_finder.write_bytes((work / "float-finder.onnx").read_bytes())
    click.echo(f"finder.onnx and namer.onnx are in {work}")
