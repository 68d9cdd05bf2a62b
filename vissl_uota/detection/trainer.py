"""detectron2's default trainer, with COCO evaluation and this project's image decoding."""

import logging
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
)
from detectron2.engine import DefaultTrainer
from detectron2.evaluation import COCOEvaluator
from detectron2.utils.logger import log_first_n

from vissl_uota.data.decoding import BrokenImage, read_image
from vissl_uota.errors import UotaError


class Mapper(DatasetMapper):
    """detectron2's own reader clips 16-bit images to white, and has no place to plug in another."""

    def __call__(self, record: dict[str, Any]) -> dict[str, Any] | None:
        try:
            with mock.patch.object(detection_utils, "read_image", _read_rgb):
                return super().__call__(record)
        except BrokenImage as problem:
            if not self.is_train:
                raise UotaError(f"Cannot evaluate on {problem.path}: {problem.reason}.") from None
            message = f"Passing over {problem.path}: {problem.reason}."
            log_first_n(logging.WARNING, message, name="detectron2", key="message")
            return None  # detectron2 then takes another image


def _read_rgb(file_name: str, format: str) -> np.ndarray:
    return np.array(read_image(Path(file_name)))


class Trainer(DefaultTrainer):
    @classmethod
    def build_train_loader(cls, cfg: CfgNode) -> Any:
        return build_detection_train_loader(cfg, mapper=Mapper(cfg, is_train=True))

    @classmethod
    def build_test_loader(cls, cfg: CfgNode, dataset_name: str) -> Any:
        return build_detection_test_loader(cfg, dataset_name, mapper=Mapper(cfg, is_train=False))

    @classmethod
    def build_evaluator(cls, cfg: CfgNode, dataset_name: str) -> COCOEvaluator:
        return COCOEvaluator(
            dataset_name,
            output_dir=f"{cfg.OUTPUT_DIR}/inference",
            kpt_oks_sigmas=cfg.TEST.KEYPOINT_OKS_SIGMAS,
        )
