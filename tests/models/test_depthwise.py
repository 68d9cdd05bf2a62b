"""Depthwise convolutions under CPU autocast."""

import copy

import pytest
import torch
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode

from tests.support import relative_error
from vissl_uota.models.depthwise import train_depthwise_in_float32


class Convolutions(TorchDispatchMode):
    """Notes the precision in which each convolution and each of their gradients is computed."""

    def __init__(self):
        super().__init__()
        self.forward, self.backward = [], []

    def __torch_dispatch__(self, operation, types, arguments, options=None):
        if operation is torch.ops.aten.convolution.default:
            self.forward.append(arguments[0].dtype)
        if operation is torch.ops.aten.convolution_backward.default:
            self.backward.insert(0, arguments[0].dtype)
        return operation(*arguments, **options or {})


@pytest.fixture
def network():
    torch.manual_seed(0)
    layers = [(3, 1, 8), (3, 2, 8), (5, 1, 8), (5, 2, 1)]
    return nn.Sequential(*(nn.Conv2d(8, 8, k, s, k // 2, groups=g) for k, s, g in layers))


def gradients(network, images):
    network.zero_grad()
    with torch.autocast("cpu", torch.bfloat16, images.dtype is torch.float32):
        outputs = network(images)
    outputs.to(images.dtype).square().sum().backward()
    return torch.cat([each.grad.flatten() for each in network.parameters()]).double()


def test_only_the_slow_gradients_leave_half_precision(network):
    images, half, full = torch.randn(4, 8, 16, 16), torch.bfloat16, torch.float32
    expected = gradients(copy.deepcopy(network).double(), images.double())
    train_depthwise_in_float32(network)
    with Convolutions() as seen:
        assert relative_error(gradients(network, images), expected) < 0.02
    assert seen.backward == [half, full, full, half]
    with Convolutions() as seen, torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        network(images)
    assert seen.forward == [half] * 4


def test_a_copy_such_as_a_momentum_teacher_uses_its_own_weights(network):
    train_depthwise_in_float32(network)
    nn.init.zeros_((twin := copy.deepcopy(network))[1].weight)
    images = torch.randn(2, 8, 16, 16)
    assert twin(images)[0].equal(twin(images)[1])
    assert not network(images)[0].equal(network(images)[1])
