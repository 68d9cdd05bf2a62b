"""detectron2's default trainer, with COCO evaluation and this project's image decoding."""

import contextlib
import logging
import random
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from detectron2 import data
from detectron2.config import CfgNode
from detectron2.engine import DefaultTrainer
from detectron2.evaluation import COCOEvaluator
from detectron2.utils.logger import log_first_n

from vissl_uota.data.decoding import BrokenImage, open_image
from vissl_uota.data.preprocessing import FULL, Preprocessing
from vissl_uota.detection.output_folder import AtomicPathManager
from vissl_uota.errors import UotaError
from vissl_uota.process import patched

Record = dict[str, Any]
_SPARES = 200


def resizable(pixels: np.ndarray) -> np.ndarray:
    """Return a copy of uint8 `[height, width, channels]` that detectron2 resizes band by band.

    It gives uint8 to Pillow, which takes the last of 2 or 4 channels for opacity, and refuses more.
    """
    return pixels.astype(np.uint8 if pixels.shape[2] in (1, 3) else np.float32)


class Mapper(data.DatasetMapper):
    """detectron2's `DatasetMapper`, with this project's decoding.

    detectron2's own reader clips 16-bit images to white and cannot be overridden, so it is replaced
    during each call.

    In training, one of the `spares` takes a broken image's place. detectron2 0.6 would choose
    another image itself, but its way of choosing fails from Python 3.11 on.
    """

    spares: Sequence[Record] = ()
    preprocessing: Preprocessing = FULL

    def __call__(self, record: Record) -> Record:
        try:
            return self._map(record)
        except BrokenImage as problem:
            cause = f"{problem.path}: {problem.reason}."
        if not self.is_train:
            raise UotaError(f"Cannot evaluate on {cause}")
        log_first_n(logging.WARNING, f"Passing over {cause}", name="detectron2", key="message")
        for spare in random.sample(self.spares, len(self.spares)):
            with contextlib.suppress(BrokenImage):
                return self._map(spare)
        raise UotaError(f"None of {len(self.spares)} training images can be read, such as {cause}")

    def _map(self, record: Record) -> Record:
        def read(file_name: str, format: str) -> np.ndarray:
            with open_image(Path(file_name), self.preprocessing) as photo:
                return resizable(photo.pixels())

        with patched(data.detection_utils, "read_image", read), warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", ".*not writable"
            )  # a grey image, straight from Pillow
            return super().__call__(record)


class Trainer(DefaultTrainer):
    """detectron2's trainer. It builds loaders in class methods, so set `preprocessing` there."""

    preprocessing: Preprocessing = FULL

    def __init__(self, cfg: CfgNode) -> None:
        super().__init__(cfg)
        self.checkpointer.path_manager = AtomicPathManager()

    @classmethod
    def build_train_loader(cls, cfg: CfgNode) -> Any:
        """Build detectron2's usual training loader, with our `Mapper`."""
        model = cfg.MODEL
        keypoints = model.ROI_KEYPOINT_HEAD.MIN_KEYPOINTS_PER_IMAGE if model.KEYPOINT_ON else 0
        proposals = cfg.DATASETS.PROPOSAL_FILES_TRAIN if cfg.MODEL.LOAD_PROPOSALS else None
        names, skip_empty = cfg.DATASETS.TRAIN, cfg.DATALOADER.FILTER_EMPTY_ANNOTATIONS
        records = data.get_detection_dataset_dicts(names, skip_empty, keypoints, proposals)
        mapper = Mapper(cfg, is_train=True)
        mapper.preprocessing = cls.preprocessing
        mapper.spares = random.sample(records, min(_SPARES, len(records)))
        return data.build_detection_train_loader(cfg, mapper=mapper, dataset=records)

    @classmethod
    def build_test_loader(cls, cfg: CfgNode, dataset_name: str) -> Any:
        """Build detectron2's usual test loader, with our `Mapper`."""
        plain = cfg.clone()
        plain.MODEL.KEYPOINT_ON = False  # or it looks up the flips of a training set, even of none
        mapper = Mapper(plain, is_train=False)
        mapper.preprocessing = cls.preprocessing
        return data.build_detection_test_loader(cfg, dataset_name, mapper=mapper)

    @classmethod
    def build_evaluator(cls, cfg: CfgNode, dataset_name: str) -> COCOEvaluator:
        """Build the evaluator of COCO's metrics."""
        folder, sigmas = f"{cfg.OUTPUT_DIR}/inference", cfg.TEST.KEYPOINT_OKS_SIGMAS
        return COCOEvaluator(dataset_name, output_dir=folder, kpt_oks_sigmas=sigmas)
