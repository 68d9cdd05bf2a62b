"""Drawing the random images of a fair test."""

from collections.abc import Callable

import numpy as np

from vissl_uota.data.listing import ImageList

_EXTRA_DRAWS = 100  # so that a few broken files are never too large a share of a draw


def at_random(
    images: ImageList,
    usable: Callable[[ImageList], list[int]],
    count: int,
    spare: int,
    seed: list[int],
) -> ImageList:
    """Draw `count` of `images`. If that would not leave `spare` to pick, take at most half.

    Args:
        usable: Returns the rows of some images that are readable, distinct and not yet listed.
    """
    order = np.random.default_rng(seed).permutation(len(images))
    tried = 2 * count + spare + _EXTRA_DRAWS
    while True:
        rows = usable(drawn := images.only(order[:tried]))
        if len(rows) >= count + spare or tried >= len(order):
            return drawn.only(rows[: min(count, max(len(rows) - spare, len(rows) // 2))])
        tried *= 2
