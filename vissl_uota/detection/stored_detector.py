"""A finetuned detector as its folder holds it: a checkpoint, and the config.yaml beside it."""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml
from torch import Tensor

from vissl_uota.data.annotations import read_coco
from vissl_uota.data.boxes.boxed_images import BoxClass
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.detection.config import default_config
from vissl_uota.detection.labels import Labels
from vissl_uota.detection.output_folder import LABELS, PREPROCESSING
from vissl_uota.detection.recognition import CONFIG
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.models.weight_files import WeightsFile
from vissl_uota.runs.migrations import upgrade_preprocessing

_DAMAGED = (
    AssertionError,
    AttributeError,
    KeyError,
    OSError,
    TypeError,
    ValueError,
    yaml.YAMLError,
)


class StoredConfig:
    """The config.yaml beside a `checkpoint`, which has all that the checkpoint lacks.

    Attributes:
        cfg: The config that the detector was trained with.
    """

    def __init__(self, checkpoint: Path) -> None:
        self._file, self.cfg = checkpoint.with_name(CONFIG), default_config()
        if not self._file.exists():
            raise UsageError(f"{checkpoint} needs its run's {CONFIG} beside it, to be rebuilt.")
        self.cfg.set_new_allowed(True)  # another release of detectron2 may have written it
        with as_usage_error(f"Cannot read {self._file}", *_DAMAGED):
            self.cfg.merge_from_file(str(self._file), allow_unsafe=False)
            self._text = self._file.read_text()

    @property
    def preprocessing(self) -> Preprocessing:
        """How the detector reads image files."""
        damaged = f"In {self._file}, the line on how images are read is damaged"
        with as_usage_error(damaged, *_DAMAGED):
            return upgrade_preprocessing(self._line(PREPROCESSING))

    @property
    def labels(self) -> Labels | None:
        """Its classes and keypoints. An older folder has only classes, in its training set."""
        if line := self._line(LABELS):
            with as_usage_error(f"In {self._file}, the line of classes is damaged", *_DAMAGED):
                return Labels.from_json(line)
        dataset = next(iter(self.cfg.DATASETS.TRAIN), "")
        if (copy := self._file.with_name(f"{dataset}.json")).is_file():
            return Labels(sorted(BoxClass(e.id, e.name) for e in read_coco(copy).categories), [])
        with as_usage_error(f"Cannot read the classes of {dataset}", OSError):
            return Labels.in_catalog(dataset)

    def _line(self, start: str) -> str | None:
        found = re.search(f"^{start}(.*)", self._text, re.MULTILINE)
        return found[1] if found else None


def detector_tensors(file: WeightsFile | None) -> Mapping[str, Tensor]:
    """Return the tensors of a finetuned detector, or nothing for any other model."""
    tensors = file.content.get("model", {}) if file else {}
    return tensors if any(key.startswith("roi_heads.") for key in tensors) else {}
