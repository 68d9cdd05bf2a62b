"""Steers the views on a page as a run steers those that it trains on."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from vissl_uota.arbitration.subjects import central_map, largest_subject
from vissl_uota.config.settings import Settings
from vissl_uota.data.boxes import Boxes
from vissl_uota.data.listing import ImageList
from vissl_uota.data.views.sampler import Steering
from vissl_uota.data.views.transforms import first_view_size
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.subject_sources import BoxMaps, CenterMaps, FeatureMaps, ImageRows
from vissl_uota.models.loading import open_model
from vissl_uota.report.subjects import SubjectSample, feature_maps

SteeringOfImage = Callable[[ImageList, int], Steering | None]


def unsteered(images: ImageList, row: int) -> None:
    return None


def before_training(run: Settings, channels: int) -> SteeringOfImage:
    """The starting model's maps stand in for the network's own. Without one there are none."""
    if (source := _source(run, channels)) is None:
        return unsteered

    def steering(images: ImageList, row: int) -> Steering:
        cells = source.rows([source.read(images, row)]).astype(np.uint8)
        side = math.isqrt(source.width)
        return Steering(
            cells.reshape(side, side), run.uota.steer, largest_subject(run.subject_source)
        )

    return steering


def by_sample(run: Settings, subjects: SubjectSample) -> SteeringOfImage:
    """For the images of `subjects`, in its order."""
    if run.subject_source is None:
        return unsteered
    if run.subject_source == "center":
        return lambda images, row: Steering(central_map(), run.uota.steer)
    largest = largest_subject(subjects.source)
    return lambda images, row: Steering(subjects.images[row].cells, run.uota.steer, largest)


def _source(run: Settings, channels: int) -> ImageRows | None:
    start = run.start.model or run.model.weights_init.params_file
    match run.subject_source:
        case "center":
            return CenterMaps()
        case "boxes":
            return BoxMaps(Boxes(Path(run.uota.boxes or "")))
        case "teacher":
            if not (name := run.teacher.model or (run.teacher.from_start and start)):
                raise UsageError("Name the model to steer by, as teacher=facebook/dinov2-small.")
            teacher = open_model(name).with_channels(channels)
            return feature_maps(teacher, run.teacher_size(teacher.image_size))
        case "model" if start:
            size = FeatureMaps.size_for(first_view_size(run.data.train.transforms) or 224)
            return feature_maps(open_model(start).with_channels(channels), size)
    return None
