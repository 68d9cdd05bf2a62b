"""A backbone's features of images, computed once for each file and then read from the cache.

A file is known by its path, size and times, so a cached image is not even opened.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.listing import ImageList
from vissl_uota.devices import best_device
from vissl_uota.evaluation.duplicates import digest_of
from vissl_uota.evaluation.features import POOLINGS, as_input, pool_tiles
from vissl_uota.evaluation.reading import read_batches, test_view
from vissl_uota.locations import cache_folder
from vissl_uota.models.loading import Pretrained
from vissl_uota.row_cache import RowCache, key_of

# The folder's name covers the weights and the preprocessing. Raise this when the same ones give
# other features.
_VERSION = 1
_CACHE_BYTES = 5e9
_BATCH = 64
_DIGEST_COLUMNS = 4  # of 16 bits each, which float32 holds exactly


def poolings_of(model: Pretrained) -> Sequence[str]:
    """Return the poolings of tiles that stand side by side in the model's cached features."""
    return POOLINGS if model.preprocessing.tile else POOLINGS[:1]


class CachedFeatures(NamedTuple):
    """What is known of a list's readable images.

    Attributes:
        rows: `[n]`, each image's place in the list.
        values: `[n, len(poolings_of(model)) * width]`.
        digests: `[n]`, equal for images that the model sees as the same pixels.
        early: `[n, len(poolings_of(model)) * early_width]`, the means of the early maps.
    """

    rows: Tensor
    values: Tensor
    digests: Tensor
    early: Tensor


def cached_features(model: Pretrained, images: ImageList) -> CachedFeatures:
    """Return the images' features on the CPU. Only those that are not cached are computed."""
    images = images.read_as(model.preprocessing)
    poolings = len(poolings_of(model))
    pooled = poolings * model.backbone.width
    width = pooled + poolings * model.backbone.early_width + _DIGEST_COLUMNS
    name = key_of(f"{_VERSION} {model.digest()} {model.preprocessing.as_json()}".encode()).hex()
    cache = RowCache(cache_folder() / "features" / name, width, _CACHE_BYTES)
    keys = [_key(images, row) for row in range(len(images))]
    table, known = np.empty((len(images), width), np.float32), np.zeros(len(images), bool)
    for row, key in enumerate(keys):
        if key and (found := cache.find(key)) is not None:
            table[row], known[row] = found, True
    read, per_batch = partial(_new_views, known.copy()), 1 if images.preprocessing.tile else _BATCH
    batches = [] if known.all() else read_batches(images, read, per_batch)
    try:
        for rows, views in batches:
            if new := [row for row in rows if not known[row]]:
                table[new], known[new] = _table_rows(model, list(filter(None, views))), True
                cache.add({key: table[row] for row in new if (key := keys[row])})
    finally:
        cache.save()
    kept = torch.from_numpy(table if known.all() else table[known])
    values, early, parts = kept.tensor_split([pooled, width - _DIGEST_COLUMNS], 1)
    digests = torch.from_numpy(parts.numpy().astype(np.uint16).ravel().view(np.int64))
    return CachedFeatures(torch.from_numpy(np.flatnonzero(known)), values, digests, early)


def _key(images: ImageList, row: int) -> bytes | None:
    """A missing file has no key, and neither has a Dataset's item, which may change unseen."""
    entry = images.entry(row)
    with suppress(OSError):
        if images.datasets is None:
            status = (path := (images.root / entry.file).resolve()).stat()
            facts = entry.location, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            return key_of(os.fsencode(f"{path}\0{facts}"))
    return None


def _new_views(known: np.ndarray, images: ImageList, row: int) -> list[np.ndarray]:
    """Return the image's one view, or its tiles, or nothing if its features are `known`."""
    if known[row]:
        return []
    if not images.preprocessing.tile:
        return [test_view(images, row)]
    tiles, _ = images.only([row]).tiled()
    return [test_view(tiles, number) for number in range(len(tiles))]


@torch.no_grad()
def _table_rows(model: Pretrained, images: list[list[np.ndarray]]) -> np.ndarray:
    """Return features and digests, of several whole images or of the tiles of one."""
    device, preprocessing = best_device(), model.preprocessing
    backbone = model.backbone.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    views = [view for each in images for view in each]
    parts = (views[first : first + _BATCH] for first in range(0, len(views), _BATCH))
    inputs = (as_input(part, preprocessing.normalization, device) for part in parts)
    features = torch.cat([backbone.with_early_means(batch).float() for batch in inputs])
    if preprocessing.tile:
        kinds = features.tensor_split([backbone.width], 1)
        features = torch.cat([pool_tiles(each, POOLINGS) for each in kinds], 1)
    digests = np.array([[digest_of(np.stack(each))] for each in images], np.int64)
    return np.hstack([features.cpu().numpy(), digests.view(np.uint16)])
