"""Rendered scenes on disk. A shard depends only on the seed and its number."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from training.render.assets import Assets
from training.render.paint import Array, Rng
from training.render.scene import training_scene

SCENES_PER_SHARD = 250


def shard_file(folder: Path, number: int) -> Path:
    return folder / f"{number:04}.npz"


def render_shard(folder: Path, assets: Assets, seed: int, number: int) -> None:
    jpegs, labels = [], []
    for scene in range(SCENES_PER_SHARD):
        rng = np.random.default_rng([seed, number, scene])
        image, marks = training_scene(rng, assets)
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))]
        jpegs.append(cv2.imencode(".jpg", image, quality)[1].ravel())
        labels.append(marks)
    unfinished = shard_file(folder, number).with_suffix(".part")
    with unfinished.open("wb") as file:
        np.savez(
            file,
            jpegs=np.concatenate(jpegs),
            labels=np.concatenate(labels),
            ends=np.cumsum(
                [[len(jpeg), len(marks)] for jpeg, marks in zip(jpegs, labels, strict=True)], axis=0
            ),
        )
    unfinished.replace(shard_file(folder, number))


class Scenes:
    """Every shard in a folder, held in memory as JPEG."""

    def __init__(self, folder: Path) -> None:
        self._scenes: list[tuple[Array, Array]] = []
        for file in sorted(folder.glob("*.npz")):
            with np.load(file) as shard:
                ends = shard["ends"][:-1]
                jpegs = np.split(shard["jpegs"], ends[:, 0])
                self._scenes += zip(jpegs, np.split(shard["labels"], ends[:, 1]), strict=True)

    def endlessly(self, rng: Rng) -> Iterator[tuple[Array, Array]]:
        while True:
            for number in rng.permutation(len(self._scenes)):
                jpeg, labels = self._scenes[number]
                yield np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), labels.copy()
