"""Teaches both nets side by side, from one stream of scenes."""

import time
from pathlib import Path
from typing import Any

import click
import torch

from kabal_vision.cards import namer
from training import marking, nets
from training.finder_lessons import TILE
from training.pupils import Examples, Pupil
from training.supply import SCENES_PER_PACKET, packets

TILES, CROPS = 10, 136  # in a batch. Each step also brings one new scene.
BATCHES_KEPT = 2000
HEAD_START = 400  # scenes that are gathered before the first step
LEARNING_RATE = 2e-3
WARM_UP_STEPS = 200  # also after resuming, since a checkpoint holds the weights alone
COOLING_SHARE = 0.6
STEPS_PER_CHECKPOINT = 1000


def train(steps: int, work: Path, seed: int) -> None:
    """Carry on from the last checkpoint. Each leaves the nets in `work`, as float-*.onnx."""
    torch.manual_seed(seed)
    finder_pupil = Pupil(nets.Finder(), marking.finder_loss)
    namer_pupil = Pupil(nets.Namer(), marking.namer_loss)
    pupils, checkpoint = {"finder": finder_pupil, "namer": namer_pupil}, work / "checkpoint.pt"
    saved: dict[str, Any] = {"step": 0, "packet": 0}
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        for name, pupil in pupils.items():
            pupil.resume(saved[name])
    first, taken = saved["step"], 0
    tiles, crops = Examples(TILES * BATCHES_KEPT), Examples(CROPS * BATCHES_KEPT)
    supply, started = packets(work, seed, saved["packet"]), time.monotonic()
    for step in range(first, steps):
        while taken * SCENES_PER_PACKET < step - first + min(HEAD_START, steps):
            packet, taken = next(supply), taken + 1
            tiles.add(*packet["tiles"])
            crops.add(*packet["crops"])
        cooling = (steps - step) / (COOLING_SHARE * steps)
        rate = LEARNING_RATE * min(1, (step - first + 1) / WARM_UP_STEPS, cooling)
        pictures, answers = tiles.drawn(TILES)
        finder_pupil.learn(marking.recoloured(pictures), answers, rate)
        pictures, answers = crops.drawn(CROPS)
        namer_pupil.learn(marking.varied_crops(pictures), answers, rate)
        if (step + 1) % STEPS_PER_CHECKPOINT == 0 or step + 1 == steps:
            losses = ", ".join(f"{name} {one.latest_loss():.4f}" for name, one in pupils.items())
            click.echo(f"Step {step + 1} of {steps}: {losses} ({time.monotonic() - started:.0f} s)")
            axes = "count", "height", "width"
            finder_pupil.export(work / "float-finder.onnx", (TILE, TILE), axes)
            namer_pupil.export(work / "float-namer.onnx", namer.SHAPE, axes[:1])
            place = {"step": step + 1, "packet": saved["packet"] + taken}
            weights = {name: pupil.weights() for name, pupil in pupils.items()}
            torch.save(weights | place, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
