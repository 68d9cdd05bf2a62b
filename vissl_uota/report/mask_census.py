"""What `inspect` says of masks."""

from typing import Any

import numpy as np

from vissl_uota.data.masks import IGNORE
from vissl_uota.data.masks.finding import SplitMasks


def describe_masks(splits: dict[str, SplitMasks], most_images: int) -> dict[str, Any]:
    """Return the figures that docs/masks.md lists, from at most `most_images` masks a split."""
    classes, figures = next(iter(splits.values())).masked.legend.classes, {}
    for split, part in splits.items():
        sample, counts = part.masked.sample(most_images), np.zeros(IGNORE + 1)
        for mask in sample.masks():
            counts += np.bincount(mask.ravel(), minlength=len(counts))
        percent = (100 * counts / counts.sum()).tolist()
        figures[split] = {
            "masks": len(part.masked),
            "without_masks": len(part.without_masks),
            "pixels": dict(zip(classes, percent, strict=False)),
            "ignored": percent[IGNORE],
        }
    return {"classes": list(classes), "splits": figures}
