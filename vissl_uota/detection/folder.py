"""OUTPUT_DIR, where detectron2 writes under fixed names that a user's own files may have too."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from detectron2.config import CfgNode
from detectron2.utils.file_io import PathManager

from vissl_uota.data.reading import Reading
from vissl_uota.errors import UsageError
from vissl_uota.files import write_result

CONFIG, LAST = "config.yaml", "last_checkpoint"
_READING = "# Images are read as "  # a comment, because detectron2 refuses keys that it lacks
_MARK = "# vissl-uota detect\n"  # the first line of the config and of the log
_OUR_LOG = re.compile(rf"{_MARK}|\[[\d/]+ [\d:]+\] (d2|detectron2|fvcore)\b".encode())
_RESULTS = (
    *("log.txt", "metrics.json", "own_train.json", "own_val.json"),
    *("inference/instances_predictions.pth", "inference/coco_instances_results.json"),
)
_CHECKPOINTS = ("model_final.pth", f"model_{'[0-9]' * 7}.pth")


class OutputFolder:
    """Made only if the command replaces nothing in `path` but the results of an earlier one.

    Args:
        inputs: The files that the command reads.
    """

    def __init__(self, path: Path, inputs: Sequence[Path], training: bool) -> None:
        self.path, self._inputs = path, inputs
        try:
            if taken := self._others_files(training):
                raise UsageError(
                    f"{path} holds {' and '.join(taken)}, which this command would overwrite. "
                    "Choose another OUTPUT_DIR."
                )
            path.mkdir(parents=True, exist_ok=True)
            with (path / "log.txt").open("a") as log:
                log.write(_MARK)
        except OSError as problem:
            raise UsageError(f"Cannot write to {path}: {problem.strerror}.") from problem

    def write(self, name: str, text: str) -> None:
        """A run that resumes from its own config leaves that as it is."""
        if not self._is_input(path := self.path / name):
            with write_result(path, signature=b"") as file:
                file.write(text.encode())

    def keep_settings(self, cfg: CfgNode, reading: Reading) -> None:
        """What a checkpoint does not say of itself."""
        self.write(CONFIG, f"{_MARK}{_READING}{reading.as_text()}\n{cfg.dump()}")

    def _others_files(self, training: bool) -> list[str]:
        found = [self.path / name for name in _RESULTS if _start_of(self.path / name)]
        if (self.path / LAST).is_file() or _OUR_LOG.match(_start_of(self.path / "log.txt")):
            found = [file for file in found if self._is_input(file)]
        if training and not (self.path / LAST).is_file():
            found += [file for name in _CHECKPOINTS for file in self.path.glob(name)]
            start = _start_of(config := self.path / CONFIG)
            if start and (self._is_input(config) or not start.startswith(_MARK.encode())):
                found.append(config)
        return sorted(str(file.relative_to(self.path)) for file in found)

    def _is_input(self, path: Path) -> bool:
        return path.exists() and any(path.samefile(each) for each in self._inputs)


class WholeFiles:
    """A checkpointer's `path_manager`. Its own writes in place, so a kill would cost the file."""

    def __getattr__(self, name: str) -> Any:
        return getattr(PathManager, name)

    @contextmanager
    def open(self, path: str, mode: str) -> Iterator[IO[Any]]:
        if "w" not in mode:
            with PathManager.open(path, mode) as file:
                yield file
            return
        with write_result(Path(path), signature=b"") as file:
            if "b" in mode:
                yield file
            else:
                yield (text := io.StringIO())
                file.write(text.getvalue().encode())


def stored_reading(config: Path) -> Reading:
    """A detector whose config does not say was trained on the full range."""
    found = re.search(f"^{_READING}(.*)", config.read_text(), re.MULTILINE)
    try:
        return Reading.stored(found[1] if found else None)
    except (KeyError, TypeError, ValueError) as problem:
        raise UsageError(f"In {config}, the line on how images are read is damaged.") from problem


def _start_of(file: Path) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as content:
        return content.read(100)
