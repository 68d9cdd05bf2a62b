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
from vissl_uota.detection.labels import Labels
from vissl_uota.detection.recognition import CHECKPOINTS, CONFIG, LAST
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.files import write_result

# Comments in the config, because detectron2 refuses keys that it lacks.
PREPROCESSING, LABELS = "# Images are read as ", "# Its outputs are called "
_MARK = "# vissl-uota detect\n"  # the first line of the config and of the log
_OUR_LOG = re.compile(rf"{_MARK}|\[[\d/]+ [\d:]+\] (d2|detectron2|fvcore)\b".encode())
_RESULTS = (
    *("log.txt", "metrics.json", "own_train.json", "own_val.json"),
    *("inference/instances_predictions.pth", "inference/coco_instances_results.json"),
)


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

    def save_config(
        self, cfg: CfgNode, preprocessing: Preprocessing, labels: Labels | None
    ) -> None:
        """Write config.yaml, which has all that a checkpoint lacks to be rebuilt and used."""
        cfg, comments = cfg.clone(), f"{_MARK}{PREPROCESSING}{preprocessing.as_json()}\n"
        comments += f"{LABELS}{labels.as_json()}\n" if labels else ""
        if not cfg.MODEL.BACKBONE.ARCHITECTURE:  # so a ResNet's opens in detectron2 alone
            del cfg.MODEL.BACKBONE["ARCHITECTURE"]
        self.write(CONFIG, comments + cfg.dump())

    def _files_at_risk(self, training: bool) -> list[str]:
        found = [self.path / name for name in _RESULTS if _start_of(self.path / name)]
        if (self.path / LAST).is_file() or _OUR_LOG.match(_start_of(self.path / "log.txt")):
            found = [file for file in found if self._is_input(file)]
        if training and not (self.path / LAST).is_file():
            found += [file for name in CHECKPOINTS for file in self.path.glob(name)]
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


def _start_of(file: Path) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as content:
        return content.read(100)
