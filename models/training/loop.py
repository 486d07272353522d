"""The training loop that both nets share, and their export."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import tqdm

from training.render.paint import Array, Rng

Examples = Iterator[tuple[Array, Array]]

STEPS_PER_CHECKPOINT = 500
BATCHES_SHUFFLED_TOGETHER = 50
WARM_UP_STEPS = 200
COOLING_SHARE = 0.35
LEARNING_RATE = 3e-3
# Half precision is faster only where the processor does it natively.
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@dataclass(frozen=True)
class Course:
    name: str
    net: Callable[[], nn.Module]
    examples: Callable[[Rng], Examples]
    loss: Callable[[Tensor, Tensor], Tensor]
    batch: int
    steps: int


def train(course: Course, work: Path, seed: int, until: int) -> nn.Module:
    """Carry on from the last checkpoint to step `until`, and give the averaged net."""
    torch.manual_seed(seed)
    net = course.net().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    blend = get_ema_multi_avg_fn(0.995)  # type: ignore[no-untyped-call]
    average = AveragedModel(net, multi_avg_fn=blend, use_buffers=True)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    parts = {"net": net, "average": average, "optimiser": optimiser}
    checkpoint, done = work / f"{course.name}.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    progress = tqdm(desc=course.name, total=course.steps, initial=done, mininterval=10)
    for first in range(done, until, STEPS_PER_CHECKPOINT):
        # Seeded by the step, so that a resumed run sees what an unbroken one would.
        rng = np.random.default_rng([seed, first])
        last, losses = min(first + STEPS_PER_CHECKPOINT, until), []
        for step, (pictures, targets) in zip(
            range(first, last), _batches(course, rng), strict=False
        ):
            cooling = (course.steps - step) / (COOLING_SHARE * course.steps)
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(
                1, (step + 1) / WARM_UP_STEPS, cooling
            )
            with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
                outputs = net(pictures)
            loss = course.loss(outputs.float(), targets)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(net.parameters(), 5)
            optimiser.step()
            average.update_parameters(net)
            losses.append(loss.item())
            progress.update()
        progress.write(f"{course.name} step {last}: loss {np.mean(losses):.4f}")
        unfinished = checkpoint.with_suffix(".part")
        torch.save(
            {name: part.state_dict() for name, part in parts.items()} | {"step": last}, unfinished
        )
        unfinished.replace(checkpoint)
    progress.close()
    return average.module.eval()


def _batches(course: Course, rng: Rng) -> Iterator[tuple[Tensor, Tensor]]:
    examples = course.examples(rng)
    while True:
        pool = list(islice(examples, course.batch * BATCHES_SHUFFLED_TOGETHER))
        for batch in rng.permutation(len(pool)).reshape(-1, course.batch):
            pictures, targets = zip(*(pool[n] for n in batch), strict=True)
            yield torch.from_numpy(np.stack(pictures)), torch.from_numpy(np.stack(targets))


def export(net: nn.Module, file: Path, shape: tuple[int, int], free_axes: dict[int, str]) -> None:
    sample = torch.zeros(2, *shape, 3, dtype=torch.uint8)
    unfinished = file.with_suffix(".part")
    # The tracing exporter, because the newer one writes source paths into the file.
    torch.onnx.export(
        net,
        (sample,),
        unfinished,
        input_names=["pictures"],
        dynamic_axes={"pictures": free_axes},
        opset_version=17,
        dynamo=False,
    )
    onnx.checker.check_model(unfinished.read_bytes())
    unfinished.replace(file)
