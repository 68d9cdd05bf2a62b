"""Small images with masks, whose classes even a random network tells apart by their colours."""

import numpy as np
from PIL import Image

COLOURS = np.array([(110, 110, 110), (220, 40, 40), (40, 40, 220), (40, 220, 40)])
CLASSES = ["ground", "red", "blue", "green"]


def write_masked(folder, count, seed=0, shape=(48, 64), classes=(1, 2), masks=None, name=""):
    """Write `count` images with a box of each of `classes`, and the masks of the first `masks`."""
    rng = np.random.default_rng(seed)
    for part in ("images", "masks"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for number in range(count):
        mask = np.zeros(shape, np.uint8)
        for each in classes:
            top, left = (rng.integers(side - 20) for side in shape)
            mask[top : top + 20, left : left + 20] = each
        pixels = rng.normal(COLOURS[mask], 10).clip(0, 255).astype(np.uint8)
        Image.fromarray(pixels).save(folder / "images" / f"{name}{number:02}.png")
        if masks is None or number < masks:
            Image.fromarray(mask).save(folder / "masks" / f"{name}{number:02}.png")
    return folder


def write_masked_splits(folder, train, val, **options):
    write_masked(folder / "train", train, 0, **options)
    write_masked(folder / "val", val, 1, **options | {"masks": None})
    (folder / "classes.txt").write_text("\n".join(CLASSES))
    return folder
