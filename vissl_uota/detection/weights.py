"""`MODEL.WEIGHTS`: a pretrained backbone in any form that we read, or a finetuned detector."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from detectron2.config import CfgNode
from detectron2.layers import ShapeSpec
from detectron2.modeling import build_model, build_resnet_backbone
from torch import nn

from vissl_uota.data.listing import ImageList
from vissl_uota.data.reading import Reading
from vissl_uota.detection.folder import CONFIG, LAST, stored_reading
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.feeding import fitted_to
from vissl_uota.models.export import detectron2_pixel_scale, detectron2_settings, detectron2_weights
from vissl_uota.models.loading import open_model, weights_path
from vissl_uota.models.recognition import RESNETS
from vissl_uota.models.weight_files import WeightsFile, load_strictly

_RESNETS = "MODEL.RESNETS"
_SHAPE = ("DEPTH", "RES2_OUT_CHANNELS", "NUM_GROUPS", "WIDTH_PER_GROUP")


def choose_weights(
    cfg: CfgNode,
    resume: bool,
    eval_only: bool,
    options: Collection[str] = (),
    images: ImageList | None = None,
) -> Reading:
    """Set MODEL.WEIGHTS to the file to start from, and take its ResNet and its pixel scale.

    Args:
        options: The keys that the user has given. These stay, and must fit the weights.
        images: The user's own training images.

    Returns:
        How the detector reads image files.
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
    if eval_only and not _is_detector(path):
        if not last:
            raise UsageError(f"--eval-only needs a finetuned detector, and {path} is a backbone.")
        path = last  # the training command, with --eval-only added
    cfg.MODEL.WEIGHTS = str(path)
    free = [key for key in _SHAPE if f"{_RESNETS}.{key}" not in options]
    if _is_detector(path):
        return _follow_detector(cfg, path, free)
    return _follow_backbone(cfg, path, free, images)


def load_weights(detector: nn.Module, path: Path) -> None:
    if _is_detector(path):
        load_strictly(detector, WeightsFile(path).content["model"], path)
    else:
        backbone = detector.get_submodule("backbone")
        resnet = getattr(backbone, "bottom_up", backbone)
        load_strictly(resnet, detectron2_weights(open_model(path)), path)


def _last_detector(folder: Path) -> Path | None:
    pointer = folder.absolute() / LAST
    return pointer.with_name(pointer.read_text().strip()) if pointer.is_file() else None


def _is_detector(path: Path) -> bool:
    tensors = () if path.is_dir() else WeightsFile(path).content.get("model", ())
    return any(key.startswith("roi_heads.") for key in tensors)


def _follow_detector(cfg: CfgNode, path: Path, free: list[str]) -> Reading:
    """A detector's checkpoint does not hold its pixel scale; the config beside it does."""
    beside = path.with_name(CONFIG)
    if not beside.exists():
        raise UsageError(f"{path} needs its run's config.yaml beside it, for the pixel scale.")
    trained = CfgNode(CfgNode.load_yaml_with_base(str(beside))).MODEL
    cfg.MODEL.PIXEL_MEAN, cfg.MODEL.PIXEL_STD = trained.PIXEL_MEAN, trained.PIXEL_STD
    cfg.MODEL.RESNETS.update({key: trained.RESNETS[key] for key in free})
    _check_conventions(cfg)
    on_cpu = cfg.clone()
    on_cpu.MODEL.DEVICE = "cpu"
    load_weights(build_model(on_cpu), path)
    return stored_reading(beside)


def _follow_backbone(
    cfg: CfgNode, path: Path, free: list[str], images: ImageList | None
) -> Reading:
    model = open_model(path)
    if model.architecture not in RESNETS or model.arguments:
        name = model.architecture or "one of VISSL's own trunks"
        raise UsageError(f"detectron2's backbone is a plain ResNet, and {path} holds {name}.")
    _check_conventions(cfg)
    own = detectron2_settings(model)
    cfg.MODEL.RESNETS.update({key: own[f"{_RESNETS}.{key}"] for key in free})
    try:
        resnet = build_resnet_backbone(cfg, ShapeSpec(channels=3))
        load_strictly(resnet, detectron2_weights(model), path)
    except (AssertionError, KeyError, UsageError) as problem:
        raise UsageError(
            f"The weights are a {model.architecture}'s, and MODEL.RESNETS describes another "
            f"network. {problem}"
        ) from problem
    cfg.MODEL.PIXEL_MEAN, cfg.MODEL.PIXEL_STD = detectron2_pixel_scale(model)
    reading = (fitted_to(model, images) if images else model).reading
    if reading.channels != 3:
        raise UsageError(f"detectron2 takes grey or RGB images, not {reading.channels} channels.")
    return replace(reading, tile=None)


def _check_conventions(cfg: CfgNode) -> None:
    """Either mistake would load without a word, and give wrong features."""
    if cfg.MODEL.RESNETS.STRIDE_IN_1X1:
        raise UsageError(
            "These weights were trained with the stride in the 3x3 convolution. "
            "Set MODEL.RESNETS.STRIDE_IN_1X1 False."
        )
    if cfg.INPUT.FORMAT != "RGB":
        raise UsageError("These weights were trained on RGB images. Set INPUT.FORMAT RGB.")
