"""How the nets' answers are scored."""

import torch
from torch import Tensor
from torch.nn.functional import (
    binary_cross_entropy_with_logits,
    cross_entropy,
    logsigmoid,
    normalize,
)

from kabal_vision.cards import finder, namer
from training.vision.finder_targets import Target
from training.vision.namer_examples import (
    NO_ANSWER,
    RANK,
    SCENE,
    SIGN,
    SUIT,
    SUIT_AND_INK,
    WAY_ROUND,
)

KIND_WEIGHTS = (1.0, 1.5, 0.4)
POSE_WEIGHT, MASK_WEIGHT = 0.8, 1.5
EQUAL_PAIR_WEIGHT = 3  # as they are the rarer


def finder_loss(output: Tensor, target: Target, masks: Tensor) -> Tensor:
    """CenterNet's focal loss on the heat, and plain errors on the pose near each mark."""
    logits, heat = output[:, finder.HEAT], target.heat
    chance, peaks = logits.sigmoid(), heat == 1
    missed = -logsigmoid(logits) * (1 - chance) ** 2
    invented = -logsigmoid(-logits) * chance**2 * (1 - heat) ** 4 * target.counts
    heat_loss = _by_kind(torch.where(peaks, missed, invented)) / _by_kind(peaks).clamp(min=1)

    error = (output[:, : finder.MASKS.start] - target.pose).abs()
    chances = slice(finder.SIDE, finder.UNCOVERED + 1)
    side, uncovered = binary_cross_entropy_with_logits(
        output[:, chances], target.pose[:, chances], reduction="none"
    ).unbind(1)
    glyph, width, length = error[:, finder.SIZES].unbind(1)
    pose = 0.4 * error[:, finder.OFFSET].sum(1) + 0.6 * error[:, finder.UP].sum(1)
    pose += 0.3 * error[:, finder.ACROSS].sum(1) + width + 0.7 * length + 0.3 * uncovered
    pose += target.is_index * (1.5 * glyph + 0.4 * side + 0.2 * error[:, finder.INSET].sum(1))
    pose_loss = (pose * target.weight).sum() / target.weight.sum().clamp(min=1)
    mask_loss = binary_cross_entropy_with_logits(output[:, finder.MASKS], masks)
    total: Tensor = heat_loss + POSE_WEIGHT * pose_loss + MASK_WEIGHT * mask_loss
    return total


def _by_kind(values: Tensor) -> Tensor:
    sums = values.sum((0, 2, 3))
    return torch.stack([weight * sums[kind] for kind, weight in enumerate(KIND_WEIGHTS)]).sum()


def namer_loss(output: Tensor, answers: Tensor) -> Tensor:
    """The card's end is scored alone too, or the index would leave it nothing to learn."""
    sign, suit_and_ink, glance = (
        answers[:, SIGN],
        answers[:, SUIT_AND_INK],
        output[:, namer.OUTPUTS :],
    )
    loss = cross_entropy(output[:, namer.RANK], sign, label_smoothing=0.003)
    loss += cross_entropy(output[:, namer.SUIT], suit_and_ink, label_smoothing=0.002)
    loss += 0.5 * cross_entropy(output[:, namer.MIRRORED], answers[:, WAY_ROUND])
    loss += 0.1 * cross_entropy(glance[:, namer.RANK], sign)
    return loss + 0.6 * cross_entropy(glance[:, namer.SUIT], suit_and_ink)


def pupil_loss(output: Tensor, teacher: Tensor) -> Tensor:
    rank, suit = (
        cross_entropy(output[:, head], teacher[:, head].softmax(1))
        for head in (namer.RANK, namer.SUIT)
    )
    return rank + suit


def embedding_loss(output: Tensor, answers: Tensor) -> Tensor:
    """Both come in runs, and only the crops of one run are compared."""
    scenes = answers[..., SCENE]
    loss = _pair_loss(output[..., namer.RANK_EMBEDDING], answers[..., RANK], scenes)
    return loss + 0.3 * _pair_loss(output[..., namer.SUIT_EMBEDDING], answers[..., SUIT], scenes)


def _pair_loss(embeddings: Tensor, meanings: Tensor, scenes: Tensor) -> Tensor:
    """For two crops of one scene, the cosine should give the odds that their signs are equal."""
    unit, is_known = normalize(embeddings, dim=2), meanings != NO_ANSWER
    logits = namer.SAME_SLOPE * (unit @ unit.mT - namer.SAME_COSINE)
    pairs = (_equal(scenes) & _equal(is_known) & is_known[..., None]).triu(1)
    same = _equal(meanings).float()
    weights = pairs * (1 + (EQUAL_PAIR_WEIGHT - 1) * same)
    errors = binary_cross_entropy_with_logits(logits, same, weights, reduction="sum")
    return 2 * errors / weights.sum().clamp(min=1)


def _equal(runs: Tensor) -> Tensor:
    return runs[:, :, None] == runs[:, None]
