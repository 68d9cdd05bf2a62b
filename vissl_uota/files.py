"""Writing a file so that a reader finds either all of it or what was there before."""

import mimetypes
import os
import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from vissl_uota.errors import UsageError

PARTIAL_SUFFIX = ".partial"
_OF_DATA = (".parquet", ".dcm")
_OF_A_MODEL = ("*config.json", "model*.safetensors*", "pytorch_model*")
_OF_A_RUN = re.compile(
    r"epochs\.jsonl|log\.txt|train_config\.yaml|comparison\.json|teacher_features\.npy"
    r"|subject_maps\.npy|classes\.json|\w+_(images\.bin|labels\.npy)"
)


def absolute(path: str | os.PathLike[str]) -> Path:
    return Path(path).expanduser().absolute()


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Write aside, flush to the disk, and rename to `path`."""
    partial = path.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def write_result(
    path: Path, source: Path | None = None, data: Sequence[Path] = ()
) -> Iterator[BinaryIO]:
    """`atomic_write` for a file that the user names, made from the model `source` and `data`."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name the file to write.")
    if path.exists() and (what := _precious(path, source, data)):
        raise UsageError(f"{path} {what}, and is not overwritten. Choose another name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            yield file
    except OSError as problem:
        raise UsageError(f"Cannot write {path}: {problem.strerror}.") from problem


def _precious(path: Path, source: Path | None, data: Sequence[Path]) -> str | None:
    model = (
        [source, *(file for name in _OF_A_MODEL for file in source.glob(name))] if source else []
    )
    if path.suffix == ".torch" or any(map(path.samefile, model)):
        return "is a checkpoint"
    kind, _ = mimetypes.guess_type(path)
    if (
        any(map(path.samefile, data))
        or path.suffix in _OF_DATA
        or (kind or "").startswith("image/")
    ):
        return "is data"
    if _OF_A_RUN.fullmatch(path.name) and any(path.parent.glob("*.torch")):
        return "belongs to a run"
    return None
