"""A backbone's features at each place of an image, whatever library built it."""

import math
import re
from contextlib import ExitStack

from torch import Tensor, nn

from vissl_uota.errors import UsageError

_ENOUGH_CELLS = 7
_IN_ATTENTION = re.compile(r"(^|\.)(attn|attention)(\.|$)")  # where windows are padded and shifted


def local_features(network: nn.Module, images: Tensor) -> tuple[Tensor, Tensor]:
    """`[n, side, side, width]` and the network's own `[n, width]`, from one pass over squares.

    The first is the last layer's output that has 7 cells a side, or else the finest one.
    """
    best: list[Tensor] = []
    # Only in its last stage does Hiera have its tokens in the order of the image.
    wanted = 2 if type(network).__name__ in ("Hiera", "HieraModel") else _ENOUGH_CELLS

    def look(_: nn.Module, __: object, output: object) -> None:
        grid = _as_grid(output) if isinstance(output, Tensor) else None
        enough = min(wanted, best[0].shape[1]) if best else 2
        if grid is None or grid.shape[-1] == 1:  # such as a pooler's `[n, width, 1]`
            return
        if len(grid) == len(images) and grid.shape[1] >= enough:
            best[:] = [grid]

    with ExitStack() as hooks:
        for name, layer in network.named_modules():
            if not (_IN_ATTENTION.search(name) or isinstance(layer, nn.ConstantPad2d)):
                hooks.callback(layer.register_forward_hook(look).remove)
        pooled = network(images)
    if not best:
        raise UsageError(f"This model has no feature map at {images.shape[-1]} pixels.")
    return best[0], pooled


def _as_grid(output: Tensor) -> Tensor | None:
    """From channels first, channels last, or tokens that end with the patches."""
    if output.ndim == 3:
        side = math.isqrt(output.shape[1])
        return output[:, output.shape[1] - side**2 :].unflatten(1, (side, side))
    if output.ndim == 4 and output.shape[2] == output.shape[3]:
        return output.movedim(1, -1)
    return output if output.ndim == 4 and output.shape[1] == output.shape[2] else None
