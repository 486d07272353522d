"""The two nets. Both take BGR bytes, so that no caller has to know how they are scaled."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from kabal_vision import finder, namer

RARE_MARK_LOGIT = -4.5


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
    """A small U-net whose deepest cells see a whole card."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2), _layer(16, 24, 2), _Residual(24))
        self.middle = nn.Sequential(_layer(24, 48, 2), _Residual(48))
        self.coarse = nn.Sequential(
            _layer(48, 96, 2), _Residual(96), _Residual(96, dilation=2), _layer(96, 48, size=1)
        )
        self.middle_again = nn.Sequential(_Residual(48), _layer(48, 24, size=1))
        self.fine_again = _layer(24, 40)
        self.head = nn.Conv2d(40, finder.CHANNELS, 1)
        assert self.head.bias is not None
        nn.init.constant_(self.head.bias[finder.HEAT], RARE_MARK_LOGIT)

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures.permute(0, 3, 1, 2).float() / 64 - 2)
        middle = self.middle(fine)
        middle = self.middle_again(middle + interpolate(self.coarse(middle), scale_factor=2))
        output: Tensor = self.head(self.fine_again(fine + interpolate(middle, scale_factor=2)))
        return output


class Namer(nn.Module):
    """Reads the index closely, and the card's end for whether it is a court and for its pips."""

    def __init__(self) -> None:
        super().__init__()
        self.index = nn.Sequential(
            _layer(3, 32, 2, size=5),
            _layer(32, 48, 2),
            _Residual(48),
            _Residual(48),
            _layer(48, 96, 2),
            _Residual(96),
            _layer(96, 128, 2),
            nn.Flatten(),
        )
        self.card = nn.Sequential(
            _layer(3, 16, 2), _layer(16, 32, 2), _layer(32, 48, 2), _layer(48, 64, 2), nn.Flatten()
        )
        self.answer = nn.Sequential(
            nn.Linear((128 + 64) * (namer.CROP // 16) ** 2, 192, bias=False),
            nn.BatchNorm1d(192),
            nn.ReLU(inplace=True),
            nn.Linear(192, namer.OUTPUTS),
        )

    def forward(self, pictures: Tensor) -> Tensor:
        index, card = map(_exposed, pictures.split(namer.CROP, dim=1))  # type: ignore[no-untyped-call]
        logits: Tensor = self.answer(torch.cat([self.index(index), self.card(card)], dim=1))
        return logits


def _exposed(pictures: Tensor) -> Tensor:
    """Each crop sets its own exposure. The channels share it, so that red stays red."""
    crops = pictures.permute(0, 3, 1, 2).float()
    crops = crops - crops.mean((1, 2, 3), keepdim=True)
    return crops / torch.sqrt((crops * crops).mean((1, 2, 3), keepdim=True) + 16)
