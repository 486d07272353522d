"""The nets. All take BGR bytes, so that no caller has to know how they are scaled."""

import torch
from torch import Tensor, nn

from kabal_vision.cards import finder, namer

RARE_MARK_LOGIT = -4.5
GLANCE_SHARE = 0.7
LOGITS = namer.MIRRORED.stop

# The channels and the residual layers at each size, for the index and for the card's end.
Stages = tuple[tuple[int, int], ...]
QUICK = ((32, 0), (64, 1), (96, 1), (128, 1)), ((48, 0), (64, 2), (96, 1))
CAREFUL = ((48, 1), (96, 3), (160, 2), (224, 1)), ((48, 0), (80, 2), (128, 2), (128, 1))


def _normalised(convolution: nn.Conv2d) -> nn.Module:
    norm = nn.BatchNorm2d(convolution.out_channels)
    return nn.Sequential(convolution, norm, nn.ReLU(inplace=True))


def _layer(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    return _normalised(nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False))


class _Stem(nn.Module):
    """The first layer. Three channels are slow, so `stride` pixels in a row pass for one."""

    def __init__(self, outputs: int, stride: int, groups: int) -> None:
        super().__init__()
        self.channels = 3 * stride
        size, padding = (stride + 2, groups), (1, (groups - 1) // 2)
        self.layer = _normalised(
            nn.Conv2d(self.channels, outputs, size, (stride, 1), padding, bias=False)
        )

    def forward(self, pictures: Tensor) -> Tensor:
        grouped = pictures.reshape(pictures.shape[0], pictures.shape[1], -1, self.channels)
        features: Tensor = self.layer(grouped.permute(0, 3, 1, 2))
        return features


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.layer = _layer(channels, channels)

    def forward(self, features: Tensor) -> Tensor:
        result: Tensor = features + self.layer(features)
        return result


class Finder(nn.Module):
    """A small U-net. Fine layers are the costly ones, so each of its finest cells gives four."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_Stem(48, 4, 2), _layer(48, 64, 2), _Residual(64))
        self.middle = nn.Sequential(_layer(64, 96, 2), _Residual(96), _Residual(96))
        self.coarse = nn.Sequential(
            _layer(96, 128, 2), *(_Residual(128) for _ in range(3)), _layer(128, 96, size=1)
        )
        self.middle_again = nn.Sequential(_Residual(96), _Residual(96), _layer(96, 64, size=1))
        self.fine_again = nn.Sequential(_Residual(64), _layer(64, 96, size=1))
        self.head = nn.Linear(96, 4 * finder.CHANNELS)
        nn.init.constant_(self.head.bias[: 4 * finder.HEAT.stop], RARE_MARK_LOGIT)

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures.float() - 128)
        middle = self.middle(fine)
        middle = self.middle_again(middle + _doubled(self.coarse(middle)))
        blocks = self.head(self.fine_again(fine + _doubled(middle)).permute(0, 2, 3, 1))
        return nn.functional.pixel_shuffle(blocks.permute(0, 3, 1, 2), 2)


def _doubled(features: Tensor) -> Tensor:
    doubled: Tensor = nn.functional.interpolate(features, scale_factor=2)
    return doubled


def _tower(stages: Stages) -> nn.Module:
    """From a crop to a cell for each 16 pixels. The stem takes the strides that are left over."""
    channels, stride = stages[0][0], 2 ** (5 - len(stages))
    layers: list[nn.Module] = []
    for wider, depth in stages:
        layers.append(
            _layer(channels, wider, 2) if layers else _Stem(wider, stride, stride // 2 + 1)
        )
        layers += [_Residual(wider) for _ in range(depth)]
        channels = wider
    return nn.Sequential(*layers, nn.Flatten())


class Namer(nn.Module):
    """Reads the index closely, and the card's end for whether it is a court and for its pips."""

    def __init__(self, index: Stages, card: Stages) -> None:
        super().__init__()
        self.index, self.card = _tower(index), _tower(card)
        of_index, of_card = ((namer.CROP // 16) ** 2 * stages[-1][0] for stages in (index, card))
        self.answer = nn.Sequential(
            nn.Linear(of_index + of_card, 256, bias=False),
            nn.BatchNorm1d(256),
            nn.ReLU(inplace=True),
            nn.Linear(256, LOGITS),
        )
        self.glance = nn.Linear(of_card, LOGITS)
        self.embedding = nn.Linear(of_index, namer.OUTPUTS - LOGITS)

    def forward(self, pictures: Tensor) -> Tensor:
        """In training, the logits of the card's end alone follow the rest."""
        index = self.index(_exposed(pictures[:, : namer.CROP]))
        card = self.card(_exposed(pictures[:, namer.CROP :]))
        glance = self.glance(card)
        logits = self.answer(torch.cat([index, card], dim=1)) + GLANCE_SHARE * glance
        outputs = [logits, self.embedding(index)]
        return torch.cat([*outputs, glance] if self.training else outputs, dim=1)


def _exposed(pictures: Tensor) -> Tensor:
    """Each crop sets its own exposure. The channels share it, so that red stays red."""
    values = pictures.flatten(1).float()
    values = values - values.mean(1, keepdim=True)
    values = values * torch.rsqrt((values * values).mean(1, keepdim=True) + 2)
    return values.clamp(-6, 6).reshape(-1, namer.CROP, namer.CROP, 3)
