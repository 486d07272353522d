"""A net that is learning, the examples that it learns from, and its export."""

import copy
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from training.render.paint import Array

AVERAGED_STEPS, AVERAGING = 10, 0.05  # every so many steps, the average moves this far
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Half precision is faster only where the hardware does it natively.
HAS_BFLOAT16 = (
    torch.cuda.is_bf16_supported(including_emulation=False)
    if DEVICE.type == "cuda"
    else bool(torch.cpu.get_capabilities().get("avx512_bf16"))
)


class Examples:
    """The latest examples of one kind, to be drawn from at random."""

    def __init__(self, most: int) -> None:
        self._most, self._added = most, 0
        self._stores: list[Tensor] = []

    def add(self, *arrays: Array) -> None:
        new = [torch.from_numpy(array).to(DEVICE) for array in arrays]
        self._stores = self._stores or [one.new_empty(self._most, *one.shape[1:]) for one in new]
        places = (self._added + torch.arange(len(new[0]), device=DEVICE)) % self._most
        for store, one in zip(self._stores, new, strict=True):
            store.index_copy_(0, places, one)
        self._added += len(places)

    def drawn(self, count: int, run: int = 1) -> list[Tensor]:
        """In runs of neighbours, which mostly come from one scene."""
        kept = min(self._added, self._most)
        starts = torch.randint(kept, (count // run, 1), device=DEVICE)
        places = (starts + torch.arange(run, device=DEVICE)).flatten() % kept
        return [store.index_select(0, places) for store in self._stores]


class Trainer:
    def __init__(self, net: nn.Module, loss: Callable[[Tensor, Tensor], Tensor]) -> None:
        self._net = net.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._loss = loss
        self._average: nn.Module = copy.deepcopy(self._net).eval().requires_grad_(False)
        self._optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
        self._losses: list[Tensor] = []

    def learn(self, pictures: Tensor, answers: Tensor, rate: float) -> None:
        self._optimiser.param_groups[0]["lr"] = rate
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=HAS_BFLOAT16):
            outputs = self._net(pictures)
        loss = self._loss(outputs.float(), answers)
        self._optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._optimiser.param_groups[0]["params"], 5)
        self._optimiser.step()
        self._losses.append(loss.detach())
        if len(self._losses) % AVERAGED_STEPS == 0:
            latest = self._net.state_dict()
            for name, values in self._average.state_dict().items():
                if values.is_floating_point():
                    values.lerp_(latest[name], AVERAGING)

    def latest_loss(self) -> float:
        """The mean since it was last asked for."""
        losses, self._losses = self._losses, []
        return float(torch.stack(losses).mean())

    def weights(self) -> dict[str, Tensor]:
        return self._average.state_dict()

    def resume(self, weights: dict[str, Tensor]) -> None:
        self._net.load_state_dict(weights)
        self._average.load_state_dict(weights)

    def export(self, file: Path, shape: tuple[int, int], free_axes: tuple[str, ...]) -> None:
        unfinished = file.with_suffix(".part")
        # The tracing exporter, because the newer one writes source paths into the file.
        torch.onnx.export(
            copy.deepcopy(self._average).cpu(),
            (torch.zeros(2, *shape, 3, dtype=torch.uint8),),
            unfinished,
            input_names=["pictures"],
            dynamic_axes={"pictures": dict(enumerate(free_axes))},
            opset_version=17,
            dynamo=False,
        )
        onnx.checker.check_model(unfinished.read_bytes())
        unfinished.replace(file)
