import copy

import numpy as np
import pytest
import torch

from tests.support import DEVICES, relative_error
from vissl_uota.optimizers import FusedSGD, Larc, Lars
from vissl_uota.vissl_ext.classy_optimizers import OPTIMIZERS

from vissl.optimizers.lars import _LARS


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("clip", [False, True])
def test_larc_follows_its_definition(clip, device):
    rng = np.random.default_rng(0)
    expected = [rng.normal(size=(4, 3, 3, 3)), 50 * rng.normal(size=5), np.zeros(3), np.ones(2)]
    weights = [
        torch.tensor(w, dtype=torch.float32, device=device).requires_grad_() for w in expected
    ]
    frozen = torch.ones(2, device=device, requires_grad=True)
    larc = Larc(0.02, clip, 1e-8)
    optimizer = FusedSGD([*weights, frozen], larc, lr=0.3, momentum=0.9, weight_decay=0.1)
    velocities = [np.zeros_like(w) for w in expected]
    for _ in range(4):
        gradients = [rng.normal(size=w.shape) for w in expected[:-1]] + [np.zeros(2)]
        for weight, w, g, velocity in zip(weights, expected, gradients, velocities, strict=True):
            weight.grad = torch.tensor(g).to(weight)
            w_norm, g_norm = np.linalg.norm(w), np.linalg.norm(g)
            if w_norm and g_norm:
                ratio = 0.02 * w_norm / (g_norm + 0.1 * w_norm + 1e-8)
                g = (g + 0.1 * w) * (min(ratio / 0.3, 1) if clip else ratio)
            velocity[...] = 0.9 * velocity + g
            w -= 0.3 * velocity
        optimizer.step()
    assert all(relative_error(a.cpu(), b) < 1e-6 for a, b in zip(weights, expected, strict=True))
    assert frozen.eq(1).all() and optimizer.param_groups[0]["weight_decay"] == 0.1


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("exclude", [False, True])
def test_lars_goes_on_from_the_state_of_vissls_as_that_does(exclude, device):
    torch.manual_seed(0)
    kernel = torch.randn(40, 13, 3, 3).to(memory_format=torch.channels_last)  # over one block
    theirs = [w.to(device) for w in (kernel, torch.randn(5), torch.zeros(2, 2), torch.randn(3, 7))]
    reference = _LARS(theirs, 0.3, 0.9, 0.1, 0.02, exclude)

    def step(optimizer, weights, seed):
        torch.manual_seed(seed)
        for weight in weights:
            weight.grad = torch.empty_like(weight).copy_(torch.randn(weight.shape))
        optimizer.step()

    step(reference, theirs[:2], seed=1)
    ours = copy.deepcopy(theirs)
    optimizer = Lars(ours, 1.0, 0.0, 1.0, not exclude)
    optimizer.load_state_dict(copy.deepcopy(reference.state_dict()))
    for seed in (2, 3):
        step(reference, theirs, seed)
        step(optimizer, ours, seed)
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_an_overflowed_first_step_is_skipped_without_trace(name, device):
    def weight_after(factors):
        weight = torch.ones(3, device=device, requires_grad=True)
        optimizer = OPTIMIZERS[name].from_config({"momentum": 0.9, "use_larc": True})
        optimizer.set_param_groups([weight], lr=0.1, weight_decay=0.01)
        scaler = torch.amp.GradScaler(device)
        for factor in factors:
            optimizer.zero_grad()
            scaler.scale(factor * weight.square().sum()).backward()
            scaler.unscale_(optimizer)
            scaler.step(optimizer, where=0.0)
            scaler.update()
        return weight

    assert weight_after([torch.inf]).eq(1).all() and weight_after([1]).lt(1).all()
    assert torch.equal(weight_after([torch.inf, 1, 1]), weight_after([1, 1]))
