"""OUTPUT_DIR, where detectron2 writes under fixed names that a user's own files may have too."""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from detectron2.config import CfgNode
from detectron2.utils.file_io import PathManager

from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.files import write_result
from vissl_uota.runs.migrations import upgrade_preprocessing

CONFIG, LAST = "config.yaml", "last_checkpoint"
_PREPROCESSING = "# Images are read as "  # a comment, because detectron2 refuses keys that it lacks
_MARK = "# vissl-uota detect\n"  # the first line of the config and of the log
_OUR_LOG = re.compile(rf"{_MARK}|\[[\d/]+ [\d:]+\] (d2|detectron2|fvcore)\b".encode())
_RESULTS = (
    *("log.txt", "metrics.json", "own_train.json", "own_val.json"),
    *("inference/instances_predictions.pth", "inference/coco_instances_results.json"),
)
_BAD_JSON = (KeyError, TypeError, ValueError)
_CHECKPOINTS = ("model_final.pth", f"model_{'[0-9]' * 7}.pth")


class OutputFolder:
    """Creates OUTPUT_DIR, unless the command would overwrite a file that it did not write.

    Args:
        path: The folder.
        inputs: The files that the command reads.
        training: Whether checkpoints and the config will be written.
    """

    def __init__(self, path: Path, inputs: Sequence[Path], training: bool) -> None:
        self.path, self._inputs = path, inputs
        with as_usage_error(f"Cannot write to {path}", OSError):
            if taken := self._files_at_risk(training):
                raise UsageError(
                    f"{path} holds {' and '.join(taken)}, which this command would overwrite. "
                    "Choose another OUTPUT_DIR."
                )
            path.mkdir(parents=True, exist_ok=True)
            with (path / "log.txt").open("a") as log:
                log.write(_MARK)

    def write(self, name: str, text: str) -> None:
        """Write a file in the folder, unless it is an input, such as a resumed run's config."""
        if not self._is_input(path := self.path / name):
            with write_result(path, signature=b"") as file:
                file.write(text.encode())

    def save_config(self, cfg: CfgNode, preprocessing: Preprocessing) -> None:
        """Write config.yaml, which has the pixel scale and preprocessing that checkpoints lack."""
        self.write(CONFIG, f"{_MARK}{_PREPROCESSING}{preprocessing.as_json()}\n{cfg.dump()}")

    def _files_at_risk(self, training: bool) -> list[str]:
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


class AtomicPathManager:
    """A checkpointer's `path_manager` that writes aside and renames, so a kill loses nothing."""

    def __getattr__(self, name: str) -> Any:
        return getattr(PathManager, name)

    @contextmanager
    def open(self, path: str, mode: str) -> Iterator[Any]:
        """Open a file as detectron2's `PathManager` does, but write it atomically."""
        if "w" not in mode:
            with PathManager.open(path, mode) as file:
                yield file
            return
        with write_result(Path(path), signature=b"") as file:
            yield file if "b" in mode else codecs.getwriter("utf-8")(file)


def stored_preprocessing(config: Path) -> Preprocessing:
    """Read the preprocessing from the config.yaml of a finetuned detector."""
    found = re.search(f"^{_PREPROCESSING}(.*)", config.read_text(), re.MULTILINE)
    with as_usage_error(f"In {config}, the line on how images are read is damaged", *_BAD_JSON):
        return upgrade_preprocessing(found[1] if found else None)


def _start_of(file: Path) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as content:
        return content.read(100)
