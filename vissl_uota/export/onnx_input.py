"""What an ONNX file does to pixels before its network sees them.

It scales, cuts and resizes as `embed` does, in operations that ONNX has for images of any size.
"""

import torch
from torch import Tensor, nn

from vissl_uota.data.preprocessing import Preprocessing, Shape, shape_of
from vissl_uota.data.ranges import STRAY_PIXELS, VALUES_AN_IMAGE, Scaling, shared_scalings
from vissl_uota.tasks.tiling import length_of, pixel_centres, planes_of, shorter

_MOST_STRAYS = int(2 * STRAY_PIXELS * VALUES_AN_IMAGE)
_HALF = 0.501  # a little more, so that every runtime rounds a tie up, whatever its own errors


def _takes_whole_images(preprocessing: Preprocessing) -> bool:
    """An image's own range cannot be told from a tile of it, nor after it has been resized."""
    return bool(preprocessing.raw_channels and preprocessing.own_shares)


class FromPixels(nn.Module):
    """Turns pixels `[n, height, width, channels]` into the network's input `[n, channels, h, w]`.

    Attributes:
        takes_whole_images: Whether it also cuts and resizes. Then `n` grows by the tiles.
    """

    mean: Tensor
    std: Tensor

    def __init__(self, preprocessing: Preprocessing) -> None:
        super().__init__()
        self.preprocessing = preprocessing
        self.takes_whole_images = _takes_whole_images(preprocessing)
        for name in ("mean", "std"):
            values = torch.tensor(getattr(preprocessing.normalization, name), dtype=torch.float32)
            self.register_buffer(name, 255 * values.reshape(1, -1, 1, 1))
        self.scalings = nn.ModuleList()
        if preprocessing.raw_channels:
            self.scalings.extend(map(_SharedScaling, shared_scalings(preprocessing)))
        if self.takes_whole_images:
            self.scalings.append(_OwnScaling(preprocessing.own_shares))

    def forward(self, images: Tensor) -> Tensor:
        levels, preprocessing = self.levels(images), self.preprocessing
        if not self.takes_whole_images:
            return self._normalized(planes_of(levels))
        if preprocessing.tile:
            levels = _tiles_of(levels, shape_of(preprocessing.tile, preprocessing.aspect))
        return self.as_input(levels)

    def levels(self, images: Tensor) -> Tensor:
        """Scale raw values to whole numbers from 0 to 255. Pixels of 8 bits stay as they are."""
        if not self.scalings:
            return images
        first, *others = (scaling(images) for scaling in self.scalings)
        return sum(others, first).round()  # one channel of grey broadcasts to three

    def as_input(self, levels: Tensor) -> Tensor:
        """Resize and normalise `levels` of any size."""
        shape, interpolation = self.preprocessing.shape, self.preprocessing.interpolation
        return self._normalized(_resized(planes_of(levels), shape, interpolation))

    def _normalized(self, planes: Tensor) -> Tensor:
        return (planes - self.mean) / self.std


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
        step = (
            1
            + (torch.as_tensor(height * width * channels) // VALUES_AN_IMAGE).float().sqrt().long()
        )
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
    """NaN is black. OpenVINO takes it to be greater than anything, but never less."""
    return torch.where(-levels < 0, levels, 0).clamp(max=255)


def example_images(preprocessing: Preprocessing, count: int, any_size: bool = False) -> Tensor:
    """Return `count` random inputs. Where any size is taken, theirs also follows from `count`."""
    shape = preprocessing.shape
    if any_size or _takes_whole_images(preprocessing):
        height, width = shape_of(preprocessing.tile or preprocessing.size, preprocessing.aspect)
        shape = height + 3 * count, 2 * width + 5 * count
    channels = min(preprocessing.raw_channels or preprocessing.channels, preprocessing.channels)
    seeded = torch.Generator().manual_seed(count)
    levels = torch.randint(256, (count, *shape, channels), dtype=torch.uint8, generator=seeded)
    if not preprocessing.raw_channels:
        return levels
    black, white = torch.tensor(preprocessing.ranges).T
    return black + levels / 255 * (white - black)


def _tiles_of(images: Tensor, shape: Shape) -> Tensor:
    """From `[n, height, width, channels]` to the tiles of `tiles.grid`, image by image."""
    rows, columns = (_spans(images.shape[1 + axis], shape[axis]) for axis in (0, 1))
    return images[:, rows][:, :, :, columns].transpose(2, 3).flatten(0, 2)


def _spans(length: int, side: int) -> Tensor:
    """`[tiles, pixels]`: the places of each tile's pixels along one axis."""
    count = (length + side - 1) // side
    step = (torch.as_tensor(length) - side).clamp_min(0).double() / (
        torch.as_tensor(count) - 1
    ).clamp_min(1)
    starts = (torch.arange(count) * step).round().long()
    return starts[:, None] + torch.arange(shorter(length, side))


def _resized(planes: Tensor, shape: Shape, interpolation: str) -> Tensor:
    """`[n, channels, height, width]` as Pillow resizes it. Its rarer filters become bicubic."""
    # The weights sum to 1, so the half that rounds may come first. There it also gives the sides
    # the length 1 while OpenCV 4 loads the file, without which it refuses to multiply matrices.
    planes = planes + _HALF
    down, across = pixel_centres(planes)
    lines = (planes @ _filter(across, shape[1], interpolation)).floor().clamp(0, 255) + _HALF
    return (_filter(down, shape[0], interpolation).transpose(2, 3) @ lines).floor().clamp(0, 255)


def _filter(centres: Tensor, side: int, interpolation: str) -> Tensor:
    """`[1, 1, length, side]`: the share of each old pixel in each new one."""
    scale = length_of(centres) / side
    x = (centres - (torch.arange(side) + 0.5) * scale).abs() / scale.clamp_min(1)
    if interpolation == "bilinear":
        weights = (1 - x).clamp_min(0)
    else:
        outer = -0.5 * (x - 1) * (x - 2).clamp_max(0).square()
        weights = torch.where(x < 1, (1.5 * x - 2.5) * x.square() + 1, outer)
    return weights / weights.sum(2, keepdim=True)
