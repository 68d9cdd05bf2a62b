"""The images that the files in fixtures/format_1/shipped were fitted to and applied to."""

import numpy as np
import tifffile
from PIL import Image


def write_wide(scenes, folder):
    """Each scene beside half of its mirror image, so that a central crop hides something."""
    for source, target in _pairs(scenes, folder, ".png"):
        pixels = np.asarray(Image.open(source))
        Image.fromarray(np.hstack([pixels, pixels[:, :31:-1]])).save(target)
    return folder


def write_deep(scenes, folder):
    """Grey in 16 bits, within a narrow range."""
    for source, target in _pairs(scenes, folder, ".tif"):
        tifffile.imwrite(target, 7000 + np.asarray(Image.open(source)).sum(2, dtype=np.uint16))
    return folder


def _pairs(scenes, folder, suffix):
    for source in sorted(scenes.rglob("*.png")):
        target = folder / source.relative_to(scenes).with_suffix(suffix)
        target.parent.mkdir(parents=True, exist_ok=True)
        yield source, target
