"""PyTorch's functions that ONNX's opset 13 lacks, or gets as long chains, in plain operators."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode


class PlainOperators(TorchFunctionMode):
    """Replaces those functions while a network is traced. Its maps must have fixed sizes."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return _REPLACEMENTS.get(func, func)(*args, **kwargs or {})


def _attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    if is_causal or enable_gqa:
        return F.scaled_dot_product_attention(
            query, key, value, attn_mask, is_causal=is_causal, scale=scale, enable_gqa=enable_gqa
        )
    logits = query @ key.transpose(-2, -1) * (scale or int(query.shape[-1]) ** -0.5)
    if attn_mask is not None and attn_mask.dtype == torch.bool:
        logits = logits.masked_fill(~attn_mask, -torch.inf)
    elif attn_mask is not None:
        logits = logits + attn_mask
    return logits.softmax(-1) @ value


def _interpolate(input: Tensor, size: Any = None, **options: Any) -> Tensor:
    if input.ndim != 4 or size is None:
        return F.interpolate(input, size, **options)
    old, new = _sides(input.shape[2:]), _sides(size)
    if old == new:
        return input
    if options["antialias"]:
        return _by_matrices(partial(F.interpolate, **options), input, new)
    if options["mode"] != "bilinear":
        return F.interpolate(input, new, **options)
    # Sizes would have to hold the batch's too. A factor is rounded up, since its product is cut.
    factors = [b / a * (1 + 1e-6 * bool(b % a)) for a, b in zip(old, new, strict=True)]
    return F.interpolate(input, None, factors, "bilinear", options["align_corners"])


def _adaptive_average(input: Tensor, output_size: Any) -> Tensor:
    if (new := _sides(output_size)) == (1, 1):
        return F.adaptive_avg_pool2d(input, 1)
    return _by_matrices(F.adaptive_avg_pool2d, input, new)


def _fold(input: Tensor, output_size: Any, kernel_size: Any, **options: Any) -> Tensor:
    """Square patches that lie side by side, as in MobileViTv2, only need to be rearranged."""
    (height, width), (side, other) = _sides(output_size), _sides(kernel_size)
    layout = [_sides(options[name]) for name in ("stride", "padding", "dilation")]
    if side != other or layout != [(side, side), (0, 0), (1, 1)]:
        return F.fold(input, output_size, kernel_size, **options)
    cells = input.reshape(-1, int(input.shape[1]), height // side, width // side)
    return F.pixel_shuffle(cells, side)


def _rms_norm(
    input: Tensor, normalized_shape: Any, weight: Tensor | None = None, eps: float | None = None
) -> Tensor:
    squares = input.square().mean(tuple(range(-len(normalized_shape), 0)), keepdim=True)
    normed = input / (squares + (torch.finfo(input.dtype).eps if eps is None else eps)).sqrt()
    return normed if weight is None else normed * weight


def _repeat_interleave(input: Tensor, repeats: Any, dim: int | None = None) -> Tensor:
    """With a negative `dim`, the exporter gets the shape of EVA's rotary embedding wrong."""
    return input.repeat_interleave(repeats, dim if dim is None else dim % input.ndim)


def _by_matrices(resize: Callable[..., Tensor], maps: Tensor, shape: Sequence[int]) -> Tensor:
    """Do what a linear `resize` does to `[n, channels, h, w]`, with a matrix for each axis."""
    for new, old in zip(reversed(shape), reversed(_sides(maps.shape[2:])), strict=True):
        with ThreadPoolExecutor(1) as untraced:  # a trace records only its own thread
            matrix = untraced.submit(_matrix_of, resize, old, new).result()
        maps = (maps @ matrix).transpose(2, 3)
    return maps


def _matrix_of(resize: Callable[..., Tensor], old: int, new: int) -> Tensor:
    return resize(torch.eye(old)[None, None], (old, new))[0, 0]


def _sides(size: Any) -> tuple[int, ...]:
    """A trace's sizes are tensors, which this makes constants."""
    return tuple(map(int, size if isinstance(size, Sequence) else (size, size)))


_REPLACEMENTS: dict[Callable[..., Any], Callable[..., Any]] = {
    F.scaled_dot_product_attention: _attention,
    F.interpolate: _interpolate,
    F.adaptive_avg_pool2d: _adaptive_average,
    F.fold: _fold,
    F.rms_norm: _rms_norm,
    Tensor.repeat_interleave: _repeat_interleave,
}
