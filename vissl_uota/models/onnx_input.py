"""What an ONNX file does to pixels before its network sees them."""

import torch
from torch import Tensor, nn

from vissl_uota.data.ranges import STRAY_PIXELS, Scaling, shared_scalings, stride
from vissl_uota.errors import UsageError
from vissl_uota.models.loading import Pretrained


class FromPixels(nn.Module):
    """From `[n, height, width, channels]`, as `Raw.levels` scales and the views normalise."""

    mean: Tensor
    std: Tensor

    def __init__(self, model: Pretrained, network: nn.Module) -> None:
        super().__init__()
        self.network, reading = network, model.reading
        for name in ("mean", "std"):
            values = torch.tensor(getattr(model.normalization, name), dtype=torch.float32)
            self.register_buffer(name, 255 * values)
        self.scalings = nn.ModuleList()
        if reading.raw_channels:
            self.scalings.extend(map(_SharedScaling, shared_scalings(reading)))
        if reading.raw_channels and reading.own_shares:
            if reading.tile:
                raise UsageError(
                    f"{model.name} scales each image by the range of the whole of it, which an "
                    "ONNX file cannot tell from one tile. Fit it with --range LEAST MOST."
                )
            self.scalings.append(_OwnScaling(reading.own_shares))

    def forward(self, images: Tensor) -> Tensor:
        if self.scalings:  # one channel of grey broadcasts to three
            images = torch.stack([scaling(images) for scaling in self.scalings]).sum(0).round()
        return self.network(((images.float() - self.mean) / self.std).permute(0, 3, 1, 2))


class _SharedScaling(nn.Module):
    black: Tensor
    gain: Tensor
    weights: Tensor

    def __init__(self, scaling: Scaling) -> None:
        super().__init__()
        black, white = torch.tensor(scaling.ranges, dtype=torch.float64).T
        self.register_buffer("black", black.float())
        self.register_buffer("gain", (255 / (white - black)).float())
        self.register_buffer("weights", torch.tensor(scaling.weights, dtype=torch.float32))

    def forward(self, images: Tensor) -> Tensor:
        return self.weights * _clipped((images - self.black) * self.gain)


class _OwnScaling(nn.Module):
    """By `ranges.own_ranges`, with masks in place of its branches."""

    weights: Tensor

    def __init__(self, shares: tuple[float, ...]) -> None:
        super().__init__()
        self.register_buffer("weights", torch.tensor(shares))

    def forward(self, images: Tensor) -> Tensor:
        step = stride(images.shape[1] * images.shape[2] * images.shape[3])
        values = images[:, ::step, ::step].flatten(1, 2)
        rank, known = 1 + int(STRAY_PIXELS * values.shape[1]), values.abs() < torch.inf
        least, most = -_greatest(-values, known, 1), _greatest(values, known, 1)
        inner = known & (values > least) & (values < most)
        low, high = -_greatest(-values, inner, rank), _greatest(values, inner, rank)
        span = high - low
        black = torch.where((span > 0) & (low - least > span), low, least)
        white = torch.where((span > 0) & (most - high > span), high, most)
        if len(self.weights) == 1:
            black, white = black.amin(2, keepdim=True), white.amax(2, keepdim=True)
        gain = 255 / torch.where(white > black, white - black, 1)
        return self.weights * _clipped((images - black[:, None]) * gain[:, None])


def _greatest(values: Tensor, among: Tensor, rank: int) -> Tensor:
    """`[n, 1, channels]` from `[n, pixels, channels]`: the greatest but `rank - 1`."""
    return torch.where(among, values, -torch.inf).topk(rank, dim=1).values[:, -1:]


def _clipped(levels: Tensor) -> Tensor:
    """NaN is black."""
    return torch.where(levels > 0, levels, 0).clamp(max=255)


def example_images(model: Pretrained, count: int) -> Tensor:
    reading = model.reading
    channels = min(reading.raw_channels or reading.channels, reading.channels)
    levels = torch.randint(256, (count, *model.shape, channels), dtype=torch.uint8)
    if not reading.raw_channels:
        return levels
    black, white = torch.tensor(reading.ranges).T
    return black + levels / 255 * (white - black)
