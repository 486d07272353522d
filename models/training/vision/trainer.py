"""The nets of one curriculum in training, with their optimiser and their examples."""

import copy
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import nn

from training.vision.curricula import Curriculum
from training.vision.optimiser import Optimiser
from training.vision.render.paint import Array
from training.vision.replay import ReplayBuffer

LONGEST_GRADIENT = 5


class Trainer:
    def __init__(
        self, curriculum: Curriculum, first: list[Array], room: int, device: torch.device
    ) -> None:
        self.curriculum, self.steps = curriculum, 0
        self.nets = nn.ModuleDict(curriculum.nets()).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.optimiser = Optimiser(self.nets)
        self._is_cuda = device.type == "cuda"
        self.examples = ReplayBuffer(first, room, device)
        self.examples.add(first)
        self._batch = curriculum.batches[self._is_cuda]
        self._loss = torch.zeros((), device=device)
        self._stream = torch.cuda.Stream() if self._is_cuda else None  # type: ignore[no-untyped-call]
        self._replay: Callable[[], None] | None = None

    @property
    def loss(self) -> float:
        """The mean of the last few hundred steps."""
        return self._loss.item()

    def step(self, rate: float, count: int) -> None:
        """On a GPU it returns at once, and the trainers learn side by side."""
        with torch.cuda.stream(self._stream):
            self._replay = self._replay or (self._recorded() if self._is_cuda else self._learn)
            self.optimiser.rate.fill_(rate)
            for _ in range(count):
                self._replay()
        self.steps += count

    def _learn(self) -> None:
        self.nets.zero_grad()
        loss = self.curriculum.loss(
            self.nets, self.examples.sample(self._batch, self.curriculum.run)
        )
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.nets.parameters(), LONGEST_GRADIENT)
        self.optimiser.step()
        self._loss.lerp_(loss.detach(), 0.005)

    def _recorded(self) -> Callable[[], None]:
        """As a CUDA graph, since launching the kernels one by one takes longer than they do."""
        for _ in range(3):
            self._learn()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=self._stream):
            self._learn()
        return graph.replay

    def state(self) -> list[Any]:
        return [self.steps, self.nets.state_dict(), self.optimiser.state()]

    def resume(self, state: list[Any]) -> None:
        self.steps = state[0]
        self.nets.load_state_dict(state[1])
        self.optimiser.resume(state[2])

    def export(self, name: str, file: Path) -> None:
        unfinished = file.with_suffix(".part")
        # The tracing exporter, because the newer one writes source paths into the file.
        torch.onnx.export(
            copy.deepcopy(self.nets[name]).cpu().eval(),
            (torch.zeros(2, *self.curriculum.shape, 3, dtype=torch.uint8),),
            unfinished,
            input_names=["pictures"],
            dynamic_axes={"pictures": dict(enumerate(self.curriculum.free_axes))},
            opset_version=17,
            dynamo=False,
        )
        onnx.checker.check_model(unfinished.read_bytes())
        unfinished.replace(file)
