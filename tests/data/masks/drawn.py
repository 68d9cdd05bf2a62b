"""A photo and its mask, and ways to save them."""

import numpy as np
from PIL import Image

from vissl_uota.data.collection import Collection

TRUTH = np.zeros((48, 64), np.uint8)
TRUTH[4:20, 6:30], TRUTH[26:44, 20:60] = 1, 2
OBJECT = (TRUTH > 0).astype(np.uint8)
COLOURS = np.uint8([[0, 0, 0], [200, 30, 40], [10, 90, 250]])
PHOTO = np.random.RandomState(0).randint(0, 256, (48, 64, 3), np.uint8)


def save(file, content, **options):
    file.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        file.write_text(content)
    else:
        image = content if isinstance(content, Image.Image) else Image.fromarray(content)
        image.save(file, **options)


def data_of(folder, *masks, suffix=".png", classes=None):
    for number, mask in enumerate(masks):
        save(folder / f"images/{number}.jpg", PHOTO)
        save(folder / f"masks/{number}{suffix}", mask)
    if classes:
        save(folder / "classes.txt", classes)
    return Collection(folder)


def with_palette(indices, colours):
    image = Image.fromarray(indices)
    image.putpalette(np.uint8(colours).tobytes())
    return image


def masks_of(masked):
    return [masked.mask(row).tolist() for row in range(len(masked))]


def changed(mask, old, new):
    return np.where(mask == old, new, mask).astype(np.uint8)
