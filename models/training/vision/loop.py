"""Trains the nets for a given time, from a checkpoint if there is one."""

import signal
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import click
import torch

from training.vision.curricula import Curriculum
from training.vision.supply import supply
from training.vision.trainer import Trainer

LEARNING_RATE, WARM_UP_SHARE, COOLING_SHARE = 0.012, 0.01, 0.7
CHECKPOINTS = 10
GPU_STEPS = 8  # between two deliveries of examples
CPU_BUFFERS, GPU_BUFFERS = 4 * 2**30, 0.75  # bytes, and a share of the GPU's memory


def train(
    curricula: Sequence[Curriculum], work: Path, seed: int, seconds: float, workers: int
) -> None:
    """Each checkpoint leaves the nets in `work`, as float-NAME.onnx. Ctrl-C makes one and stops."""
    interrupted = threading.Event()
    signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    checkpoint = work / "checkpoint.pt"
    spent, states = (
        torch.load(checkpoint, device) if checkpoint.exists() else (0.0, dict[str, Any]())
    )
    torch.manual_seed(seed + round(spent))
    room = GPU_BUFFERS * torch.cuda.mem_get_info()[1] if device.type == "cuda" else CPU_BUFFERS
    names, share = [one.name for one in curricula], int(room / len(curricula))
    with closing(supply(names, work, (seed, round(spent)), workers)) as deliveries:
        first = next(deliveries)[0]
        trainers = [Trainer(one, first[one.name], share, device) for one in curricula]
        for trainer in trainers:
            if state := states.get(trainer.curriculum.name):
                trainer.resume(state)
        _step(trainers, 0, device)  # slow on a GPU, and meanwhile the examples pile up
        start, saved = time.monotonic() - spent, spent
        while spent < seconds:
            delivery, done = next(deliveries), spent / seconds
            rate = LEARNING_RATE * min(1, done / WARM_UP_SHARE, (1 - done) / COOLING_SHARE)
            for examples in delivery:
                for trainer in trainers:
                    trainer.examples.add(examples[trainer.curriculum.name])
            _step(trainers, rate, device)
            spent = time.monotonic() - start
            if interrupted.is_set() or spent >= min(saved + seconds / CHECKPOINTS, seconds):
                _save(trainers, saved := spent, checkpoint)
            if interrupted.is_set():
                raise click.Abort


def _step(trainers: list[Trainer], rate: float, device: torch.device) -> None:
    """The examples must not change while a GPU reads them."""
    torch.get_device_module(device).synchronize()
    for trainer in trainers:
        trainer.step(rate, GPU_STEPS if device.type == "cuda" else 1)
    torch.get_device_module(device).synchronize()


def _save(trainers: list[Trainer], spent: float, checkpoint: Path) -> None:
    unfinished = checkpoint.with_suffix(".part")
    torch.save([spent, {one.curriculum.name: one.state() for one in trainers}], unfinished)
    unfinished.replace(checkpoint)
    for trainer in trainers:
        name, added = trainer.curriculum.name, trainer.examples.added
        for net in trainer.nets:
            trainer.export(net, checkpoint.with_name(f"float-{net}.onnx"))
        progress = f"{trainer.steps} steps, {added} new examples, loss {trainer.loss:.3f}"
        click.echo(f"{name}: {spent / 60:.1f} minutes, {progress}")
