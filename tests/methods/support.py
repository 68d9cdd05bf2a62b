"""Methods on networks whose "images" are vectors, so that their outputs are known."""

from torch import nn

from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.methods import METHODS, Batch, Network, Progress, Setup
from vissl_uota.methods.objective import Objective


class Trainer:
    """`trainer(views)` takes one step's loss. `arbiter` holds settings of UOTA, if it weights."""

    def __init__(self, name, head, views, dim, arbiter=None, backbone=None, **settings):
        self.network, self.steps = Network(backbone or nn.Identity(), [head]), 0
        setup = Setup(sizes=[dim] * views, heads=[{"name": "any", "dims": [dim]}])
        self.method = METHODS[name](METHODS[name].Settings(**settings), setup, self.network)
        self.objective = Objective(self.method, Arbiter(dim, **arbiter or {}))
        self.weighted = arbiter is not None

    def __call__(self, views, clean=None):
        batch, progress = Batch(list(views), clean), Progress(self.steps, 0.0)
        self.steps += 1
        return self.objective(self.network, batch, progress, self.weighted)
