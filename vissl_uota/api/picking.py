"""Choosing the images to label."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from vissl_uota.api.arguments import Data, Intensity, Place, as_count, as_path
from vissl_uota.errors import UsageError
from vissl_uota.process import preserved_process_state


@preserved_process_state()
def pick(
    model: Place,
    data: Data,
    count: int,
    output: Place,
    *,
    masks: bool | None = None,
    boxes: bool | None = None,
    annotations: Place | Sequence[Place] | None = None,
    test: int = 0,
    seed: int = 0,
    split: str = "train",
    intensity: Intensity = None,
    tile: int | None = None,
    size: int | None = None,
) -> Path:
    """Add the `count` images that are most worth labelling to the list `output`, and return it.

    The list is a CSV file with the columns path, label and split. Its rows stay, and their labels
    inform the choice.

    Args:
        masks: Choose images to draw masks for. None does so if the data or the list has masks, or
            if the list was picked for them.
        boxes: Choose images to draw boxes on. None does so if the data has boxes and no masks, if
            `annotations` is given, or if the list was picked for boxes.
        annotations: The boxes that were drawn so far, if they are not part of `data`. Their images
            are not picked again, and inform the choice. Later rounds remember them.
        test: Also add so many random images, as the split val, for a fair test.
        split: The part of `data` to pick from. The other arguments are those of `evaluate`.
    """
    from vissl_uota.labelling.origin import Origin
    from vissl_uota.labelling.purpose import purpose_of
    from vissl_uota.labelling.rounds import add_round

    count, test = as_count("count", count, 0, least=0), as_count("test", test, 0, least=0)
    seed = as_count("seed", seed, 0, least=0)
    if not count + test:
        raise UsageError("Give a count of images to pick, or of random ones to test on.")
    reading = {"tile": as_count("tile", tile, 0), "size": as_count("size", size, 0)}
    file = as_path(output)
    several = [annotations] if isinstance(annotations, str | os.PathLike) else annotations or []
    exports = [str(as_path(each)) for each in several]
    purpose = purpose_of(file, data, masks, boxes, exports)
    origin = Origin.of(model, data, split=split, intensity=intensity, **purpose, **reading)
    add_round(file, origin, data, count, test, seed)
    return file
