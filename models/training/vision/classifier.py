"""Fits a small net, or with no hidden layer a logistic regression, to answers of yes and no."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from kabal_vision.odds import Layers
from training.vision.render.paint import Array

STEPS, BATCH, LEARNING_RATE = 4000, 1024, 0.01
PRIOR = 2.0  # the precision of a Gaussian on each weight, which keeps rare cases from extreme odds


def fitted_layers(features: Array, answers: Array, hidden: tuple[int, ...]) -> Layers:
    """With no hidden layer, each feature must be one that speaks for no."""
    torch.manual_seed(0)
    mean, spread = features.mean(axis=0), features.std(axis=0) + 0.01
    inputs = torch.tensor((features - mean) / spread, dtype=torch.float32)
    targets = torch.tensor(answers, dtype=torch.float32)[:, None]
    linear = [nn.Linear(*sizes) for sizes in pairwise([len(mean), *hidden, 1])]
    net = nn.Sequential(*[part for layer in linear for part in (layer, nn.ReLU())][:-1])
    optimiser = torch.optim.Adam(net.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, STEPS)
    for batch in torch.randint(len(inputs), (STEPS, BATCH)):
        loss = nn.functional.binary_cross_entropy_with_logits(net(inputs[batch]), targets[batch])
        penalty = sum(layer.weight.square().sum() for layer in linear) * PRIOR / 2 / len(inputs)
        optimiser.zero_grad()
        torch.autograd.backward(loss + penalty)
        optimiser.step()
        schedule.step()
        if not hidden:
            linear[0].weight.detach().clamp_(max=0)
    layers = [np.vstack([one.weight.detach().T, one.bias.detach()]) for one in linear]
    # The first layer takes the features as they are.
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return layers
