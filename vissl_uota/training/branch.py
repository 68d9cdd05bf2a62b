"""`CHECKPOINT.BRANCH_FROM`: a run that goes on from another's checkpoint, with other settings."""

from pathlib import Path
from typing import Any

from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.runs import checkpoints, epochs
from vissl_uota.training import datasets, resume
from vissl_uota.training.recipes import absolute

from vissl.config import AttrDict

# What shapes none of the saved state, and so may differ between a run and its branches.
_FREE = (
    *resume.TUNABLE,
    *("UOTA.*", "SEED_VALUE", "DATA.FOREIGN_RATE", "DATA.TRAIN.TRANSFORMS"),
    *(f"LOSS.*_uota_loss.{key}" for key in ("temperature", "epsilon", "num_iters", "momentum")),
    *(f"LOSS.*_uota_loss.{key}" for key in ("objective", "focal_gamma", "gce_q", "debiased_prior")),
    *(f"LOSS.*_uota_loss.{key}" for key in ("num_crops", "crops_for_query", "crops_for_online")),
)


def origin(cfg: AttrDict, submitting: bool) -> Path | None:
    """The checkpoint to start from. A job may be submitted before that has been written."""
    if not cfg.CHECKPOINT.BRANCH_FROM:
        return None
    folder = absolute(str(cfg.CHECKPOINT.BRANCH_FROM))
    checkpoint, _ = checkpoints.newest(folder)
    if checkpoint is None and not (submitting and (folder / "train_config.yaml").exists()):
        raise UsageError(f"config.CHECKPOINT.BRANCH_FROM is {folder}, which has no checkpoint.")
    if checkpoint and (checkpoints.is_final(checkpoint) or not _config_of(checkpoint)):
        raise UsageError(
            f"{folder} holds no unfinished run of vissl-uota to branch from. To start from its "
            "weights, set config.MODEL.WEIGHTS_INIT.PARAMS_FILE."
        )
    return checkpoint


def refuse_misfit(before: dict[str, Any], now: dict[str, Any], name: str) -> None:
    """Refuse the branch called `name` if the other run's saved state would not fit it."""
    changes = resume.changed_settings(before, now)
    fixed = [text for key, text in changes.items() if not resume.matches(key, _FREE)]
    if fixed:
        raise UsageError(
            f"{name} goes on from another run's checkpoint, so it cannot change the model, the "
            f"optimiser, the queue or the run's length.{''.join(fixed)}"
        )


def check_images(checkpoint: Path, listings: dict[str, datasets.Listing]) -> None:
    if train := listings.get("TRAIN"):
        kept = checkpoint.with_name(Path(train.settings.IMAGE_LIST).name)
        datasets.check_same_images(train.images, ImageList.load(train.images.root, kept))


def inherit_history(checkpoint: Path, folder: Path) -> None:
    finished = checkpoints.read(checkpoint)["train_phase_idx"] + 1
    for line in epochs.read(checkpoint.parent)[:finished]:
        epochs.record(folder, line)


def _config_of(checkpoint: Path) -> dict[str, Any]:
    return checkpoints.read(checkpoint).get("config", {})
