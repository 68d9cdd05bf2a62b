"""What each rank runs: VISSL's training engine, with this project's hooks around it."""

import errno
import math
import multiprocessing
import re
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist

import vissl_uota.vissl_ext.step  # noqa: F401
from vissl_uota.config.extensions import import_extensions
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.settings import Settings
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import Stopped, UotaError
from vissl_uota.memory import keep_freed_memory
from vissl_uota.rendezvous import join_ranks
from vissl_uota.runs.mask_sample import MaskSample
from vissl_uota.stopping import StopRequest
from vissl_uota.vissl_ext.hooks.base import Hook
from vissl_uota.vissl_ext.hooks.checkpoint import CheckpointHook, MetricsHook
from vissl_uota.vissl_ext.hooks.history import HistoryHook
from vissl_uota.vissl_ext.hooks.knn_monitor import KnnHook
from vissl_uota.vissl_ext.hooks.log_points import LogPointHook
from vissl_uota.vissl_ext.hooks.mask_monitor import MaskHook
from vissl_uota.vissl_ext.hooks.passes import PatchHook, SubjectHook, TeacherHook
from vissl_uota.vissl_ext.hooks.progress_bar import ProgressHook
from vissl_uota.vissl_ext.hooks.switch import UotaSwitchHook
from vissl_uota.vissl_ext.losses import register_methods
from vissl_uota.vissl_ext.task import UotaTask

from classy_vision.hooks import ClassyHook
from vissl import hooks as vissl_hooks
from vissl.config import AttrDict
from vissl.engines.engine_registry import register_engine
from vissl.engines.train import TrainerEngine
from vissl.utils.env import get_machine_local_and_dist_rank

# These wait for the device at every step, or write what our hooks write.
_REPLACED = (
    vissl_hooks.CheckNanLossHook,
    vissl_hooks.CheckNanModelOutputHook,
    vissl_hooks.LogLossLrEtaHook,
    vissl_hooks.LogLossMetricsCheckpointHook,
)


class LauncherChannel:
    """The hook generator that VISSL's launcher hands to its ranks, and their line to ours.

    Attributes:
        failures: One that comes back whole can be shown once, without the ranks' tracebacks.
    """

    def __init__(self, stop: StopRequest) -> None:
        self.stop, self.failures = stop, multiprocessing.get_context("spawn").SimpleQueue()

    def __call__(self, cfg: AttrDict) -> list[ClassyHook]:
        """VISSL's hooks for this config, then ours, in the order in which they need each other."""
        theirs = vissl_hooks.default_hook_generator(cfg)
        hooks = [each for each in theirs if not isinstance(each, _REPLACED)]
        recipe = Recipe.from_vissl(cfg.to_dict())
        settings, saving = recipe.settings, recipe.settings.checkpoint
        if settings.method:
            hooks.append(UotaSwitchHook(settings.switch_epoch, settings.uota.lr_factor))
        if settings.distils:
            hooks.append((PatchHook if settings.learns_patches else TeacherHook)(self.stop))
        if (subjects := recipe.manifest.subjects) and subjects.first_epoch is not None:
            hooks.append(SubjectHook(self.stop))
        period = settings.log_frequency if settings.on_gpu else 1
        hooks.append(LogPointHook(self.stop, period, saving.checkpoint_iter_frequency))
        if get_machine_local_and_dist_rank()[1] == 0:
            hooks += _hooks_of_the_first_rank(recipe, self.stop)
            (logger,) = (each for each in theirs if isinstance(each, vissl_hooks.LogLossLrEtaHook))
            logger.json_stdout_logger.close()
            if (unused := recipe.folder / "stdout.json").stat().st_size == 0:
                unused.unlink()
        return [*hooks, MetricsHook(world_size=1), CheckpointHook(saving)]


def _hooks_of_the_first_rank(recipe: Recipe, stop: StopRequest) -> list[Hook]:
    settings, hooks = recipe.settings, [HistoryHook(stop, recipe), ProgressHook()]
    known = recipe.manifest.images.get("MASKS")
    if known and (masks := MaskSample.read(recipe.folder, Path(known.root))):
        every = settings.hooks.knn.every_epochs or math.ceil(settings.optimizer.num_epochs / 4)
        return [MaskHook(masks, every), *hooks]
    if not (sample := recipe.manifest.images.get("KNN")):
        return hooks
    images = ImageList.load(Path(sample.root), Path(sample.file))
    return [KnnHook(images.read_as(recipe.preprocessing), settings.hooks.knn.every_epochs), *hooks]


