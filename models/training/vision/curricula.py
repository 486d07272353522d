"""What each net is shown at a step, and how it is scored."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from kabal_vision.cards import finder, namer
from training.vision import losses, nets
from training.vision.augmentation import TILE, varied_crops, varied_tiles
from training.vision.finder_targets import target_of

RUN = 16  # neighbouring crops, mostly from one scene, that stay together in a batch
DOUBTFUL_SHARE = 1 / 3


@dataclass(frozen=True)
class Curriculum:
    name: str
    nets: Callable[[], dict[str, nn.Module]]  # by the names of their files
    loss: Callable[[nn.ModuleDict, list[Tensor]], Tensor]
    shape: tuple[int, int]
    free_axes: tuple[str, ...]
    batches: tuple[int, int]  # on a CPU and on a GPU
    run: int


def _finder_loss(learners: nn.ModuleDict, batch: list[Tensor]) -> Tensor:
    tiles, masks, marks = varied_tiles(*batch)
    target = target_of(marks, TILE // finder.STRIDE)
    return losses.finder_loss(_output(learners["finder"], tiles), target, masks)


def _namers_loss(learners: nn.ModuleDict, batch: list[Tensor]) -> Tensor:
    """The careful namer learns from crops that the quick one doubts, and teaches it in turn."""
    crops, answers = varied_crops(batch[0]), batch[1]
    quick = _output(learners["namer"], crops)
    hard = _doubtful(quick.detach())
    careful = _output(learners["careful_namer"], crops.index_select(0, hard))
    loss = losses.namer_loss(quick, answers) + losses.namer_loss(careful, answers[hard])
    # A table has embeddings of both namers, so the two must agree on them.
    for output in (quick, quick.detach().index_copy(0, hard, careful)):
        loss += losses.embedding_loss(
            torch.unflatten(output, 0, (-1, RUN)), torch.unflatten(answers, 0, (-1, RUN))
        )
    return loss + DOUBTFUL_SHARE * losses.pupil_loss(quick.index_select(0, hard), careful.detach())


def _doubtful(output: Tensor) -> Tensor:
    """Rows drawn by the doubt in them. The answers play no part, so the odds learned stay true."""
    rank, sign = output[:, namer.RANK].softmax(1).max(1)
    suit = output[:, namer.SUIT].softmax(1).view(len(output), namer.SHAPES, -1).sum(2).amax(1)
    doubt = 1 - rank * torch.where(sign < namer.JOKER, suit, 1)
    luck = torch.empty_like(doubt).exponential_()
    return (doubt / luck).topk(round(DOUBTFUL_SHARE * len(doubt)), sorted=False).indices


def _output(net: nn.Module, pictures: Tensor) -> Tensor:
    """bfloat16 is twice as fast where the processor has it, and far slower where not."""
    has_it = pictures.is_cuda or torch.cpu.get_capabilities().get("avx512_bf16", False)
    with torch.autocast(pictures.device.type, torch.bfloat16, has_it, cache_enabled=False):
        output: Tensor = net(pictures)
    return output.float()


def _finder() -> dict[str, nn.Module]:
    return {"finder": nets.Finder()}


def _namers() -> dict[str, nn.Module]:
    return {"namer": nets.Namer(*nets.QUICK), "careful_namer": nets.Namer(*nets.CAREFUL)}


CURRICULA = (
    Curriculum(
        "finder", _finder, _finder_loss, (TILE, TILE), ("count", "height", "width"), (8, 96), 1
    ),
    Curriculum("namers", _namers, _namers_loss, namer.SHAPE, ("count",), (48, 2304), RUN),
)
