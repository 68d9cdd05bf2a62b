"""The SwAV loss, forward and backward, for 8 views of 64 images and 3,000 prototypes."""

import importlib.util
from collections.abc import Callable
from pathlib import Path

import torch
import torch.nn.functional as F

import vissl_uota.vissl_ext  # noqa: F401
from benchmarks.common import median_seconds
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.devices import best_device
from vissl_uota.memory import keep_freed_memory
from vissl_uota.methods import METHODS, Batch, Network, Progress, Setup
from vissl_uota.methods.objective import Objective

from classy_vision.generic.distributed_util import set_cpu_device
from vissl.losses.swav_loss import SwAVCriterion

UNIT = "milliseconds"
VIEWS, IMAGES, DIM, PROTOTYPES = 8, 64, 128, 3000


class _KnownOutputs(Network):
    def __init__(self, known: list[torch.Tensor]) -> None:
        head = torch.nn.ModuleDict({"prototypes0": torch.nn.Linear(DIM, PROTOTYPES)})
        super().__init__(torch.nn.Identity(), [head])
        self.known = known

    def outputs(self, views: list[torch.Tensor]) -> list[torch.Tensor]:
        return self.known


def measure(_: Path | None) -> dict[str, float]:
    keep_freed_memory()
    device = best_device()
    if device.type == "cpu":
        set_cpu_device()
    z = F.normalize(torch.randn(VIEWS * IMAGES, DIM, device=device))
    scores = (z @ F.normalize(torch.randn(PROTOTYPES, DIM, device=device)).T).requires_grad_()
    network, swav = _KnownOutputs([z, scores]), METHODS["swav_uota_loss"]
    setup = Setup(sizes=[1] * VIEWS, heads=[{"name": "swav_head", "dims": [DIM]}])
    ours = Objective(swav(swav.Settings(), setup, network), Arbiter(DIM, center=2)).to(device)
    step = network, Batch(z.split(IMAGES)), Progress(0, 0.0)
    stock = SwAVCriterion(0.1, [0, 1], VIEWS, 3, 0.05, False, [PROTOTYPES], 0, DIM, 0, ".").to(
        device
    )
    losses: dict[str, Callable[[], torch.Tensor]] = {
        "vissl": lambda: stock(scores, 0),
        "unweighted": lambda: ours(*step, weighted=False).loss,
        "weighted": lambda: ours(*step, weighted=True).loss,
    }
    if importlib.util.find_spec("lightly"):
        from lightly.loss import SwaVLoss

        def lightly() -> torch.Tensor:
            views = list(scores.split(IMAGES))
            return SwaVLoss()(views[:2], views[2:])

        losses["lightly"] = lightly
    steps = {name: lambda f=f: torch.autograd.grad(f(), scores) for name, f in losses.items()}
    return {name: 1000 * value for name, value in median_seconds(steps, rounds=100).items()}
