"""What an ONNX file does to pixels before its network sees them."""

import torch
from torch import Tensor, nn

from vissl_uota.models.loading import Pretrained


class FromPixels(nn.Module):
    mean: Tensor
    std: Tensor
    black: Tensor
    gain: Tensor

    def __init__(self, model: Pretrained, network: nn.Module) -> None:
        super().__init__()
        self.network = network
        for name in ("mean", "std"):
            values = torch.tensor(getattr(model.normalization, name), dtype=torch.float32)
            self.register_buffer(name, 255 * values)
        self.raw = bool(model.reading.raw_channels)
        ranges = torch.tensor(model.reading.ranges or [(0, 255)], dtype=torch.float64)
        self.register_buffer("black", ranges[:, 0].float())
        self.register_buffer("gain", (255 / (ranges[:, 1] - ranges[:, 0])).float())

    def forward(self, images: Tensor) -> Tensor:
        if self.raw:  # one channel of grey broadcasts to three
            levels = (images - self.black) * self.gain
            images = torch.where(levels > 0, levels, 0).clamp(max=255).round()
        return self.network(((images.float() - self.mean) / self.std).permute(0, 3, 1, 2))


def example_images(model: Pretrained, count: int) -> Tensor:
    reading = model.reading
    channels = min(reading.raw_channels or reading.channels, reading.channels)
    levels = torch.randint(256, (count, *model.shape, channels), dtype=torch.uint8)
    if not reading.raw_channels:
        return levels
    black, white = torch.tensor(reading.ranges).T
    return black + levels / 255 * (white - black)
