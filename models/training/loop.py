"""Trains both nets side by side, from one stream of scenes."""

import time
from pathlib import Path
from typing import Any

import click
import torch

from kabal_vision.cards import namer
from training import losses, nets
from training.finder_examples import TILE
from training.supply import SCENES_PER_PACKET, packets
from training.trainer import DEVICE, Examples, Trainer

TILES, CROPS = 96, 1024  # in a batch
CROPS_IN_A_RUN = 16
NEW_SCENES = 3  # for each step
BYTES_PER_BATCH = 34_000_000
MEMORY_FOR_EXAMPLES = 6_000_000_000  # on a CPU; on a GPU it is two thirds of what that has
HEAD_START = 300  # scenes that are gathered before the first step
LEARNING_RATE = 4e-3
WARM_UP_STEPS = 200  # also after resuming, since a checkpoint holds the weights alone
COOLING_SHARE = 0.6
STEPS_PER_CHECKPOINT = 2000


def train(steps: int, work: Path, seed: int) -> None:
    """Carry on from the last checkpoint. Each leaves the nets in `work`, as float-*.onnx."""
    torch.manual_seed(seed)
    torch.backends.cudnn.benchmark = True
    trainers = {
        "finder": Trainer(nets.Finder(), losses.finder_loss),
        "namer": Trainer(nets.Namer(), losses.namer_loss),
    }
    saved: dict[str, Any] = {"step": 0, "packet": 0}
    if (checkpoint := work / "checkpoint.pt").exists():
        saved = torch.load(checkpoint, DEVICE)
        for name, trainer in trainers.items():
            trainer.resume(saved[name])
    memory = 2 * torch.cuda.mem_get_info()[0] // 3 if DEVICE.type == "cuda" else MEMORY_FOR_EXAMPLES
    tiles, crops = (Examples(memory // BYTES_PER_BATCH * batch) for batch in (TILES, CROPS))
    first, taken, waited = saved["step"], 0, 0.0
    supply, started = packets(work, seed, saved["packet"]), time.monotonic()
    for step in range(first, steps):
        while taken * SCENES_PER_PACKET < NEW_SCENES * (step - first) + min(HEAD_START, steps):
            asked = time.monotonic()
            packet, taken = next(supply), taken + 1
            waited += time.monotonic() - asked
            tiles.add(*packet["tiles"])
            crops.add(*packet["crops"])
        cooling = (steps - step) / (COOLING_SHARE * steps)
        rate = LEARNING_RATE * min(1, (step - first + 1) / WARM_UP_STEPS, cooling)
        pictures, answers = tiles.drawn(TILES)
        trainers["finder"].learn(losses.recoloured(pictures), answers, rate)
        pictures, answers = crops.drawn(CROPS, CROPS_IN_A_RUN)
        trainers["namer"].learn(losses.varied_crops(pictures), answers, rate)
        if (step + 1) % STEPS_PER_CHECKPOINT == 0 or step + 1 == steps:
            latest = ", ".join(f"{name} {one.latest_loss():.4f}" for name, one in trainers.items())
            took = f"{time.monotonic() - started:.0f} s, {waited:.0f} s of it waiting for scenes"
            click.echo(f"Step {step + 1} of {steps}: {latest} ({took})")
            _save(trainers, checkpoint, {"step": step + 1, "packet": saved["packet"] + taken})


def _save(trainers: dict[str, Trainer], checkpoint: Path, place: dict[str, int]) -> None:
    axes = "count", "height", "width"
    trainers["finder"].export(checkpoint.with_name("float-finder.onnx"), (TILE, TILE), axes)
    trainers["namer"].export(checkpoint.with_name("float-namer.onnx"), namer.SHAPE, axes[:1])
    weights = {name: trainer.weights() for name, trainer in trainers.items()}
    torch.save(weights | place, checkpoint.with_suffix(".part"))
    checkpoint.with_suffix(".part").replace(checkpoint)
