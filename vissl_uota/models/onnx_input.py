"""What an ONNX file does to pixels before its network sees them."""

import torch
from torch import Tensor, nn

from vissl_uota.data.ranges import STRAY_PIXELS, VALUES_AN_IMAGE, Scaling, shared_scalings
from vissl_uota.data.views.crops import shape_of
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.onnx_views import number, resized, tiles_of
from vissl_uota.models.tile_pooling import pool_tiles

_MOST_STRAYS = int(2 * STRAY_PIXELS * VALUES_AN_IMAGE)


def takes_whole_images(model: Pretrained) -> bool:
    """An image's own range cannot be told from a tile of it, nor after it has been resized."""
    return bool(model.reading.raw_channels and model.reading.own_shares)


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
        self.whole, self.shape, self.reading = takes_whole_images(model), model.shape, reading
        if self.whole:
            self.scalings.append(_OwnScaling(reading.own_shares))

    def forward(self, images: Tensor) -> Tensor:
        if self.scalings:  # one channel of grey broadcasts to three
            images = torch.stack([scaling(images) for scaling in self.scalings]).sum(0).round()
        if self.whole:
            if self.reading.tile:
                images = tiles_of(images, shape_of(self.reading.tile, self.reading.aspect))
            images = resized(images, self.shape, self.reading.interpolation)
        return self.network(((images.float() - self.mean) / self.std).permute(0, 3, 1, 2))


class PooledTiles(nn.Module):
    """One row of features for each image, from `network`'s rows for all of their tiles."""

    def __init__(self, network: nn.Module, pooling: str) -> None:
        super().__init__()
        self.network, self.pooling = network, pooling

    def forward(self, images: Tensor) -> Tensor:
        features = self.network(images)
        tiles = features.reshape(images.shape[0], -1, features.shape[1]).transpose(0, 1)
        return pool_tiles(tiles, [self.pooling])[0]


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
        _, height, width, channels = images.shape
        step = 1 + (number(height * width * channels) // VALUES_AN_IMAGE).float().sqrt().long()
        rows, columns = (torch.arange(length) % step == 0 for length in (height, width))
        sampled = (rows[:, None] & columns).reshape(-1, 1)
        values, rank = images.flatten(1, 2), (STRAY_PIXELS * sampled.sum().double()).long()
        known = sampled & (values.abs() < torch.inf)
        least, most = -_greatest(-values, known)[:, :1], _greatest(values, known)[:, :1]
        inner = known & (values > least) & (values < most)
        low = -_greatest(-values, inner).index_select(1, rank[None])
        high = _greatest(values, inner).index_select(1, rank[None])
        span = high - low
        black = torch.where((span > 0) & (low - least > span), low, least)
        white = torch.where((span > 0) & (most - high > span), high, most)
        if len(self.weights) == 1:
            black, white = black.amin(2, keepdim=True), white.amax(2, keepdim=True)
        gain = 255 / torch.where(white > black, white - black, 1)
        return self.weights * _clipped((images - black[:, None]) * gain[:, None])


def _greatest(values: Tensor, among: Tensor) -> Tensor:
    """The greatest few of `[n, pixels, channels]`, in falling order, and then -inf."""
    chosen = torch.where(among, values, -torch.inf)
    padded = nn.functional.pad(chosen, (0, 0, 0, _MOST_STRAYS), value=-torch.inf)
    return padded.topk(_MOST_STRAYS, dim=1).values


def _clipped(levels: Tensor) -> Tensor:
    """NaN is black."""
    return torch.where(levels > 0, levels, 0).clamp(max=255)


def example_images(model: Pretrained, count: int) -> Tensor:
    """Where any size is taken, theirs also follows from `count`."""
    reading, shape = model.reading, model.shape
    if takes_whole_images(model):
        height, width = shape_of(reading.tile or model.image_size, reading.aspect)
        shape = height + 3 * count, 2 * width + 5 * count
    channels = min(reading.raw_channels or reading.channels, reading.channels)
    levels = torch.randint(256, (count, *shape, channels), dtype=torch.uint8)
    if not reading.raw_channels:
        return levels
    black, white = torch.tensor(reading.ranges).T
    return black + levels / 255 * (white - black)
