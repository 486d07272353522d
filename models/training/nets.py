"""The nets. All take BGR bytes, so that no caller has to know how they are scaled."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from kabal_vision.cards import finder, namer

RARE_MARK_LOGIT = -4.5
GLANCE_SHARE = 0.7


def _layer(
    inputs: int, outputs: int, stride: int = 1, size: int = 3, dilation: int = 1
) -> nn.Module:
    padding = dilation * (size // 2)
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int, dilation: int = 1) -> None:
        super().__init__()
        self.layer = _layer(channels, channels, dilation=dilation)

    def forward(self, features: Tensor) -> Tensor:
        result: Tensor = features + self.layer(features)
        return result


class Finder(nn.Module):
    """A small U-net whose deepest cells see a card and its neighbours."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2), _layer(16, 32, 2), _Residual(32))
        self.middle = nn.Sequential(_layer(32, 64, 2), _Residual(64))
        self.coarse = nn.Sequential(_layer(64, 96, 2), _Residual(96))
        self.widest = nn.Sequential(
            _layer(96, 128, 2), _Residual(128), _Residual(128), _layer(128, 96, size=1)
        )
        self.coarse_again = nn.Sequential(_Residual(96, dilation=2), _layer(96, 64, size=1))
        self.middle_again = nn.Sequential(_Residual(64), _layer(64, 32, size=1))
        self.fine_again = _layer(32, 40)
        self.head = nn.Conv2d(40, finder.CHANNELS, 1)
        assert self.head.bias is not None
        nn.init.constant_(self.head.bias[finder.HEAT], RARE_MARK_LOGIT)

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures.permute(0, 3, 1, 2).float() / 64 - 2)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        coarse = self.coarse_again(coarse + _doubled(self.widest(coarse)))
        middle = self.middle_again(middle + _doubled(coarse))
        output: Tensor = self.head(self.fine_again(fine + _doubled(middle)))
        return output


def _doubled(features: Tensor) -> Tensor:
    # Autocast would make this, and all that is added to it, single precision.
    with torch.autocast("cpu", enabled=False):
        doubled: Tensor = interpolate(features, scale_factor=2)
    return doubled


def _stages(*widths_and_depths: tuple[int, int], first_size: int) -> nn.Module:
    """Each stage halves the picture."""
    layers: list[nn.Module] = []
    inputs = 3
    for width, depth in widths_and_depths:
        layers.append(_layer(inputs, width, 2, 3 if layers else first_size))
        layers += [_Residual(width) for _ in range(depth)]
        inputs = width
    return nn.Sequential(*layers, nn.Flatten())


class Namer(nn.Module):
    """Reads the index closely, and the card's end for whether it is a court and for its pips."""

    def __init__(self) -> None:
        super().__init__()
        self.index = _stages((32, 0), (48, 2), (96, 1), (128, 0), first_size=5)
        self.card = _stages((16, 0), (48, 1), (64, 1), (64, 0), first_size=3)
        cells = (namer.CROP // 16) ** 2
        self.answer = nn.Sequential(
            nn.Linear((128 + 64) * cells, 192, bias=False),
            nn.BatchNorm1d(192),
            nn.ReLU(inplace=True),
            nn.Linear(192, namer.OUTPUTS),
        )
        self.glance = nn.Linear(64 * cells, namer.OUTPUTS)

    def forward(self, pictures: Tensor) -> Tensor:
        """In training, the logits of the card's end alone follow those of the whole."""
        index, card = map(_exposed, pictures.split(namer.CROP, dim=1))  # type: ignore[no-untyped-call]
        card = self.card(card)
        glance = self.glance(card)
        logits: Tensor = self.answer(torch.cat([self.index(index), card], dim=1))
        logits = logits + GLANCE_SHARE * glance
        return torch.cat([logits, glance], dim=1) if self.training else logits


def _exposed(pictures: Tensor) -> Tensor:
    """Each crop sets its own exposure. The channels share it, so that red stays red."""
    crops = pictures.permute(0, 3, 1, 2).float()
    crops = crops - crops.mean((1, 2, 3), keepdim=True)
    return crops / torch.sqrt((crops * crops).mean((1, 2, 3), keepdim=True) + 16)
