"""What the heads of several methods share."""

from torch import nn

from vissl_uota.errors import UsageError
from vissl_uota.methods.base import Setup


class Standardize(nn.BatchNorm1d):
    """A batch norm without parameters. It keeps a projection spread over its dimensions."""

    def __init__(self, _mlp: object, dims: list[int]) -> None:
        if len(dims) != 1:
            raise ValueError("it keeps the width, so its dims are [null]")
        super().__init__(dims[0], affine=False)


def check_projector(loss: str, setup: Setup) -> None:
    """Raise a `UsageError` unless the heads are MLPs, with or without `standardize`."""
    if {head.name for head in setup.heads} - {"standardize"} != {"mlp"}:
        heads = [head.name for head in setup.heads]
        raise UsageError(f"{loss} needs mlp heads, but MODEL.HEAD.PARAMS has {heads}.")


def check_only_head(loss: str, name: str, setup: Setup) -> None:
    """Raise a `UsageError` unless the network has one head, of that `name`."""
    if (heads := [head.name for head in setup.heads]) != [name]:
        raise UsageError(f"{loss} needs one {name}; MODEL.HEAD.PARAMS has {heads}.")
