"""`CHECKPOINT.BRANCH_FROM`: a run that goes on from another's checkpoint, with other settings."""

from pathlib import Path

from vissl_uota.errors import UsageError
from vissl_uota.runs import checkpoints


def origin(folder: Path, submitting: bool) -> Path | None:
    """The checkpoint to start from. A job may be submitted before that has been written."""
    checkpoint, _ = checkpoints.newest(folder)
    if checkpoint is None and not (submitting and (folder / "train_config.yaml").exists()):
        raise UsageError(f"config.CHECKPOINT.BRANCH_FROM is {folder}, which has no checkpoint.")
    if checkpoint and (
        checkpoints.is_final(checkpoint) or "config" not in checkpoints.read(checkpoint)
    ):
        raise UsageError(
            f"{folder} holds no unfinished run of vissl-uota to branch from. To start from its "
            "weights, set config.MODEL.WEIGHTS_INIT.PARAMS_FILE."
        )
    return checkpoint
