"""Before the first step, the teacher sees each image once. The ranks share that work."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch

from vissl_uota import console
from vissl_uota.arbitration.ranks import gather, global_sum, rank, world_size
from vissl_uota.config.settings import Teacher
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.crops import Crop, cut
from vissl_uota.errors import Stopped, UotaError
from vissl_uota.evaluation.features import as_input
from vissl_uota.models.feature_cache import FeatureCache
from vissl_uota.models.loading import Pretrained, open_model
from vissl_uota.runs.teacher_features import TeacherFeatures
from vissl_uota.stopping import StopRequest
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask

from vissl.utils.env import get_machine_local_and_dist_rank

_BATCH = 32


class TeacherHook(Hook):
    def __init__(self, teacher: Teacher, stop: StopRequest) -> None:
        super().__init__()
        self.teacher, self.stop = teacher, stop

    def on_start(self, task: UotaTask) -> None:
        dataset, folder = task.datasets["train"], Path(task.checkpoint_folder)
        self.device, self.half = task.device, task.autocast_dtype is torch.bfloat16
        self.channels = task.settings.data.reading.channels
        features = TeacherFeatures(folder, len(dataset), self.teacher.width)
        resumed = Path(task.settings.checkpoint.resume_file or "").parent == folder
        if self._on_any_rank(not (resumed and features.is_whole())):
            workers = task.settings.data.num_dataloader_workers
            batches = self._all_features(dataset.used_images(), workers)
            if get_machine_local_and_dist_rank()[0] == 0:
                features.write(batches)
            deque(batches, 0)  # the other ranks do their share, and write nothing
            task.wait_for_ranks()
            self.__dict__.pop("_model", None)  # which frees its memory
        dataset.taught = features

    def _all_features(self, images: ImageList, workers: int) -> Iterator[np.ndarray]:
        """In order, and the same on every rank. The ranks meet after each batch."""
        teacher, each_round, started = self.teacher, _BATCH * world_size(), time.monotonic()
        name = f"{teacher.digest}-{teacher.size}px-{'bfloat16' if self.half else 'float32'}"
        cache = FeatureCache(Path(teacher.cache_dir or "", name), self._compute)
        with (
            ThreadPoolExecutor(max(1, workers)) as threads,
            console.progress_bar(rank() > 0) as bar,
        ):
            row = bar.add_task("teacher", total=len(images))

            def views_from(first: int) -> Iterator[np.ndarray | None]:
                own = range(len(images))[first + _BATCH * rank() :][:_BATCH]
                return threads.map(partial(_whole_view, images, teacher.size or 0), own)

            coming = views_from(0)
            try:
                for first in range(0, len(images), each_round):
                    views, coming = list(coming), views_from(first + each_round)
                    own = np.full((_BATCH, teacher.width), np.nan, np.float32)
                    if whole := {n: view for n, view in enumerate(views) if view is not None}:
                        own[[*whole]] = cache.features([*whole.values()])
                    if self._on_any_rank(self.stop.received):
                        raise Stopped("Stopped in the teacher's pass, and kept what it has seen.")
                    shared = gather(torch.from_numpy(own).to(self.device)).cpu()
                    yield shared[: len(images) - first].numpy()
                    bar.advance(row, each_round)
            finally:
                cache.save()
        computed = int(global_sum(torch.tensor([cache.computed], device=self.device)))
        if rank() == 0:
            console.say(
                f"The teacher saw {computed:,} new image(s) in {time.monotonic() - started:.0f} s. "
                f"Its features are kept in {cache.folder}"
            )

    def _on_any_rank(self, flag: bool) -> bool:
        return bool(global_sum(torch.tensor([float(flag)], device=self.device)))

    @cached_property
    def _model(self) -> Pretrained:
        """Opened only when an image is not in the cache."""
        teacher = self.teacher
        model = open_model(teacher.path if Path(teacher.path).exists() else teacher.model or "")
        if model.digest() != teacher.digest:
            raise UotaError(f"The teacher {teacher.model} has changed since this run began.")
        model = model.with_channels(self.channels)
        model.network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        return model

    @torch.no_grad()
    def _compute(self, views: list[np.ndarray]) -> np.ndarray:
        model = self._model
        with torch.autocast(self.device.type, torch.bfloat16, self.half):
            features = model.network(as_input(views, model.normalization, self.device))
        if not features.isfinite().all():
            raise UotaError(f"The features of the teacher {self.teacher.model} are not finite.")
        return features.float().cpu().numpy()


def _whole_view(images: ImageList, size: int, index: int) -> np.ndarray | None:
    """All of the image, squeezed into a square, since a view may come from any part of it."""
    with suppress(BrokenImage), images.open(index) as photo:
        return cut(photo, [Crop(0, 0, photo.width, photo.height, size)])[0]
    return None
