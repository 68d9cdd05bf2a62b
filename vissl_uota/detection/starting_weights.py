"""`MODEL.WEIGHTS`: a pretrained backbone in any form that we read, or a finetuned detector."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from detectron2.config import CfgNode
from detectron2.layers import ShapeSpec
from detectron2.modeling import build_backbone, build_model, build_resnet_backbone
from torch import Tensor, nn

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.detection import timm_backbone
from vissl_uota.detection.labels import Labels
from vissl_uota.detection.recognition import detector_checkpoint, last_checkpoint
from vissl_uota.detection.stored_detector import StoredConfig, detector_tensors
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.adaptation import adapt_to_images
from vissl_uota.export.detectron2 import detectron2_settings, detectron2_weights, pixel_scale
from vissl_uota.models.description import on_cpu
from vissl_uota.models.loading import Pretrained, open_model, weights_path
from vissl_uota.models.recognition import RESNETS
from vissl_uota.models.timm_models import fixed_input_size
from vissl_uota.models.weight_files import WeightsFile, load_strictly

_RESNETS = "MODEL.RESNETS"
_SHAPE = ("DEPTH", "RES2_OUT_CHANNELS", "NUM_GROUPS", "WIDTH_PER_GROUP")
_FPN = ("build_resnet_fpn_backbone", timm_backbone.NAME)


@dataclass
class StartingWeights:
    """The weights that a detector starts from. They are read once, and sent to every rank.

    Attributes:
        path: The file that they were read from.
        arrays: The tensors by detectron2's names. Arrays reach a rank without shared memory.
        whole: They are a whole detector's, and not only its backbone's.
        preprocessing: How the detector reads image files.
        labels: What a whole detector calls its outputs, if its folder says so.
    """

    path: Path
    arrays: dict[str, np.ndarray]
    whole: bool
    preprocessing: Preprocessing
    labels: Labels | None = None

    def check_fit(self, cfg: CfgNode) -> None:
        """Refuse a whole detector's weights if `cfg` describes another detector."""
        if self.whole:
            without_gpu = cfg.clone()
            without_gpu.MODEL.DEVICE = "cpu"
            self.load_into(build_model(without_gpu))

    def load_into(self, detector: nn.Module) -> None:
        """Fill every tensor of the detector, or of its backbone. Any misfit is a `UsageError`."""
        backbone = detector.get_submodule("backbone")
        network = detector if self.whole else getattr(backbone, "bottom_up", backbone)
        load_strictly(network, {k: torch.from_numpy(v) for k, v in self.arrays.items()}, self.path)


def choose_weights(
    cfg: CfgNode, resume: bool, eval_only: bool, options: Collection[str], images: ImageList | None
) -> StartingWeights:
    """Read the weights to start from, and set the backbone and pixel scale of `cfg` to match.

    Args:
        cfg: detectron2's config, which is changed in place.
        resume: Prefer the last checkpoint in OUTPUT_DIR to MODEL.WEIGHTS.
        eval_only: The weights must be a finetuned detector's.
        options: The config keys that the user has given. These stay, and must fit the weights.
        images: The user's own images. A backbone is adapted to their channels and intensity range.
    """
    last = last_checkpoint(Path(cfg.OUTPUT_DIR))
    if last and not (resume or eval_only):
        raise UsageError(f"{cfg.OUTPUT_DIR} holds a run. Pass --resume, or another OUTPUT_DIR.")
    if not cfg.MODEL.WEIGHTS and not last:
        raise UsageError("Name the pretrained model: MODEL.WEIGHTS RUN_FOLDER, or a weights file.")
    given = Path(cfg.MODEL.WEIGHTS).absolute()
    if last and (resume or not cfg.MODEL.WEIGHTS):
        path = last
    else:
        path = detector_checkpoint(given) or weights_path(cfg.MODEL.WEIGHTS)
    file = None if path.is_dir() else WeightsFile(path)
    if eval_only and not detector_tensors(file):
        if not last:
            raise UsageError(f"--eval-only needs a finetuned detector, and {path} is a backbone.")
        path, file = last, WeightsFile(last)  # the training command, with --eval-only added
    cfg.MODEL.WEIGHTS = str(path)
    _check_conventions(cfg)
    free = [key for key in _SHAPE if f"{_RESNETS}.{key}" not in options]
    if tensors := detector_tensors(file):
        return _follow_detector(cfg, path, tensors, free, images)
    return _follow_backbone(cfg, open_model(path, file), free, images)


