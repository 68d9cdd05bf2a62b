"""Every change that this project makes to VISSL and its dependencies at run time.

Those of `apply_all` are made before VISSL's other modules import the names that they replace.
"""

import contextlib
import io
import logging
import platform
import sys
import types
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from pydantic import JsonValue

from vissl_uota.data.views.crops import RandomCrop
from vissl_uota.process import patched

if TYPE_CHECKING:
    from vissl.config import AttrDict


def apply_all() -> None:
    """Apply the permanent patches, and import VISSL's trainer."""
    # Classy Vision imports a video data set that torchvision has renamed.
    kinetics = vars(import_module("torchvision.datasets.kinetics"))
    kinetics.setdefault("Kinetics400", kinetics["Kinetics"])
    # iopath 0.1.9, which detectron2 requires, prints a traceback from its telemetry.
    import_module("iopath.common.file_io").g_pathmgr.set_logging(False)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # deprecations inside VISSL, which no user can act on
        _import_without_pkg_resources()
        for (module, name), replacement in _replaced_utilities().items():
            setattr(import_module(f"vissl.utils.{module}"), name, replacement)
        _keep_activations_in_sync_batch_norm()
        _keep_oblong_crops_unstretched()
        import_module("vissl.trainer")


def _import_without_pkg_resources() -> None:
    """Two modules import `pkg_resources`, which setuptools has dropped, for calls we never reach.

    The placeholder is withdrawn at once, so that no other library mistakes it for the real one.
    """
    placeholder = types.ModuleType("pkg_resources")
    sys.modules.setdefault("pkg_resources", placeholder)
    try:
        import_module("vissl.utils.misc")
        import_module("vissl.utils.collect_env")
    finally:
        if sys.modules["pkg_resources"] is placeholder:
            del sys.modules["pkg_resources"]


def _replaced_utilities() -> dict[tuple[str, str], Callable[..., object]]:
    """Return what replaces functions in `vissl.utils`, by their module and name."""
    versions = f"Python {platform.python_version()}, PyTorch {torch.__version__}"
    return {
        # VISSL reads its catalog of data sets on import, where a bad one is a traceback in every
        # command. Planning reads it instead, when a run needs it.
        ("misc", "get_json_data_catalog_file"): lambda: "",
        # VISSL writes every environment variable into log.txt, access tokens included. Its system
        # report holds some too, and makes PyTorch print a warning about CUDA compilers.
        ("env", "print_system_env_info"): lambda current_env: None,
        ("collect_env", "collect_env_info"): lambda: f"{versions}, {platform.platform()}",
        # VISSL replaces the root logger and prints all of it, but the console is for progress.
        ("logger", "setup_logging"): log_to_folder,
        ("logger", "shutdown_logging"): lambda: None,
    }


def _keep_activations_in_sync_batch_norm() -> None:
    """PyTorch's conversion to SyncBN drops the activation that timm fuses into some batch norms."""
    models: Any = import_module("vissl.models")
    convert = models.convert_sync_bn

    def convert_with_timm(config: "AttrDict", model: torch.nn.Module) -> torch.nn.Module:
        from timm.layers import convert_sync_batchnorm

        with patched(torch.nn.SyncBatchNorm, "convert_sync_batchnorm", convert_sync_batchnorm):
            return convert(config, model)

    models.convert_sync_bn = convert_with_timm


def _keep_oblong_crops_unstretched() -> None:
    """VISSL's multi-crop has no `ratio`, and would stretch a nearly square box to any view."""
    module: Any = import_module("vissl.data.ssl_transforms.img_pil_to_multicrop")
    initialise = module.ImgPilToMultiCrop.__init__

    def with_ratios(self: Any, *arguments: Any, **keywords: Any) -> None:
        initialise(self, *arguments, **keywords)
        for crop in self.transforms:
            crop.ratio = RandomCrop.of_shape(crop.size, crop.scale).ratio

    module.ImgPilToMultiCrop.__init__ = with_ratios


def reading_checkpoints(read: Callable[[Path], object]) -> contextlib.AbstractContextManager:
    """Return a context in which each rank of a resumed task calls `read` on the checkpoint.

    VISSL would broadcast it as a tensor of bytes, and hold several copies on the way.
    """
    loader = import_module("vissl.utils.checkpoint").CheckpointLoader
    name = "load_and_broadcast_checkpoint"
    return patched(loader, name, lambda checkpoint_path, **_: read(Path(checkpoint_path)))


def log_to_folder(name: str = "", output_dir: str | None = None, rank: int = 0) -> None:
    """Send the log and Python's warnings to `output_dir/log.txt`; from other ranks, only errors."""
    if not output_dir:
        return
    log = Path(output_dir) / "log.txt"
    handler = logging.FileHandler(log, encoding="utf-8", errors="backslashreplace")
    layout = "%(levelname)s %(asctime)s %(filename)s:%(lineno)d: %(message)s"
    level = logging.INFO if rank == 0 else logging.ERROR
    logging.basicConfig(format=layout, level=level, handlers=[handler], force=True)
    warnings.showwarning = lambda message, kind, file, line, *_: logging.warning(
        "%s:%d: %s: %s", file, line, kind.__name__, message
    )
    logging.raiseExceptions = False  # on a full disk, the failed checkpoint tells the cause


def submit_with_vissl(
    cfg: "AttrDict", job: Callable[[], None], corrections: Mapping[str, JsonValue]
) -> str:
    """Submit `job` through VISSL's SLURM launcher, and return the job's id.

    The launcher has no extension point. Its own job would drop our hooks and save nothing when
    pre-empted, and its request always asks for GPUs. `corrections` replace its submitit parameters,
    and None removes one.
    """
    import submitit

    launcher = import_module("vissl.utils.distributed_launcher")

    class Executor(submitit.AutoExecutor):
        def update_parameters(self, **parameters: JsonValue) -> None:
            corrected = {**parameters, **corrections}
            super().update_parameters(**{k: v for k, v in corrected.items() if v is not None})

    with (
        patched(launcher, "_ResumableSlurmJob", lambda **_: job),
        patched(submitit, "AutoExecutor", partial(Executor, cluster="slurm")),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        return launcher.launch_distributed_on_slurm(cfg, "uota_train").job_id
