"""New scenes for as long as training runs, rendered and cut up by other processes."""

import multiprocessing
import os
import tempfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache, lru_cache
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from kabal_vision.cards.runtime import Net
from kabal_vision.frames.pixels import lightened
from training import finder_examples, namer_examples
from training.render.assets import Assets
from training.render.paint import Array
from training.render.scene import training_scene
from training.sources import gathered_assets

Packet = dict[str, tuple[Array, Array]]  # "tiles" and "crops": pictures, and their answers

SCENES_PER_PACKET = 12
PACKETS_AHEAD = 3  # for each process


def packet(assets: Assets, seed: int, number: int, finder_net: Net | None = None) -> Packet:
    tiles: list[tuple[Array, Array]] = []
    crops: list[tuple[Array, Array]] = []
    for scene in range(SCENES_PER_PACKET):
        rng = np.random.default_rng([seed, number, scene])
        image, labels, style = training_scene(rng, assets)
        if len(labels):
            image = lightened(image)
            tiles += finder_examples.examples(rng, image, labels)
            crops += namer_examples.examples(rng, image, labels, style, finder_net)
    return {"tiles": _stacked(tiles), "crops": _stacked(crops)}


def _stacked(examples: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    pictures, answers = zip(*examples, strict=True)
    return np.stack(pictures), np.stack(answers)


def packets(work: Path, seed: int, first: int) -> Iterator[Packet]:
    """In order, from `first` on. They travel as files, since a pipe would hold the trainer up."""
    processes = os.cpu_count() or 1
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"))
    coming: deque[Future[dict[str, list[Path]]]] = deque()
    with tempfile.TemporaryDirectory() as folder:
        try:
            for number in count(first):
                coming.append(pool.submit(_write_packet, work, seed, number, Path(folder)))
                if len(coming) >= PACKETS_AHEAD * processes:
                    files = coming.popleft().result()
                    yield {kind: (_taken(one), _taken(two)) for kind, (one, two) in files.items()}
        finally:
            pool.shutdown(cancel_futures=True)


def _taken(file: Path) -> Array:
    array: Array = np.load(file, mmap_mode="c")
    file.unlink()
    return array


def _write_packet(work: Path, seed: int, number: int, folder: Path) -> dict[str, list[Path]]:
    finder = work / "float-finder.onnx"
    finder_net = _latest(finder, finder.stat().st_mtime) if finder.exists() else None
    files = {}
    for kind, arrays in packet(_trained_on(work), seed, number, finder_net).items():
        files[kind] = [folder / f"{number}-{kind}-{part}.npy" for part in range(len(arrays))]
        for file, array in zip(files[kind], arrays, strict=True):
            np.save(file, array)
    return files


@cache
def _trained_on(work: Path) -> Assets:
    cv2.setNumThreads(1)
    os.nice(10)  # so that the trainer is never kept waiting for a core
    return gathered_assets(work).split()[0]


@lru_cache(maxsize=1)
def _latest(finder: Path, _written: float) -> Net:
    return Net(finder, threads=1)