def checked_against(
    images: ImageList, preprocessing: Preprocessing, checkpoint: Path, intensity: Any = None
) -> Preprocessing:
    """Return how a finetuned detector reads `images`. Other channels are refused."""
    model = Pretrained(str(checkpoint), checkpoint, None, nn.Identity(), None, {}, preprocessing)
    return adapt_to_images(model, images, intensity, adapt=False).preprocessing


def _as_arrays(tensors: Mapping[str, Tensor]) -> dict[str, np.ndarray]:
    return {key: value.numpy() for key, value in tensors.items()}


def _follow_detector(
    cfg: CfgNode,
    path: Path,
    tensors: Mapping[str, Tensor],
    free: list[str],
    images: ImageList | None,
) -> StartingWeights:
    """Adopt a detector's pixel scale and backbone from the config beside its checkpoint."""
    stored = StoredConfig(path)
    trained, preprocessing = stored.cfg.MODEL, stored.preprocessing
    cfg.MODEL.PIXEL_MEAN, cfg.MODEL.PIXEL_STD = trained.PIXEL_MEAN, trained.PIXEL_STD
    cfg.MODEL.RESNETS.update({key: trained.RESNETS[key] for key in free})
    cfg.MODEL.BACKBONE.ARCHITECTURE = trained.BACKBONE.ARCHITECTURE
    if timm_backbone.NAME in (trained.BACKBONE.NAME, cfg.MODEL.BACKBONE.NAME):
        cfg.MODEL.BACKBONE.NAME = trained.BACKBONE.NAME
    if images:
        checked_against(images, preprocessing, path)
    return StartingWeights(path, _as_arrays(tensors), True, preprocessing, stored.labels)


def _follow_backbone(
    cfg: CfgNode, model: Pretrained, free: list[str], images: ImageList | None
) -> StartingWeights:
    model = adapt_to_images(model, images) if images else model
    plain = model.architecture in RESNETS and model.arguments.keys() <= {"in_chans"}
    if plain and cfg.MODEL.BACKBONE.NAME != timm_backbone.NAME:
        tensors = _as_resnet(cfg, model, free)
    else:
        tensors = _as_timm_backbone(cfg, model)
    cfg.MODEL.PIXEL_MEAN, cfg.MODEL.PIXEL_STD = pixel_scale(model)
    preprocessing = replace(model.preprocessing, tile=None)
    return StartingWeights(model.path, _as_arrays(tensors), False, preprocessing)


def _as_resnet(cfg: CfgNode, model: Pretrained, free: list[str]) -> dict[str, Tensor]:
    """Describe the model in `cfg` as detectron2's own ResNet, and return its tensors for that."""
    own, tensors = detectron2_settings(model), detectron2_weights(model)
    cfg.MODEL.RESNETS.update({key: own[f"{_RESNETS}.{key}"] for key in free})
    cfg.MODEL.BACKBONE.ARCHITECTURE, shape = "", ShapeSpec(channels=model.preprocessing.channels)
    try:
        load_strictly(build_resnet_backbone(cfg, shape), tensors, model.path)
    except (AssertionError, KeyError, UsageError) as problem:
        raise UsageError(
            f"The weights are a {model.architecture}'s, and MODEL.RESNETS describes another "
            f"network. {problem}"
        ) from problem
    return tensors


def _as_timm_backbone(cfg: CfgNode, model: Pretrained) -> dict[str, Tensor]:
    """Describe the model in `cfg` as `timm_backbone` builds it, and return its tensors for that."""
    backbone, name = cfg.MODEL.BACKBONE, model.architecture
    if name is None:
        raise UsageError(f"{model.path} holds one of VISSL's own trunks, which detectron2 lacks.")
    if backbone.NAME not in _FPN:
        raise UsageError(
            f"{backbone.NAME} builds a plain ResNet, and {model.path} holds {name}. Use a config "
            "with an FPN, as the shipped ones are."
        )
    backbone.NAME = timm_backbone.NAME
    backbone.ARCHITECTURE = timm_backbone.architecture_setting(model)
    build_backbone(cfg)  # refuses a network without feature maps, before anything is written
    if shape := fixed_input_size(model.network):
        console.warn(f"{name} sees every image at {shape[1]} x {shape[0]} pixels, its only size.")
    return on_cpu(model.backbone.state_dict(prefix="backbone."))


def _check_conventions(cfg: CfgNode) -> None:
    """Refuse two settings with which the weights would load, but give wrong features."""
    if cfg.MODEL.RESNETS.STRIDE_IN_1X1:
        cause = "These weights were trained with the stride in the 3x3 convolution."
        raise UsageError(f"{cause} Set MODEL.RESNETS.STRIDE_IN_1X1 False.")
    if cfg.INPUT.FORMAT != "RGB":
        raise UsageError("These weights were trained on RGB images. Set INPUT.FORMAT RGB.")
