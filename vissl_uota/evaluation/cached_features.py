"""A backbone's features of images, computed once for each file and then read from the cache.

A file is known by its path, size and times, so a cached image is not even opened.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import torch

from vissl_uota.data.listing import ImageList
from vissl_uota.devices import best_device
from vissl_uota.evaluation.features import (
    POOLINGS,
    FeatureTable,
    as_input,
    pool_tiles,
    read_batches,
    test_view,
)
from vissl_uota.locations import cache_folder
from vissl_uota.models.loading import Pretrained
from vissl_uota.row_cache import RowCache, key_of

# The folder's name covers the weights and the preprocessing. Raise this when the same ones give
# other features.
_VERSION = 1
_CACHE_BYTES = 5e9
_BATCH = 64


def poolings_of(model: Pretrained) -> Sequence[str]:
    """Return the poolings of tiles that stand side by side in the model's cached features."""
    return POOLINGS if model.preprocessing.tile else POOLINGS[:1]


def cached_features(model: Pretrained, images: ImageList) -> FeatureTable:
    """Return the readable images' features on the CPU, `[n, len(poolings_of(model)) * width]`."""
    images, width = images.read_as(model.preprocessing), model.backbone.width
    width *= len(poolings_of(model))
    name = key_of(f"{_VERSION} {model.digest()} {model.preprocessing.as_json()}".encode()).hex()
    cache = RowCache(cache_folder() / "features" / name, width, _CACHE_BYTES)
    keys = [_key(images, row) for row in range(len(images))]
    values, known = np.empty((len(images), width), np.float32), np.zeros(len(images), bool)
    for row, key in enumerate(keys):
        if key and (found := cache.find(key)) is not None:
            values[row], known[row] = found, True
    if known.all():
        return FeatureTable(torch.arange(len(images)), torch.from_numpy(values))
    read = partial(_views_unless_known, known.copy())
    try:
        for rows, views in read_batches(images, read, 1 if model.preprocessing.tile else _BATCH):
            if new := [row for row in rows if not known[row]]:
                values[new], known[new] = _features(model, [v for each in views for v in each]), True
                cache.add({key: values[row] for row in new if (key := keys[row])})
    finally:
        cache.save()
    kept = values if known.all() else values[known]
    return FeatureTable(torch.from_numpy(np.flatnonzero(known)), torch.from_numpy(kept))


def _key(images: ImageList, row: int) -> bytes | None:
    """A missing file has no key, and neither has a Dataset's item, which may change unseen."""
    entry = images.entry(row)
    with suppress(OSError):
        if images.datasets is None:
            status = (path := (images.root / entry.file).resolve()).stat()
            facts = entry.location, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            return key_of(os.fsencode(f"{path}\0{facts}"))
    return None


def _views_unless_known(known: np.ndarray, images: ImageList, row: int) -> list[np.ndarray]:
    if known[row]:
        return []
    if not images.preprocessing.tile:
        return [test_view(images, row)]
    tiles, _ = images.only([row]).tiled()
    return [test_view(tiles, number) for number in range(len(tiles))]


@torch.no_grad()
def _features(model: Pretrained, views: list[np.ndarray]) -> np.ndarray:
    """`views` are whole images, or the tiles of one."""
    device, preprocessing = best_device(), model.preprocessing
    network = model.network.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    parts = (views[first : first + _BATCH] for first in range(0, len(views), _BATCH))
    inputs = (as_input(part, preprocessing.normalization, device) for part in parts)
    features = torch.cat([network(batch).float() for batch in inputs])
    return (pool_tiles(features, POOLINGS) if preprocessing.tile else features).cpu().numpy()
