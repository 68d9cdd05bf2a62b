"""A frozen teacher's features and subject maps, computed once for each image and then cached."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from vissl_uota import console
from vissl_uota.arbitration.ranks import rank
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import Stopped, UotaError
from vissl_uota.evaluation.features import as_input
from vissl_uota.memory import release_dropped_models
from vissl_uota.models.loading import Pretrained, open_model
from vissl_uota.runs.manifest import Teacher
from vissl_uota.teachers.feature_cache import FeatureCache
from vissl_uota.teachers.image_pass import ImageRows, sum_over_ranks
from vissl_uota.teachers.subject_sources import FeatureMaps, whole_view

# The digest covers a teacher's weights. Raise this when the same weights give other rows.
_CACHE_VERSION = 3


def open_teacher(spec: Teacher, channels: int, device: torch.device) -> Pretrained:
    """Open the very teacher that a run began with, for images of so many `channels`."""
    model = open_model(spec.path if Path(spec.path).exists() else spec.name)
    if model.digest() != spec.digest:
        raise UotaError(f"The teacher {spec.name} has changed since this run began.")
    model = model.with_channels(channels)
    model.network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    return model


@dataclass
class FrozenTeacher:
    """A teacher, whose weights are opened only when an image is not in the cache.

    Attributes:
        spec: Which model it is, and the size at which it sees images.
        channels: The images' channels, to which its first layer is adapted.
        half: It runs in bfloat16.
        with_maps: It computes and caches each image's subject map along with its features.
        cache_root: The folder that has the caches of all teachers.
        cache_bytes: The most that they may take together.
    """

    spec: Teacher
    channels: int
    device: torch.device
    half: bool
    with_maps: bool
    cache_root: Path
    cache_bytes: float

    @contextmanager
    def rows(self, maps: bool) -> Iterator[ImageRows]:
        """Give a source of its features, or of its `maps`. Then save the cache and free the model.

        Every rank must enter this.
        """
        started, spec = time.monotonic(), self.spec
        cells = FeatureMaps.width if self.with_maps else 0
        cache = FeatureCache(self._folder, spec.width + cells, self._compute, self.cache_bytes)
        first, width = (spec.width, cells) if maps else (0, spec.width)
        try:
            yield _CachedRows(cache, spec.size, first, width)
        except Stopped:
            raise Stopped("Stopped in the teacher's pass, and kept what it has seen.") from None
        finally:
            cache.save()
            vars(self).pop("_model", None)
            release_dropped_models()
            torch.cuda.empty_cache()
        computed = sum_over_ranks(cache.computed, self.device)
        if rank() == 0:
            console.say(
                f"The teacher saw {computed:,} new image(s) in {time.monotonic() - started:.0f} s. "
                f"Its features are kept in {cache.folder}"
            )

    @property
    def _folder(self) -> Path:
        name = f"{self.spec.digest}-{self.spec.size}px-{'bfloat16' if self.half else 'float32'}"
        return self.cache_root / f"{name}{'-maps' if self.with_maps else ''}-v{_CACHE_VERSION}"

    @cached_property
    def _model(self) -> Pretrained:
        return open_teacher(self.spec, self.channels, self.device)

    @torch.no_grad()
    def _compute(self, views: list[np.ndarray]) -> np.ndarray:
        backbone, normalization = self._model.backbone, self._model.preprocessing.normalization
        with torch.autocast(self.device.type, torch.bfloat16, self.half):
            if self.with_maps:
                maps = FeatureMaps(backbone, self.spec.size, normalization, self.device)
                rows = maps.with_features(views)
            else:
                rows = backbone(as_input(views, normalization, self.device)).float().cpu().numpy()
        if not np.isfinite(rows).all():
            raise UotaError(f"The features of the teacher {self.spec.name} are not finite.")
        return rows


@dataclass
class _CachedRows:
    """`width` columns of a cache's rows, from `first` on, for whole images of `size` pixels."""

    cache: FeatureCache
    size: int
    first: int
    width: int

    def read(self, images: ImageList, index: int) -> np.ndarray:
        return whole_view(images, index, self.size)

    def rows(self, read: list[np.ndarray]) -> np.ndarray:
        return self.cache.features(read)[:, self.first : self.first + self.width]
