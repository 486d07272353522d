"""How the nets' answers are marked, and how a picture is varied each time it is shown."""

from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import (
    avg_pool2d,
    binary_cross_entropy_with_logits,
    cross_entropy,
    logsigmoid,
)

from kabal_vision.cards import finder, namer
from training.finder_lessons import COUNTS, IS_INDEX, POSE_WEIGHT

KIND_WEIGHTS = (1.0, 1.3, 0.3)
# Without the card's end, so that the index alone must do, as it must on a deck unlike ours.
INDEX_ALONE_SHARE = 0.15
# With the small suit sign smudged, so that the big pips are heeded too.
SMUDGED_SHARE, SMUDGE = 0.2, 7
UNDER_RANK = slice(round(namer.GLYPH_ROW + 0.6 * namer.GLYPH), namer.CROP)


def finder_loss(output: Tensor, target: Tensor) -> Tensor:
    """CenterNet's focal loss on the heat, and plain errors on the pose near each mark."""
    target = target.float()
    logits, heat = output[:, finder.HEAT], target[:, finder.HEAT]
    chance, peaks = logits.sigmoid(), heat == 1
    missed = -logsigmoid(logits) * (1 - chance) ** 2
    invented = -logsigmoid(-logits) * chance**2 * (1 - heat) ** 4 * target[:, COUNTS]
    heat_loss = _by_kind(torch.where(peaks, missed, invented)) / _by_kind(peaks).clamp(min=1)

    error = (output - target[:, : finder.CHANNELS]).abs()
    chances = slice(finder.SIDE, finder.UNCOVERED + 1)
    side, uncovered = binary_cross_entropy_with_logits(
        output[:, chances], target[:, chances], reduction="none"
    ).unbind(1)
    glyph, width, length = error[:, finder.SIZES].unbind(1)
    pose = 0.4 * error[:, finder.OFFSET].sum(1) + 0.6 * error[:, finder.UP].sum(1)
    pose += 0.3 * error[:, finder.ACROSS].sum(1) + width + 0.7 * length + 0.3 * uncovered
    pose += target[:, IS_INDEX] * (1.5 * glyph + 0.4 * side)
    weight = target[:, POSE_WEIGHT]
    total: Tensor = heat_loss + (pose * weight).sum() / weight.sum().clamp(min=1)
    return total


def _by_kind(values: Tensor) -> Tensor:
    sums = values.sum((0, 2, 3))
    return torch.stack([weight * sums[kind] for kind, weight in enumerate(KIND_WEIGHTS)]).sum()


def namer_loss(output: Tensor, answers: Tensor) -> Tensor:
    """The card's end is marked alone too, or the index would leave it nothing to learn."""
    whole, glance = output[:, : namer.OUTPUTS], output[:, namer.OUTPUTS :]
    rank, suit, way_round = answers.unbind(1)
    loss = cross_entropy(whole[:, namer.RANKS], rank, label_smoothing=0.003)
    loss += cross_entropy(whole[:, namer.SUITS], suit, label_smoothing=0.001)
    loss += 0.5 * cross_entropy(whole[:, namer.MIRRORED], way_round)
    loss += 0.15 * cross_entropy(glance[:, namer.RANKS], rank)
    return loss + cross_entropy(glance[:, namer.SUITS], suit)


@cache
def _grain() -> Tensor:
    """Drawn once, since new noise for each batch would take a sixth of the time."""
    return torch.randn(3_000_000)


def recoloured(pictures: Tensor) -> Tensor:
    """A picture is shown many times, so its colours and its grain must not give it away."""

    def between(low: float, high: float, channels: int = 1) -> Tensor:
        chance = torch.rand(len(pictures), 1, 1, channels)
        return low + (high - low) * chance

    colours = pictures.float()
    colours = torch.lerp(colours.mean(3, keepdim=True), colours, between(0.7, 1.2))
    colours *= between(0.8, 1.1) * between(0.92, 1.08, 3)
    start = int(torch.randint(len(_grain()) - colours.numel(), ()))
    grain = _grain()[start : start + colours.numel()].view_as(colours)
    return colours.addcmul_(grain, between(-2, 3).relu()).clamp_(0, 255)


def varied_crops(crops: Tensor) -> Tensor:
    """They come in no order, so the first few and the last few are as good as any."""
    crops = recoloured(crops)
    crops[: round(INDEX_ALONE_SHARE * len(crops)), namer.CROP :] = 128
    signs = crops[-round(SMUDGED_SHARE * len(crops)) :, UNDER_RANK].permute(0, 3, 1, 2)
    signs[:] = avg_pool2d(signs, SMUDGE, 1, SMUDGE // 2, count_include_pad=False)
    return crops
