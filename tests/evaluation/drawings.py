"""Small labelled sets, each with one difficulty."""

import numpy as np
from PIL import Image


def write_set(folder, draw, counts, seed):
    """`counts[name]` images of each class, which `draw(name, rng)` gives as arrays."""
    rng = np.random.default_rng(seed)
    for name, count in counts.items():
        (folder / name).mkdir(parents=True)
        for number in range(count):
            pixels = draw(name, rng).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(folder / name / f"{number}.png")
    return folder


def write_splits(folder, draw, train, val):
    write_set(folder / "train", draw, train, seed=0)
    return write_set(folder / "val", draw, val, seed=1).parent


def noise(_, rng, height=32, width=32):
    return rng.normal(rng.uniform(100, 140, 3), 20, (height, width, 3))


def tinted(name, rng):
    """The classes overlap."""
    return noise(name, rng) + np.array([30, 0, -30]) * (name == "rare")


def marked_at_the_side(name, rng):
    pixels = noise(name, rng, 36, 64)
    pixels[:, :12] = (255, 0, 0) if name == "marked" else pixels[:, :12]
    return pixels


def with_a_defect(name, rng):
    """Of 25 patches of differing brightness, one may have a spot."""
    pixels = noise(name, rng, 160, 160) + rng.normal(0, 20, (5, 5, 1)).repeat(32, 0).repeat(32, 1)
    if name == "bad":
        top, left = 32 * rng.integers(5, size=2) + 10
        pixels[top : top + 10, left : left + 10] = (255, 0, 0)
    return pixels


def arrow(name, rng):
    pixels, (top, left) = noise(name, rng), rng.integers(4, 9, 2)
    rows, columns = np.indices((20, 20))
    pixels[top : top + 20, left : left + 20][2 * abs(rows - 9.5) < columns] = 255
    return pixels if name == "left" else pixels[:, ::-1]


def share_right(rows, name=None):
    """In percent, of `predict`'s rows, or of those of one class."""
    pairs = [(row["path"].split("/")[-2], row["label"]) for row in rows]
    return 100 * np.mean([true == said for true, said in pairs if name in (None, true)])
