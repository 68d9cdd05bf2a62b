"""Finetuning a detector on crops of its annotated images."""

import hashlib
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.boxes.boxed_images import BoxedImages
from vissl_uota.devices import best_device
from vissl_uota.errors import UotaError
from vissl_uota.models.batch_norm import restoring_modes
from vissl_uota.models.timm_models import fixed_input_size
from vissl_uota.tasks.detection.crops import Cropper, crop_shape, may_mirror
from vissl_uota.tasks.detection.input_size import extremes_in_input
from vissl_uota.tasks.detection.losses import detection_loss
from vissl_uota.tasks.detection.mosaics import Mosaics
from vissl_uota.tasks.detection.network import DetectionNetwork, cell_centres
from vissl_uota.tasks.detection.samples import Samples
from vissl_uota.tasks.finetuning import Schedule, finetune, has_diverged, maps_of, mixed_precision
from vissl_uota.tasks.progress_file import ProgressFile
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.tasks.tile_outputs import padding_colour

_EPOCHS, _FEWEST_STEPS, _MOST_STEPS = 12, 1000, 2000  # by default
_RATE, _TRAINED_SHARE = 2e-3, 0.2
# From this share of the steps on, batch norm keeps its statistics. Those of one mosaic depend on
# how many objects it has, and the head should learn the scores that it will later give.
_NORMS_FREEZE = 0.3
_WAITING_ENDS = 0.6


def finetune_detector(
    model: TaskModel,
    boxed: BoxedImages,
    epochs: int,
    progress: Path,
    waiting: list[int],
    test_on_waiting: Callable[[], None],
) -> None:
    """Train all of the model. A step's crops depend only on its number.

    Args:
        epochs: In each, the crops have as many pixels as the images. Zero is the default.
        waiting: Rows of `boxed` that join the fit late, just after `test_on_waiting` is called.
    """
    network, preprocessing = model.head.network, model.pretrained.preprocessing
    assert isinstance(network, DetectionNetwork)
    large = extremes_in_input(preprocessing, boxed).large
    shape = crop_shape(model.backbone, preprocessing.shape, large)
    cropper = Cropper(shape, may_mirror(boxed.classes), padding_colour(preprocessing))
    mosaics = Mosaics.of(cropper, joined=not fixed_input_size(model.backbone.model))
    samples, device = Samples.of(boxed), best_device()
    early = samples.without(waiting)
    steps = _step_count(samples, mosaics, epochs)
    joining = int(_WAITING_ENDS * steps) if waiting else 0
    centres = cell_centres(mosaics.shape, network.strides)[:, :2].to(device)

    def loss_at(step: int) -> Tensor:
        if waiting and step == joining:
            with restoring_modes(model):
                model.eval()
                test_on_waiting()
        if step >= _NORMS_FREEZE * steps:
            model.eval()
        rng = np.random.default_rng(step)
        pixels, objects = mosaics.draw(early if step < joining else samples, rng, device)
        with mixed_precision(device):
            said = network(maps_of(model, pixels), mosaics.shape)
        return detection_loss(said, objects, centres)

    trained = []
    if pyramid := model.pretrained.pyramid:
        network.pyramid.load_state_dict(pyramid.state_dict())
        trained = [network.pyramid]
    saved = ProgressFile(progress, _identity(model, samples, steps, waiting))
    finetune(model, loss_at, Schedule(steps, _RATE, _TRAINED_SHARE, trained), saved)
    if has_diverged(model):
        progress.unlink(missing_ok=True)
        raise UotaError(f"Finetuning {model.pretrained.name} diverged. Try another backbone.")


def _step_count(samples: Samples, mosaics: Mosaics, epochs: int) -> int:
    areas = np.prod([each.shape[:2] for each in samples.pixels], 1) * samples.zooms.prod(1)
    an_epoch = areas.sum() / (mosaics.batch * math.prod(mosaics.shape))
    steps = math.ceil((epochs or _EPOCHS) * an_epoch)
    steps = steps if epochs else min(max(steps, _FEWEST_STEPS), _MOST_STEPS)
    console.say(f"Finetuning for {steps:,} step(s), which are {steps / an_epoch:,.1f} epoch(s).")
    return steps


def _identity(model: TaskModel, samples: Samples, steps: int, waiting: list[int]) -> str:
    """Hash all that finetuning depends on."""
    start = model.pretrained
    facts = start.digest(), bool(start.pyramid), start.preprocessing, model.settings, steps, waiting
    total = hashlib.sha256(repr(facts).encode())
    for pixels, objects in zip(samples.pixels, samples.objects, strict=True):
        for array in (pixels, *objects):
            total.update(array.tobytes())
    return total.hexdigest()
