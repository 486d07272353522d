"""Renders scenes and cuts examples from them, in other processes, for as long as is wanted."""

import ctypes
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Collection, Generator
from functools import cache, lru_cache
from itertools import count
from pathlib import Path

import cv2
import numpy as np

import kabal_models
from kabal_vision.cards.runtime import OnnxNet
from kabal_vision.frames.pixels import lightened
from training.vision import finder_examples, namer_examples
from training.vision.render.assets import Assets
from training.vision.render.paint import Array
from training.vision.render.training_scenes import training_scene
from training.vision.sources import gathered_assets

Examples = dict[str, list[Array]]  # for each curriculum, arrays with a row for each example

SCENES_PER_JOB, JOBS_PER_WORKER = 4, 24
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def supply(
    names: Collection[str], work: Path, seed: tuple[int, ...], workers: int
) -> Generator[list[Examples], None, None]:
    """Each time, whatever has become ready. Only the first time does it wait."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with multiprocessing.get_context("spawn").Pool(workers, _on_one_core) as pool:
        started = (pool.apply_async(examples_of, (names, work, (*seed, job))) for job in count())
        jobs = deque(next(started) for _ in range(JOBS_PER_WORKER * workers))
        jobs[0].wait()
        while True:
            ready = [job for job in jobs if job.ready()]
            for job in ready:
                jobs.remove(job)
                jobs.append(next(started))
            yield [job.get() for job in ready]


def examples_of(names: Collection[str], work: Path, seed: tuple[int, ...]) -> Examples:
    """The namers learn the false alarms of the shipped finder, or of a new one as it last was."""
    rng, made = np.random.default_rng(seed), {name: list[tuple[Array, ...]]() for name in names}
    file = work / "float-finder.onnx" if "finder" in names else kabal_models.FOLDER / "finder.onnx"
    finder = _loaded(file, file.stat().st_mtime) if file.exists() else None
    while len(made["namers"]) < SCENES_PER_JOB:
        scene = training_scene(rng, _trained_on(work))
        if len(scene.labels):
            scene = scene._replace(picture=lightened(scene.picture))
            made["namers"] += filter(None, [namer_examples.examples(rng, scene, finder)])
            if "finder" in names:
                made["finder"].append(finder_examples.example(rng, scene))
    return {name: list(map(np.concatenate, zip(*made[name], strict=True))) for name in made}


def keep_freed_memory() -> None:
    """Or glibc hands every large array back to the system, and the work is a third slower."""
    for option, value in ((M_MMAP_MAX, 0), (M_TRIM_THRESHOLD, 2**31 - 1)):
        ctypes.CDLL("libc.so.6").mallopt(option, value)


def _on_one_core() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cv2.setNumThreads(1)
    keep_freed_memory()
    os.nice(5)  # the process that feeds a GPU must never wait for a core


@lru_cache(maxsize=1)
def _loaded(file: Path, _changed: float) -> OnnxNet:
    return OnnxNet(file, threads=1)


@cache
def _trained_on(work: Path) -> Assets:
    return gathered_assets(work).split()[0]
