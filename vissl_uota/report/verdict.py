"""Whether the model can link views to their images, and from which crop scale on."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np

from vissl_uota.report.sample import ViewSample, lost_share

# Rules of thumb on the share of the smallest views that are lost.
SAFE, TOO_MANY = 0.10, 0.25
LEAST_IMAGES = 32
_HARDLY_A_CROP = 0.5


@dataclass
class Verdict:
    """A finding of the report. `level` is "good", "fair", "bad" or "unknown".

    `overrides` are the arguments to add to the next run, quoted for a shell.
    """

    level: str
    headline: str
    detail: str
    overrides: str = ""


def crop_scale_verdict(sample: ViewSample, transforms: Sequence[Mapping[str, Any]] = ()) -> Verdict:
    """Judge the smallest crops. With the `transforms` that drew them, it can prescribe others."""
    if len(sample.rows) < LEAST_IMAGES:
        detail = f"That takes {LEAST_IMAGES} images, and this sample has {len(sample.rows)}."
        return Verdict("unknown", "Too few images to judge the crop scale", detail)
    smallest = sample.sizes == sample.sizes.min()
    lost = lost_share(sample.nearer_to_others[smallest])
    detail = (
        f"The model cannot link about {lost:.0%} of the {sample.sizes.min()}-pixel views to their "
        f"own image. Views of that size cover {sample.areas[smallest].min():.0%} to "
        f"{sample.areas[smallest].max():.0%} of it. Linked or not, their mean weight is "
        f"{sample.weights[smallest].mean():.2f}."
    )
    if lost <= SAFE:
        return Verdict("good", "The crop scale looks safe", detail)
    bins = by_area(sample)
    if bins[-1].lost > TOO_MANY:
        detail += " It loses even the largest crops, so the crop scale is not the cause."
        return Verdict("unknown", "The model is too weak to judge the crop scale", detail)
    if safe := list(takewhile(lambda each: each.lost <= SAFE, reversed(bins))):
        detail += f" Crops from about {safe[-1].middle:.0%} of the image up are rarely lost."
    if lost <= TOO_MANY:
        return Verdict("fair", "The crop scale is demanding", f"{detail} UOTA has work to do here.")
    bearable = list(takewhile(lambda each: each.lost <= TOO_MANY, reversed(bins)))
    least = round(max(bearable[-1].middle, 1.25 * sample.areas.min()) + 0.005, 2)
    if least > _HARDLY_A_CROP:
        detail += " It links only views of most of an image, and those would teach it little."
        return Verdict("unknown", "The model is too weak to judge the crop scale", detail)
    return Verdict("bad", "The crop scale is too aggressive", detail, _larger(transforms, least))


def _larger(transforms: Sequence[Mapping[str, Any]], least: float) -> str:
    """The override with which no crop takes less than `least` of its image."""

    def raised(scale: Sequence[float]) -> list[float]:
        return [max(scale[0], least), max(scale[1], min(1.0, round(1.5 * least, 2)))]

    for number, each in enumerate(transforms):
        place = f"config.DATA.TRAIN.TRANSFORMS.{number}"
        if "crop_scales" in each:
            key, value = f"{place}.crop_scales", json.dumps([*map(raised, each["crop_scales"])])
        elif each["name"] == "RandomResizedCrop":
            key = f"{place}.scale" if "scale" in each else f"+{place}.scale"
            value = json.dumps(raised(each.get("scale", (0, 1.0))))
        else:
            continue
        return shlex.quote(f"{key}={value.replace(' ', '')}")
    return ""


@dataclass
class AreaBin:
    """Views of about the same area: their median area, the share lost, and their weights."""

    middle: float
    lost: float
    weight_quartiles: np.ndarray


def by_area(sample: ViewSample, bins: int = 8) -> list[AreaBin]:
    """Sort the views into equally full bins, from the smallest crops to the largest."""
    areas, weights = sample.areas.ravel(), sample.weights.ravel()
    return [
        AreaBin(
            float(np.median(areas[members])),
            lost_share(sample.nearer_to_others.ravel()[members]),
            np.percentile(weights[members], [25, 50, 75]),
        )
        for members in np.array_split(areas.argsort(), min(bins, len(areas)))
    ]
