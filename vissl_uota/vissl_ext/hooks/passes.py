"""The passes before the first step, which store the teacher's features and the subject maps."""

from collections import deque
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import numpy as np
import torch

from vissl_uota import console
from vissl_uota.arbitration import subjects
from vissl_uota.arbitration.ranks import rank
from vissl_uota.data.boxes.lookup import Boxes
from vissl_uota.memory import release_dropped_models
from vissl_uota.runs.image_tables import ImageTable, SubjectMaps, TeacherFeatures
from vissl_uota.runs.patch_table import PatchTable
from vissl_uota.stopping import StopRequest
from vissl_uota.teachers.frozen_teacher import FrozenTeacher
from vissl_uota.teachers.image_pass import ImageRows, rows_of_all_images, sum_over_ranks
from vissl_uota.teachers.patch_index import known_tables, make_known
from vissl_uota.teachers.patch_pass import PatchPass
from vissl_uota.teachers.patch_rows import PatchTeacher
from vissl_uota.teachers.subject_sources import BoxMaps, CenterMaps, PatchMaps
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.task import UotaTask

from vissl.utils.env import get_machine_local_and_dist_rank


class _PassHook(Hook):
    """Fills a table in the run's folder. Every rank must call each of its methods."""

    def __init__(self, stop: StopRequest) -> None:
        super().__init__()
        self.stop = stop

    def _lacks(self, task: UotaTask, table: ImageTable) -> bool:
        """A table counts only in a run that resumes. Any other may be an earlier attempt's."""
        if not task.recipe.resumes:
            return True
        lacking = sum_over_ranks(_first_of_node() and not table.is_whole(), task.device) > 0
        if lacking and rank() == 0 and table.file.exists():
            console.warn(f"{table.file} is damaged, so it is made again.")
        return lacking

    def _fill(self, task: UotaTask, table: ImageTable, source: ImageRows, title: str) -> None:
        images = task.datasets["train"].used_images()
        threads = task.settings.data.num_dataloader_workers
        batches = rows_of_all_images(images, source, title, task.device, threads, self.stop)
        if _first_of_node():
            table.write(batches)
        deque(batches, 0)  # the other ranks do their share, and write nothing
        task.wait_for_ranks()


class TeacherHook(_PassHook):
    """Gives the data set the teacher's features of its images."""

    def on_start(self, task: UotaTask) -> None:
        dataset, teacher = task.datasets["train"], _frozen_teacher(task)
        features = TeacherFeatures(Path(task.checkpoint_folder), len(dataset), teacher.spec.width)
        if self._lacks(task, features):
            with teacher.rows(maps=False) as source:
                self._fill(task, features, source, "teacher")
        dataset.teacher_features = features


class PatchHook(_PassHook):
    """Gives the data set the teacher's patch features, and its features from the same pass."""

    def on_start(self, task: UotaTask) -> None:
        assert task.manifest.teacher is not None
        dataset, folder = task.datasets["train"], Path(task.checkpoint_folder)
        table = PatchTable(folder, task.manifest.teacher)
        self._complete(task, table)
        release_dropped_models()
        torch.cuda.empty_cache()
        features = TeacherFeatures(folder, len(dataset), table.teacher.width)
        if self._lacks(task, features) and _first_of_node():
            rows = table.rows(range(len(dataset)))
            features.write(np.where(x["shape"].any(), x["features"], np.nan)[None] for x in rows)
        task.wait_for_ranks()
        dataset.teacher_features, dataset.teacher_patches = features, table

    def _complete(self, task: UotaTask, table: PatchTable) -> None:
        """A run that goes on from a checkpoint keeps the components that its head has learnt."""
        recipe, spec, half = task.recipe, table.teacher, task.autocast_dtype is torch.bfloat16
        teacher = PatchTeacher(spec, recipe.preprocessing.channels, task.device, half)
        images, cache = task.datasets["train"].used_images(), Path(recipe["TEACHER.CACHE_DIR"])
        threads = task.settings.data.num_dataloader_workers
        work = PatchPass(table, teacher, images, threads, self.stop, _first_of_node())
        earlier = table if recipe.resumes else PatchTable(recipe.origin, spec)
        if not (task.manifest.resumed_from and work.go_on_from(earlier, not recipe.resumes)):
            work.begin(known_tables(cache, spec))
        if _first_of_node() and task.settings.teacher.cache_gb:
            make_known(cache, table)


class SubjectHook(_PassHook):
    """Gives the data set the subject maps that its crops are steered by."""

    def on_start(self, task: UotaTask) -> None:
        dataset, kind = task.datasets["train"], task.recipe.subject_source
        side = subjects.BOX_SIDE if kind == "boxes" else subjects.SIDE
        dataset.maps = maps = SubjectMaps(Path(task.checkpoint_folder), len(dataset), side)
        # Maps of the run's own features are only ever read, and planning has checked them.
        if kind == "model" or (task.iteration and not self._lacks(task, maps)):
            return
        with _subject_source(task) as source:
            self._fill(task, maps, source, "subject maps")
        if rank() == 0:
            share = maps.steerable_share(subjects.largest_subject(kind))
            console.say(f"About {share:.0%} of the images have a subject to steer crops to.")


def _subject_source(task: UotaTask) -> AbstractContextManager[ImageRows]:
    match task.recipe.subject_source:
        case "teacher" if table := task.datasets["train"].teacher_patches:
            return nullcontext(PatchMaps(table))
        case "teacher":
            return _frozen_teacher(task).rows(maps=True)
        case "boxes":
            return nullcontext(BoxMaps(Boxes(Path(task.settings.uota.boxes or ""))))
    return nullcontext(CenterMaps())


def _frozen_teacher(task: UotaTask) -> FrozenTeacher:
    assert task.manifest.teacher is not None
    return FrozenTeacher(
        task.manifest.teacher,
        task.recipe.preprocessing.channels,
        task.device,
        half=task.autocast_dtype is torch.bfloat16,
        with_maps=task.recipe.subject_source == "teacher",
        cache_root=Path(task.settings.teacher.cache_dir or ""),
        cache_bytes=1e9 * task.settings.teacher.cache_gb,
    )


def _first_of_node() -> bool:
    return get_machine_local_and_dist_rank()[0] == 0
