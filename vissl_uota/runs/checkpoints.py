"""Checkpoints in VISSL's format, written so that a kill or a full disk never costs the last one."""

import contextlib
import os
import pickle
import re
import zipfile
from pathlib import Path
from typing import Any, TypedDict, cast

import torch

from vissl_uota import console
from vissl_uota.errors import UotaError, UsageError
from vissl_uota.files import atomic_write
from vissl_uota.runs.manifest import FORMAT_VERSION
from vissl_uota.runs.migrations import upgrade_checkpoint

LINK = "checkpoint.torch"
_NAME = re.compile(r"model_(final_checkpoint_)?(phase|iteration)\d+\.torch")
_DAMAGE = (zipfile.BadZipFile, RuntimeError, EOFError, KeyError, ValueError, pickle.PickleError)


class Checkpoint(TypedDict, total=False):
    """What a checkpoint holds: VISSL's keys, and from `config` on our own.

    Attributes:
        manifest: The run's `Manifest` as plain data, so that a lone checkpoint still opens.
        tally: The `EpochFigures.totals` of an epoch that is under way.
        broken: The images that could not be read, with the reason.
    """

    type: str
    classy_state_dict: dict[str, Any]
    phase_idx: int
    train_phase_idx: int
    iteration: int
    iteration_num: int
    loss: dict[str, torch.Tensor]
    config: dict[str, Any]
    manifest: dict[str, Any]
    tally: dict[str, list[float]]
    broken: dict[str, str]


def epochs_done(path: Path) -> int:
    """How many whole epochs the checkpoint at `path` has behind it."""
    return read(path)["train_phase_idx"] + 1


def is_final(path: Path) -> bool:
    """Whether the checkpoint at `path` is the last of its run."""
    if path.name != LINK:
        return path.name.startswith("model_final")
    copy = read(path)
    validation_is_due = copy["config"]["TEST_MODEL"] and copy["classy_state_dict"]["train"]
    return epochs_done(path) == copy["config"]["OPTIMIZER"]["num_epochs"] and not validation_is_due


def read(path: Path) -> Checkpoint:
    """Open a checkpoint without running code from it, in today's format.

    Its tensors are read when they are used.
    """
    checkpoint = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    return cast(Checkpoint, upgrade_checkpoint(checkpoint, path))


def write(path: Path, content: Checkpoint) -> None:
    """Write one checkpoint atomically, with today's format version."""
    try:
        with atomic_write(path) as file:
            torch.save({**content, "format_version": FORMAT_VERSION}, file)
    except (OSError, RuntimeError) as problem:
        # PyTorch reports a failed write as a RuntimeError, raised while handling the OSError.
        cause = problem.__context__ if isinstance(problem.__context__, OSError) else problem
        raise UotaError(
            f"Could not write {path}: {getattr(cause, 'strerror', cause)}. Earlier checkpoints "
            "are whole, and the same command resumes from the newest."
        ) from problem


def save(folder: Path, name: str, content: Checkpoint, keep: int) -> Path:
    """Write a checkpoint, link it as the newest, and delete all but the `keep` newest (0: none)."""
    write(path := folder / name, content)
    link(path)
    if 0 < keep < len(list(folder.glob("model_*.torch"))):
        for old in _newest_first(folder)[0][keep:]:
            old.unlink(missing_ok=True)
    return path


def link(path: Path) -> None:
    """Point `checkpoint.torch` at `path`, by a relative link, so that the folder can be moved.

    Copying the link makes a file of that name, which becomes a checkpoint like the others.
    """
    if path.name == LINK:
        return
    aside = path.with_name(f".{LINK}.{os.getpid()}")
    with contextlib.suppress(OSError, *_DAMAGE):  # some disks have no links, and none is needed
        for copy in _copied_link(path.parent):
            copy.replace(path.with_name(f"model_iteration{read(copy)['iteration']}.torch"))
        aside.unlink(missing_ok=True)
        aside.symlink_to(path.name)
        aside.replace(path.with_name(LINK))


def any_in(folder: Path) -> bool:
    """Whether `folder` has a file that is named like a checkpoint, even a damaged one."""
    return any(path.name == LINK or _NAME.fullmatch(path.name) for path in folder.glob("*.torch"))


def newest(folder: Path) -> tuple[Path | None, list[Path]]:
    """The newest checkpoint whose checksums hold, and the damaged ones passed over on the way."""
    readable, damaged = _newest_first(folder)
    whole = next(filter(_checksums_hold, readable), None)
    damaged += readable[: readable.index(whole)] if whole else readable
    if whole is None and damaged:
        names = ", ".join(path.name for path in damaged)
        raise UsageError(f"Every checkpoint in {folder} is damaged: {names}.")
    for path in damaged:
        console.warn(f"{path} is damaged, so {whole and whole.name} is used.")
    return whole, damaged


def _newest_first(folder: Path) -> tuple[list[Path], list[Path]]:
    """By how far training had come; file times do not survive a copy."""
    position, damaged = {}, []
    named = sorted(path for path in folder.glob("model_*.torch") if _NAME.fullmatch(path.name))
    for path in [*named, *_copied_link(folder)]:
        try:
            checkpoint = read(path)
            position[path] = (checkpoint["iteration"], checkpoint["phase_idx"])
        except UsageError:
            raise
        except (FileNotFoundError, PermissionError) as problem:
            if path.exists():
                raise UsageError(f"Cannot read {path}: {problem.strerror}.") from problem
        except (*_DAMAGE, OSError):
            damaged.append(path)
    return sorted(position, key=position.__getitem__, reverse=True), damaged


def _copied_link(folder: Path) -> list[Path]:
    return [path for path in folder.glob(LINK) if not path.is_symlink()]


def _checksums_hold(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except _DAMAGE:
        return False
