"""Before the first step, the teacher sees each image once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from vissl_uota import console
from vissl_uota.arbitration.ranks import global_sum, rank
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import Stopped, UotaError
from vissl_uota.evaluation.features import as_input
from vissl_uota.evaluation.subject_sources import FeatureMaps, whole_view
from vissl_uota.memory import release_dropped_models
from vissl_uota.models.feature_cache import FeatureCache
from vissl_uota.models.loading import Pretrained, open_model
from vissl_uota.runs.teacher_features import TeacherFeatures
from vissl_uota.vissl_ext.hooks.passes import PassHook
from vissl_uota.vissl_ext.task import UotaTask

# The digest covers a teacher's weights. Raise this when the same weights give other rows.
_CACHE_VERSION = 2


class TeacherHook(PassHook):
    title = "teacher"

    def on_start(self, task: UotaTask) -> None:
        dataset, width = task.datasets["train"], task.settings.teacher.width
        features = TeacherFeatures(Path(task.checkpoint_folder), len(dataset), width)
        if self.lacks(task, features):
            with TeacherRows(task, maps=False).in_use() as source:
                self.fill(task, features, source)
        dataset.taught = features


class TeacherRows:
    """Its features or its subject maps. A run that is steered by it computes and caches both."""

    def __init__(self, task: UotaTask, maps: bool) -> None:
        self._teacher = teacher = task.settings.teacher
        self._device, self._half = task.device, task.autocast_dtype is torch.bfloat16
        self._channels, self._size = task.settings.data.reading.channels, teacher.size or 0
        self._mapping = task.settings.subject_source == "teacher"
        self.width, self._first = (FeatureMaps.width, teacher.width) if maps else (teacher.width, 0)
        name = f"{teacher.digest}-{teacher.size}px-{'bfloat16' if self._half else 'float32'}"
        name += "-maps" * self._mapping
        folder = Path(teacher.cache_dir or "", f"{name}-v{_CACHE_VERSION}")
        self._cache = FeatureCache(folder, self._compute)

    def read(self, images: ImageList, index: int) -> np.ndarray:
        return whole_view(images, index, self._size)

    def rows(self, read: list[np.ndarray]) -> np.ndarray:
        return self._cache.features(read)[:, self._first :][:, : self.width]

    @contextmanager
    def in_use(self) -> Iterator["TeacherRows"]:
        started = time.monotonic()
        try:
            yield self
        except Stopped:
            raise Stopped("Stopped in the teacher's pass, and kept what it has seen.") from None
        finally:
            self._cache.save()
            vars(self).pop("_model", None)
            release_dropped_models()
            torch.cuda.empty_cache()
        computed = int(global_sum(torch.tensor([self._cache.computed], device=self._device)))
        if rank() == 0:
            console.say(
                f"The teacher saw {computed:,} new image(s) in {time.monotonic() - started:.0f} s. "
                f"Its features are kept in {self._cache.folder}"
            )

    @cached_property
    def _model(self) -> Pretrained:
        """Opened only when an image is not in the cache."""
        teacher = self._teacher
        model = open_model(teacher.path if Path(teacher.path).exists() else teacher.model or "")
        if model.digest() != teacher.digest:
            raise UotaError(f"The teacher {teacher.model} has changed since this run began.")
        model = model.with_channels(self._channels)
        model.network.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        return model

    @torch.no_grad()
    def _compute(self, views: list[np.ndarray]) -> np.ndarray:
        network, normalization, device = (
            self._model.network,
            self._model.normalization,
            self._device,
        )
        with torch.autocast(device.type, torch.bfloat16, self._half):
            if self._mapping:
                rows = FeatureMaps(network, self._size, normalization, device).with_features(views)
            else:
                rows = network(as_input(views, normalization, device)).float().cpu().numpy()
        if not np.isfinite(rows).all():
            raise UotaError(f"The features of the teacher {self._teacher.model} are not finite.")
        return rows
