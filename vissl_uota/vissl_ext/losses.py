"""Each method, with its weighting, as a loss in VISSL's registry."""

from collections.abc import Mapping

from torch import Tensor

from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.arbitration.estimators import UotaSettings
from vissl_uota.config.recipe import Recipe
from vissl_uota.errors import UsageError
from vissl_uota.methods import METHODS, Batch, MethodSettings, Network, Progress, Setup
from vissl_uota.methods.objective import Objective, Outcome
from vissl_uota.vissl_ext.model import register_head

from classy_vision.losses import LOSS_REGISTRY, ClassyLoss, build_loss, register_loss
from vissl.config import AttrDict

# How the objective's state is named in a checkpoint. The first prefix that fits counts.
_STORED_AS = {
    "method.teacher.network.backbone.trunk.": "encoder.trunk.",
    "method.teacher.network.heads.": "encoder.projector.",
    "method.": "",
    "arbiter.estimator.": "arbiter.",
}


class UotaLoss(ClassyLoss):
    """VISSL builds a loss without the model, so the objective is made only by `attach`."""

    objective: Objective

    def __init__(self, name: str, settings: MethodSettings, setup: Setup, uota: UotaSettings):
        super().__init__()
        self.name, self.settings, self.setup, self.uota = name, settings, setup, uota

    @classmethod
    def from_config(cls, config: AttrDict) -> "UotaLoss":
        """Build it from the loss's section, to which `loss_of` has added `setup` and `uota`."""
        section = AttrDict(config).to_dict()
        name, setup, uota = (section.pop(key) for key in ("name", "setup", "uota"))
        return cls(name, METHODS[name].Settings(**section), Setup(**setup), UotaSettings(**uota))

    def attach(self, network: Network) -> None:
        """Build the method and its arbiter for `network`."""
        method = METHODS[self.name](self.settings, self.setup, network)
        if learning := [name for name, each in method.named_parameters() if each.requires_grad]:
            raise UsageError(
                f"{self.name} holds the parameter {learning[0]}, which no optimiser would train. "
                "What a method learns belongs into the network's heads."
            )
        self.objective = Objective(method, Arbiter(self.setup.embedding_dim, self.uota))

    def forward(
        self, network: Network, batch: Batch, progress: Progress, weighted: bool
    ) -> Outcome:
        return self.objective(network, batch, progress, weighted)

    def state_dict(self) -> dict[str, Tensor]:
        """Return the objective's state, under the names that checkpoints have for it."""
        return {_stored(key): value for key, value in self.objective.state_dict().items()}

    def load_state_dict(self, stored: Mapping[str, Tensor]) -> None:
        """A branch may keep a running covariance where its origin kept none, or the reverse."""
        state = self.objective.state_dict()
        for key in state:
            if _stored(key) in stored or not key.startswith("arbiter."):
                state[key] = stored[_stored(key)]
        self.objective.load_state_dict(state)


def loss_of(recipe: Recipe) -> UotaLoss:
    """Build the loss of a planned recipe's method, through VISSL's registry."""
    name = recipe.settings.loss.name
    added = {"name": name, "setup": recipe.method_setup.model_dump(), "uota": recipe["UOTA"]}
    return build_loss(AttrDict(recipe[f"LOSS.{name}"] | added))


def _stored(key: str) -> str:
    prefix = next(filter(key.startswith, _STORED_AS))
    return _STORED_AS[prefix] + key.removeprefix(prefix)


def register_methods() -> None:
    """Bring VISSL's registries up to date with `METHODS`."""
    for name, method in list(METHODS.items()):
        if name not in LOSS_REGISTRY:
            register_loss(name)(type(name.title().replace("_", ""), (UotaLoss,), {}))
        elif not issubclass(LOSS_REGISTRY[name], UotaLoss):
            del METHODS[name]  # or it would stop every later run of this process
            raise UsageError(f"VISSL has a loss {name}. Register your method by another name.")
        for head_name, head in method.own_heads.items():
            register_head(head_name, head)


register_methods()
