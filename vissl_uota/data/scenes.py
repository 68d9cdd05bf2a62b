"""Synthetic labelled images: one patterned subject, on clutter that small crops land on."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

CLASSES = ("checks", "dots", "grid", "rings", "spokes", "stripes")


def numbered_scene(
    number: int, seed: int, size: int = 64, zoom: float = 1.0, grey: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Draw a scene, in which only the subject's pattern tells the class.

    Args:
        number: The scene's number. Its class is `CLASSES[number % len(CLASSES)]`.
        seed: With `number`, it determines the scene.
        size: The image's side, in pixels.
        zoom: At 1, the subject is about 0.6 of the image wide.
        grey: Draw the subject in black and white.

    Returns:
        uint8 RGB `[size, size, 3]`, and the subject's bool mask `[size, size]`.
    """
    name, rng = CLASSES[number % len(CLASSES)], np.random.default_rng([seed, number])
    image = cv2.resize(rng.integers(70, 186, (3, 3, 3), np.uint8), (size, size))
    for _ in range(8):
        corners = rng.uniform(0, size, 2) + rng.uniform(-0.2, 0.2, (3, 2)) * size
        colour = rng.integers(60, 196, 3).tolist()
        cv2.fillPoly(image, [corners.astype(np.int32)], colour, cv2.LINE_AA)

    radius = rng.uniform(0.27, 0.33) * size * zoom
    y, x = np.mgrid[:size, :size] - rng.uniform(radius, size - radius, (2, 1, 1))
    mask = np.hypot(x, y) < radius
    ink = (0.5 + 1.5 * _pattern(name, x / radius, y / radius, rng)).clip(0, 1)[..., None]
    subject = ink * rng.uniform(170, 255, 3) + (1 - ink) * rng.uniform(0, 85, 3)
    image[mask] = (20 + 215 * ink if grey else subject)[mask]
    return image, mask


def write_scenes(
    folder: Path, count: int, seed: int, size: int = 64, zoom: float = 1.0, grey: bool = False
) -> None:
    """Write `count` scenes to `folder/CLASS/NUMBER.png`. See `numbered_scene` for the rest."""
    for number in range(count):
        name = CLASSES[number % len(CLASSES)]
        (folder / name).mkdir(parents=True, exist_ok=True)
        image, _ = numbered_scene(number, seed, size, zoom, grey)
        Image.fromarray(image).save(folder / name / f"{number:05}.png", compress_level=1)


def _pattern(name: str, x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Positive where the subject is light, on coordinates in which its radius is 1."""
    angle, frequency = rng.uniform(0, np.pi), rng.uniform(11, 13)
    along = np.cos(frequency * (x * np.cos(angle) + y * np.sin(angle)))
    across = np.cos(frequency * (y * np.cos(angle) - x * np.sin(angle)))
    return {
        "checks": along * across,
        "dots": along + across - 0.8,
        "grid": np.maximum(along, across) - 0.7,
        "rings": np.cos(frequency * np.hypot(x, y)),
        "spokes": np.cos(7 * np.arctan2(y, x) + 2 * angle),
        "stripes": along,
    }[name]
