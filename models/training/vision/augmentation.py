"""Varies an example each time that it is shown, on the device that trains."""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, grid_sample, interpolate

from kabal_vision.cards import finder, namer
from training.vision.finder_examples import AT, SIDE, VISIBLE

TILE = 224
# Without the card's end, so that the index alone must do, as it must on a deck unlike ours.
INDEX_ALONE = 0.06
BEND = 0.018  # in halves of a crop, so that the signs take shapes that no font has
# With the small suit sign smudged, so that the big pips are heeded too.
SMUDGED, SMUDGE = 0.08, 7
UNDER_RANK = slice(round(namer.GLYPH_ROW + 0.6 * namer.GLYPH), namer.CROP)


class _Dice:
    """Random numbers, one for each picture of a batch."""

    def __init__(self, pictures: Tensor) -> None:
        self._count, self._device = len(pictures), pictures.device

    def uniform(self, low: float, high: float, *shape: int) -> Tensor:
        return low + (high - low) * torch.rand(self._count, *shape, device=self._device)

    def normal(self, spread: float, *shape: int) -> Tensor:
        return spread * torch.randn(self._count, *shape, device=self._device)

    def chance(self, share: float, *shape: int) -> Tensor:
        return self.uniform(0, 1, *shape) < share


def varied_tiles(pictures: Tensor, masks: Tensor, marks: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """A part of each picture, turned, zoomed and lit anew, with its masks and marks."""
    dice = _Dice(pictures)
    is_resampled = dice.chance(0.5)  # which blurs a little, so the rest keep their pixels
    angle = torch.pi / 2 * dice.uniform(0, 4).floor() * dice.chance(0.5)
    angle += torch.where(dice.chance(0.15), dice.uniform(0, 7), dice.normal(0.06)) * is_resampled
    zoom = dice.normal(0.1) * is_resampled
    mirror = torch.where(dice.chance(0.05), -1.0, 1.0)
    turn = _turn(angle, mirror)
    to_source = turn / zoom.exp()[:, None, None]
    # Nearer the middle, where the cards are, as each is the sum of two throws.
    centre = (SIDE / 2 + dice.uniform(-0.27, 0.27, 2, 2).sum(1) * (SIDE - TILE)).round()

    def sampled(images: Tensor, size: int) -> Tensor:
        grid = _grid(to_source * TILE / SIDE, 2 * centre / SIDE - 1, size)
        return grid_sample(images.permute(0, 3, 1, 2).float(), grid, "bilinear", "border", False)

    moved = marks.clone()
    moved[..., AT] = (marks[..., AT] - centre[:, None]) @ turn * zoom.exp()[
        :, None, None
    ] + TILE / 2
    moved[..., finder.UP] = marks[..., finder.UP] @ turn
    moved[..., finder.ACROSS] = marks[..., finder.ACROSS] @ turn * mirror[:, None, None]
    moved[..., finder.SIZES] += zoom[:, None, None]
    moved[..., finder.SIDE] = 0.5 + (marks[..., finder.SIDE] - 0.5) * mirror[:, None]
    # A mark that the tile's edge cuts is neither asked for nor forbidden.
    is_cut = ((moved[..., AT] - TILE / 2).abs() > TILE / 2 - 3).any(-1)
    moved[..., VISIBLE] *= 1 - 0.5 * is_cut
    tiles = _relit(sampled(pictures, TILE), hue=0.12).permute(0, 2, 3, 1)
    return tiles, sampled(masks, TILE // finder.STRIDE) / 255, moved


def varied_crops(crops: Tensor) -> Tensor:
    dice, parts = _Dice(crops), []
    for part in crops.permute(0, 3, 1, 2).float().chunk(2, dim=2):
        is_resampled = dice.chance(0.5, 1, 1)
        skew = torch.eye(2, device=crops.device) + dice.normal(0.035, 2, 2) * is_resampled
        grid = _grid(skew, dice.normal(0.025, 2) * is_resampled[:, 0], namer.CROP)
        bends = interpolate(dice.normal(BEND, 2, 8, 8), part.shape[2:], mode="bilinear")
        grid += bends.permute(0, 2, 3, 1) * is_resampled[..., None]
        parts.append(grid_sample(part, grid, "bilinear", "border", False))
    varied = _relit(torch.cat(parts, dim=2), hue=0.04)
    signs, end = varied[:, :, UNDER_RANK], varied[:, :, namer.CROP :]
    smudged = avg_pool2d(signs, SMUDGE, 1, SMUDGE // 2, count_include_pad=False)
    signs[:] = torch.where(dice.chance(SMUDGED, 1, 1, 1), smudged, signs)
    end.masked_fill_(dice.chance(INDEX_ALONE, 1, 1, 1), 128)
    return varied.permute(0, 2, 3, 1)


def _turn(angle: Tensor, mirror: Tensor) -> Tensor:
    cos, sin = angle.cos(), angle.sin()
    return torch.stack([cos * mirror, -sin, sin * mirror, cos], 1).view(-1, 2, 2)


def _grid(matrix: Tensor, shift: Tensor, size: int) -> Tensor:
    """As `affine_grid`, which cannot be part of a CUDA graph."""
    steps = (2 * torch.arange(size, device=matrix.device) + 1) / size - 1
    across, down = matrix[:, None, None].unbind(-1)
    return steps[:, None] * across + (steps[:, None, None] * down + shift[:, None, None])


def _relit(pictures: Tensor, hue: float) -> Tensor:
    """Other colours, uneven light, and more or less sharpness and noise."""
    dice = _Dice(pictures)
    each = 1, 1, 1
    grey = pictures.mean(1, keepdim=True)
    colours = (pictures - grey) * dice.uniform(0.65, 1.25, *each)
    turned = (colours.roll(1, 1) - colours.roll(2, 1)) * dice.normal(hue, *each)
    light = dice.normal(0.07, 1, 4, 4) + dice.normal(0.04, 3, 1, 1) + dice.uniform(-0.2, 0.1, *each)
    light = interpolate(light.exp(), pictures.shape[2:], mode="bilinear")
    lit = ((grey + colours + turned) * light / 255).clamp(0, 1) ** dice.normal(0.13, *each).exp()
    soft = avg_pool2d(lit, 3, 1, 1, count_include_pad=False)
    lit = lit.lerp(soft, dice.uniform(-0.9, 0.7, *each) * dice.chance(0.4, *each))
    noise = torch.randn_like(grey) * dice.uniform(0, 5, *each) * dice.chance(0.4, *each)
    varied: Tensor = (255 * lit + noise).clamp(0, 255)
    return varied