class _CleanUpHook(Hook):
    """Lets the engine end the progress bar and the workers of a run that ends in an exception."""

    task: UotaTask | None = None

    def on_start(self, task: UotaTask) -> None:
        self.task = task

    def clean_up(self) -> None:
        if self.task is not None:
            self.task.close()
            for hook in self.task.hooks:
                if isinstance(hook, Hook):
                    hook.on_end(self.task)


@register_engine("uota_train")
class UotaEngine(TrainerEngine):
    """VISSL's training engine. It also joins the ranks, cleans up, and explains failures."""

    def run_engine(
        self,
        cfg: AttrDict,
        dist_run_id: str,
        checkpoint_path: str | None,
        checkpoint_folder: str,
        local_rank: int,
        node_id: int,
        hook_generator: LauncherChannel,
    ) -> None:
        recipe = Recipe.from_vissl(cfg.to_dict())
        settings = recipe.settings
        import_extensions(settings.imports)
        register_methods()
        torch.set_num_threads(settings.machine.num_threads or 1)
        if not settings.on_gpu:
            keep_freed_memory()
        cleaner, together = _CleanUpHook(), True
        checkpoint = recipe.manifest.resumed_from or None  # VISSL's choice may be damaged

        def all_hooks(config: AttrDict) -> list[ClassyHook]:
            return [cleaner, *hook_generator(config)]

        try:
            if not dist.is_initialized():  # before listening, so that a signal ends the wait
                ranks = settings.distributed
                url = f"{ranks.init_method}://{dist_run_id}"
                rank = node_id * ranks.num_proc_per_node + local_rank
                join_ranks(url, ranks.backend, rank, settings.ranks, *waits(recipe))
            with hook_generator.stop.listening():
                super().run_engine(
                    cfg, dist_run_id, checkpoint, checkpoint_folder, local_rank, node_id, all_hooks
                )
        except Exception as problem:
            together = settings.ranks == 1 or isinstance(problem, Stopped)
            if explained := _explained(problem, settings):
                hook_generator.failures.put(explained)
            raise
        finally:
            with hook_generator.stop.listening():
                cleaner.clean_up()
            if together and dist.is_initialized():  # alone, it might wait for the others
                dist.destroy_process_group()


def waits(recipe: Recipe) -> tuple[timedelta, bool]:
    """Return how long the ranks wait for each other, and whether one may still copy images."""
    minutes = recipe.settings.distributed.timeout_minutes
    return timedelta(minutes=minutes), bool(recipe.manifest.local_copies)


def _explained(problem: Exception, settings: Settings) -> UotaError | None:
    """The failures of a long run that are no bug, in a sentence."""
    if isinstance(problem, UotaError):
        return problem
    if isinstance(problem, torch.OutOfMemoryError):
        return UotaError(
            "Out of GPU memory. Lower config.DATA.TRAIN.BATCHSIZE_PER_REPLICA, and keep the batch "
            f"with config.DATA.TRAIN.GLOBAL_BATCH={settings.global_batch}."
        )
    if isinstance(problem, RuntimeError) and "busy or unavailable" in str(problem):
        return UotaError(
            "A GPU is held by another process, or has failed; `nvidia-smi` tells which. Choose "
            "others with CUDA_VISIBLE_DEVICES."
        )
    if isinstance(problem, dist.DistStoreError | dist.DistNetworkError):
        cause = str(problem).splitlines()[0]
        return UotaError(
            f"The ranks did not meet at {settings.distributed.run_id}: {cause} "
            "Check that all nodes start and reach it within config.DISTRIBUTED.TIMEOUT_MINUTES."
        )
    if isinstance(problem, OSError) and problem.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        failure = f"Could not write to {settings.checkpoint.dir}: {problem.strerror}."
        return UotaError(f"{failure} The same command resumes.")
    if isinstance(problem, RuntimeError) and re.search("Connection (closed|reset)", str(problem)):
        return UotaError("A rank died or cannot be reached. The same command resumes.")
    return None
