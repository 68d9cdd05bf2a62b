"""Draws grey brushed metal with small defects, and their masks.

    python dev/segmentation/defects.py FOLDER [SEED]

The defects cover under 1% of the pixels. Streaks and stains that are no defects look much alike.
"""

import sys
from pathlib import Path

import cv2
import numpy as np

SIDE = 160
CLASSES = ("sound", "scratch", "pit", "rough")


def noise(rng: np.random.Generator, across: float, down: float) -> np.ndarray:
    """Return noise of unit variance, blurred by so many pixels."""
    blurred = cv2.GaussianBlur(rng.normal(size=(SIDE, SIDE)), (0, 0), across, sigmaY=down)
    return blurred / blurred.std()


def outline(kind: str, rng: np.random.Generator) -> np.ndarray:
    area, centre = np.zeros((SIDE, SIDE), np.uint8), rng.integers(12, SIDE - 12, 2)
    if kind == "scratch":
        angles = rng.uniform(0, np.pi) + rng.normal(0, 0.2, rng.integers(4, 10)).cumsum()
        path = centre + 7 * np.stack([np.cos(angles), np.sin(angles)], 1).cumsum(0)
        return cv2.polylines(area, [path.round().astype(np.int32)], False, 1, 2) > 0
    axes = rng.integers(2, 6, 2) if kind == "pit" else rng.integers(6, 14, 2)
    return cv2.ellipse(area, centre.tolist(), axes.tolist(), rng.uniform(0, 180), 0, 360, 1, -1) > 0


def sheet(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    grain = rng.uniform(3, 9) * noise(rng, *rng.permutation([0.6, rng.uniform(3, 12)]))
    stains = rng.uniform(2, 12) * noise(rng, *[rng.uniform(3, 20)] * 2)
    image, mask = rng.uniform(70, 180) + grain + stains, np.zeros((SIDE, SIDE), np.uint8)
    for number in rng.integers(1, len(CLASSES), rng.choice([0, 1, 2, 3])):
        area, depth = outline(kind := CLASSES[number], rng), rng.uniform(15, 45)
        change = {"scratch": rng.choice([-1, 1]), "pit": -1.3, "rough": noise(rng, 0.7, 0.7) / 2}
        image += depth * change[kind] * cv2.GaussianBlur(area.astype(float), (0, 0), 0.8)
        mask[area] = number
    return rng.normal(image, 3).clip(0, 255).astype(np.uint8), mask


if __name__ == "__main__":
    root, rng = Path(sys.argv[1]), np.random.default_rng(int(sys.argv[2]) if sys.argv[2:] else 1)
    for split, count in (("train", 300), ("val", 150)):
        for number in range(count):
            for name, pixels in zip(("images", "masks"), sheet(rng), strict=True):
                (folder := root / split / name).mkdir(parents=True, exist_ok=True)
                cv2.imwrite(str(folder / f"{number}.png"), pixels)
    (root / "classes.txt").write_text("\n".join(CLASSES))
