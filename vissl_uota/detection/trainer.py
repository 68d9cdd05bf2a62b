"""detectron2's default trainer, with COCO evaluation and this project's image decoding."""

import contextlib
import logging
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from detectron2.config import CfgNode
from detectron2.data import (
    DatasetMapper,
    build_detection_test_loader,
    build_detection_train_loader,
    detection_utils,
    get_detection_dataset_dicts,
)
from detectron2.engine import DefaultTrainer
from detectron2.evaluation import COCOEvaluator
from detectron2.utils.logger import log_first_n

from vissl_uota.data.decoding import BrokenImage, read_image
from vissl_uota.data.reading import FULL, Reading
from vissl_uota.detection.folder import WholeFiles
from vissl_uota.errors import UotaError

Record = dict[str, Any]
_SPARES = 200


class Mapper(DatasetMapper):
    """detectron2's own reader clips 16-bit images to white, and has no place to plug in another.

    In training, one of the `spares` takes a broken image's place. detectron2 0.6 would choose
    another image itself, but its way of choosing fails from Python 3.11 on.
    """

    spares: Sequence[Record] = ()
    reading: Reading = FULL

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
        with mock.patch.object(detection_utils, "read_image", self._read_rgb):
            return super().__call__(record)

    def _read_rgb(self, file_name: str, format: str) -> np.ndarray:
        return np.array(read_image(Path(file_name), self.reading))


class Trainer(DefaultTrainer):
    """detectron2 builds the loaders in class methods, so `reading` is set on the class."""

    reading: Reading = FULL

    def __init__(self, cfg: CfgNode) -> None:
        super().__init__(cfg)
        self.checkpointer.path_manager = WholeFiles()

    @classmethod
    def build_mapper(cls, cfg: CfgNode, is_train: bool) -> Mapper:
        mapper = Mapper(cfg, is_train=is_train)
        mapper.reading = cls.reading
        return mapper

    @classmethod
    def build_train_loader(cls, cfg: CfgNode) -> Any:
        keypoints = cfg.MODEL.ROI_KEYPOINT_HEAD.MIN_KEYPOINTS_PER_IMAGE * cfg.MODEL.KEYPOINT_ON
        proposals = cfg.DATASETS.PROPOSAL_FILES_TRAIN if cfg.MODEL.LOAD_PROPOSALS else None
        records = get_detection_dataset_dicts(
            cfg.DATASETS.TRAIN, cfg.DATALOADER.FILTER_EMPTY_ANNOTATIONS, keypoints, proposals
        )
        mapper = cls.build_mapper(cfg, is_train=True)
        mapper.spares = random.sample(records, min(_SPARES, len(records)))
        return build_detection_train_loader(cfg, mapper=mapper, dataset=records)

    @classmethod
    def build_test_loader(cls, cfg: CfgNode, dataset_name: str) -> Any:
        mapper = cls.build_mapper(cfg, is_train=False)
        return build_detection_test_loader(cfg, dataset_name, mapper=mapper)

    @classmethod
    def build_evaluator(cls, cfg: CfgNode, dataset_name: str) -> COCOEvaluator:
        return COCOEvaluator(
            dataset_name,
            output_dir=f"{cfg.OUTPUT_DIR}/inference",
            kpt_oks_sigmas=cfg.TEST.KEYPOINT_OKS_SIGMAS,
        )
