"""`MODEL.WEIGHTS`: a pretrained backbone in any form that we read, or a finetuned detector."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from detectron2.config import CfgNode
from detectron2.layers import ShapeSpec
from detectron2.modeling import build_model, build_resnet_backbone
from torch import Tensor, nn

from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.detection.output_folder import CONFIG, LAST, stored_preprocessing
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.adaptation import adapt_to_images
from vissl_uota.export.detectron2 import detectron2_settings, detectron2_weights
from vissl_uota.models.loading import Pretrained, open_model, weights_path
from vissl_uota.models.recognition import RESNETS
from vissl_uota.models.weight_files import WeightsFile, load_strictly

_RESNETS = "MODEL.RESNETS"
_SHAPE = ("DEPTH", "RES2_OUT_CHANNELS", "NUM_GROUPS", "WIDTH_PER_GROUP")


@dataclass
class StartingWeights:
    """The weights that a detector starts from. They are read once, and sent to every rank.

    Attributes:
        path: The file that they were read from.
        arrays: The tensors by detectron2's names. Arrays reach a rank without shared memory.
        whole: They are a whole detector's, and not only its ResNet's.
        preprocessing: How the detector reads image files.
    """

    path: Path
    arrays: dict[str, np.ndarray]
    whole: bool
    preprocessing: Preprocessing

    def load_into(self, detector: nn.Module) -> None:
        """Fill every tensor of the detector, or of its ResNet. Any misfit is a `UsageError`."""
        backbone = detector.get_submodule("backbone")
        network = detector if self.whole else getattr(backbone, "bottom_up", backbone)
        load_strictly(network, {k: torch.from_numpy(v) for k, v in self.arrays.items()}, self.path)


def choose_weights(
    cfg: CfgNode, resume: bool, eval_only: bool, options: Collection[str], images: ImageList | None
) -> StartingWeights:
    """Read the weights to start from, and set the ResNet and pixel scale of `cfg` to match.

    Args:
        cfg: detectron2's config, which is changed in place.
        resume: Prefer the last checkpoint in OUTPUT_DIR to MODEL.WEIGHTS.
        eval_only: The weights must be a finetuned detector's.
        options: The config keys that the user has given. These stay, and must fit the weights.
        images: The user's own training images, from which an intensity range may be chosen.
    """
    last = _last_detector(Path(cfg.OUTPUT_DIR))
    if last and not (resume or eval_only):
        raise UsageError(f"{cfg.OUTPUT_DIR} holds a run. Pass --resume, or another OUTPUT_DIR.")
    if not cfg.MODEL.WEIGHTS and not last:
        raise UsageError("Name the pretrained model: MODEL.WEIGHTS RUN_FOLDER, or a weights file.")
    given = Path(cfg.MODEL.WEIGHTS).absolute()
    if last and (resume or not cfg.MODEL.WEIGHTS):
        path = last
    else:
        path = _last_detector(given) or weights_path(cfg.MODEL.WEIGHTS)
    file = None if path.is_dir() else WeightsFile(path)
    if eval_only and not _detector_tensors(file):
        if not last:
            raise UsageError(f"--eval-only needs a finetuned detector, and {path} is a backbone.")
        path, file = last, WeightsFile(last)  # the training command, with --eval-only added
    cfg.MODEL.WEIGHTS = str(path)
    _check_conventions(cfg)
    free = [key for key in _SHAPE if f"{_RESNETS}.{key}" not in options]
    if tensors := _detector_tensors(file):
        return _follow_detector(cfg, path, tensors, free)
    return _follow_backbone(cfg, open_model(path, file), free, images)


def _last_detector(folder: Path) -> Path | None:
    pointer = folder.absolute() / LAST
    return pointer.with_name(pointer.read_text().strip()) if pointer.is_file() else None


def _detector_tensors(file: WeightsFile | None) -> Mapping[str, Tensor]:
    """Return the tensors of a finetuned detector, or nothing for any other model."""
    tensors = file.content.get("model", {}) if file else {}
    return tensors if any(key.startswith("roi_heads.") for key in tensors) else {}


def _as_arrays(tensors: Mapping[str, Tensor]) -> dict[str, np.ndarray]:
    return {key: value.numpy() for key, value in tensors.items()}


def _follow_detector(
    cfg: CfgNode, path: Path, tensors: Mapping[str, Tensor], free: list[str]
) -> StartingWeights:
    """Adopt a detector's pixel scale and ResNet from the config beside its checkpoint."""
    beside = path.with_name(CONFIG)
    if not beside.exists():
        raise UsageError(f"{path} needs its run's config.yaml beside it, for the pixel scale.")
    trained = CfgNode(CfgNode.load_yaml_with_base(str(beside))).MODEL
    cfg.MODEL.PIXEL_MEAN, cfg.MODEL.PIXEL_STD = trained.PIXEL_MEAN, trained.PIXEL_STD
    cfg.MODEL.RESNETS.update({key: trained.RESNETS[key] for key in free})
    on_cpu = cfg.clone()
    on_cpu.MODEL.DEVICE = "cpu"
    load_strictly(build_model(on_cpu), tensors, path)
    return StartingWeights(path, _as_arrays(tensors), True, stored_preprocessing(beside))


def _follow_backbone(
    cfg: CfgNode, model: Pretrained, free: list[str], images: ImageList | None
) -> StartingWeights:
    path = model.path
    if model.architecture not in RESNETS or model.arguments:
        name = model.architecture or "one of VISSL's own trunks"
        raise UsageError(f"detectron2's backbone is a plain ResNet, and {path} holds {name}.")
    own, tensors = detectron2_settings(model), detectron2_weights(model)
    cfg.MODEL.RESNETS.update({key: own[f"{_RESNETS}.{key}"] for key in free})
    try:
        load_strictly(build_resnet_backbone(cfg, ShapeSpec(channels=3)), tensors, path)
    except (AssertionError, KeyError, UsageError) as problem:
        raise UsageError(
            f"The weights are a {model.architecture}'s, and MODEL.RESNETS describes another "
            f"network. {problem}"
        ) from problem
    cfg.MODEL.PIXEL_MEAN, cfg.MODEL.PIXEL_STD = own["MODEL.PIXEL_MEAN"], own["MODEL.PIXEL_STD"]
    preprocessing = (adapt_to_images(model, images) if images else model).preprocessing
    if preprocessing.channels != 3:
        raise UsageError(f"detectron2 takes grey or RGB, not {preprocessing.channels} channels.")
    return StartingWeights(path, _as_arrays(tensors), False, replace(preprocessing, tile=None))


def _check_conventions(cfg: CfgNode) -> None:
    """Refuse two settings with which the weights would load, but give wrong features."""
    if cfg.MODEL.RESNETS.STRIDE_IN_1X1:
        cause = "These weights were trained with the stride in the 3x3 convolution."
        raise UsageError(f"{cause} Set MODEL.RESNETS.STRIDE_IN_1X1 False.")
    if cfg.INPUT.FORMAT != "RGB":
        raise UsageError("These weights were trained on RGB images. Set INPUT.FORMAT RGB.")
