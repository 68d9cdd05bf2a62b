"""What an image processor of transformers does to pixels, found by giving it test images.

Its settings do not tell: each family has its own defaults, and some have steps of their own.
"""

from typing import Any

import numpy as np
from PIL import Image

from vissl_uota.data.preprocessing import Normalization, Preprocessing
from vissl_uota.models.checkpoint_info import model_input

Probed = tuple[Preprocessing, dict[str, Any], bool]


def probe_processor(processor: Any, channels: int, side: int) -> Probed:
    """Find out what `processor` does. `side` is the model's size, in case it does not resize.

    Returns:
        The model's input, the processor's crop as timm's transforms read it, and whether it
        reverses the channels to BGR. The normalisation is in the order of an RGB image either way.

    Raises:
        ValueError: It does more than resize, crop, normalise and reverse the channels.
    """

    def processed(levels: np.ndarray | int, width: int = side) -> np.ndarray:
        image = np.full((side, width, channels), levels, np.uint8)
        given = processor(image, input_data_format="channels_last", return_tensors="pt")
        pixels = given.get("pixel_values")
        if pixels is None or pixels.ndim != 4 or pixels.shape[:2] != (1, channels):
            raise ValueError(
                f"its {type(processor).__name__} turns an image into patches or tiles, and only "
                "models that take one whole image are supported. Choose one of a fixed resolution"
            )
        return pixels[0].double().numpy().transpose(1, 2, 0)

    height, width, _ = (dark := processed(0)).shape
    middle = height // 2, width // 2
    black, white = dark[middle], processed(255)[middle]
    colour = np.linspace(40, 220, channels).round()
    found = processed(colour)[middle]
    kept, flipped = (
        np.allclose(found, black + (white - black) * each / 255, atol=1e-4, rtol=1e-4)
        for each in (colour, colour[::-1])
    )
    if not ((kept or flipped) and (white > black).all()):
        raise ValueError(f"its {type(processor).__name__} does more than normalise each channel")

    def seen_share(width: int) -> float:
        """Of an image's width, by how steep a ramp comes out. Unlike rows even out rounding."""
        ramp = np.linspace(0, 240, width) + np.linspace(0, 15, side)[:, None]
        rows = processed(ramp.round()[..., None], width)[height // 4 : -height // 4, :, 0]
        levels = (rows.mean(0) - black[0]) / (white[0] - black[0]) * 255 / 240
        inner = levels[len(levels) // 10 : -len(levels) // 10]
        slope = np.polyfit(np.arange(len(inner)), inner, 1)[0]
        return float(np.clip(slope * len(levels) * (width - 1) / width, 0.1, 1))

    share, order = seen_share(side), slice(None, None, 1 if kept else -1)
    mean = _exact((-black / (white - black))[order], processor, "image_mean")
    std = _exact((1 / (white - black))[order], processor, "image_std")
    resample = getattr(processor, "resample", None)
    interpolation = "bilinear" if resample is None else Image.Resampling(resample).name.lower()
    preprocessing = model_input((channels, height, width), Normalization(mean, std), interpolation)
    mode = "squash" if seen_share(2 * side) > 0.75 * share else "center"
    return preprocessing, {"crop_pct": width / round(width / share), "crop_mode": mode}, not kept


def _exact(measured: np.ndarray, processor: Any, name: str) -> tuple[float, ...]:
    """The processor's own numbers if it uses them as they are, since `measured` is rounded."""
    stated = np.ravel(getattr(processor, name, None) or np.nan)
    if len(stated) == len(measured) and np.allclose(stated, measured, atol=1e-6):
        return tuple(stated.tolist())
    return tuple(float(f"{value:.6g}") + 0.0 for value in measured)
