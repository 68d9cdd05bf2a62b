"""The entries of a TRANSFORMS list, typed, each with the random steps that stand for it."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError
from typing_extensions import Self

from vissl_uota.data.views.crops import RandomCrop, Shape
from vissl_uota.data.views.operations import Always, Shuffled, Solarize, Sometimes, Step, Uniform
from vissl_uota.errors import did_you_mean
from vissl_uota.validation import (
    ASCENDING,
    Count,
    NonNegative,
    Positive,
    Section,
    Share,
    Whole,
    called,
)

Areas = Annotated[list[Share], ASCENDING]
_Spread = Annotated[
    NonNegative | Annotated[list[NonNegative], ASCENDING], called("at least 0, or [least, most]")
]
_Size = Annotated[
    Count | Annotated[list[Count], Field(min_length=1, max_length=2)],
    called("a positive whole number, or [height, width]"),
]
_Turn = Annotated[float, Field(ge=-0.5, le=0.5)]


class UnsupportedTransform(Exception):
    """The list holds something that only VISSL's own pipeline can run."""


class Transform(Section):
    """Any transform. Arguments that no subclass knows are left to VISSL and torchvision."""

    model_config = ConfigDict(extra="allow")

    name: str

    def steps(self, view: int, views: int) -> list[Step]:
        """What it does to that one of so many views, unless it crops them."""
        raise UnsupportedTransform(f"{self.name} has no fast version")


class _OfVissl(Transform):
    """VISSL would pass over an argument that is misspelt."""

    @model_validator(mode="after")
    def _known(self) -> Self:
        for name in self.model_extra or ():
            facts = {"name": name, "hint": did_you_mean(name, type(self).model_fields)}
            raise PydanticCustomError("unknown_argument", "{name} is unknown.{hint}", facts)
        return self


def _shape(size: int | list[int]) -> Shape:
    return (size[0], size[-1]) if isinstance(size, list) else (size, size)


def _typed(entry: object) -> object:
    if not isinstance(entry, dict) or "transform_type" in entry:  # which marks one of AugLy's
        return entry
    return _KINDS.get(str(entry.get("name")), Transform).model_validate(entry)


AnyTransform = Annotated[Transform, BeforeValidator(_typed)]


class MultiCrop(_OfVissl):
    num_crops: list[Whole]
    size_crops: list[_Size]
    crop_scales: list[Areas]
    total_num_crops: Whole | None = None

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if not len(self.num_crops) == len(self.size_crops) == len(self.crop_scales):
            raise ValueError("needs three lists of one length")
        if self.total_num_crops not in (None, sum(self.num_crops)):
            raise ValueError(f"makes {sum(self.num_crops)} views, which total_num_crops must say")
        return self

    def crops(self) -> list[RandomCrop]:
        groups = zip(self.num_crops, self.size_crops, self.crop_scales, strict=True)
        return [
            RandomCrop.of_shape(_shape(size), scale)
            for count, size, scale in groups
            for _ in range(count)
        ]


class Replicate(_OfVissl):
    num_times: Count = 2


class ResizedCrop(Transform):
    size: _Size
    scale: Areas = [0.08, 1.0]
    ratio: Annotated[list[Positive], ASCENDING] = [3 / 4, 4 / 3]

    def crop(self) -> RandomCrop:
        height, width = _shape(self.size)
        return RandomCrop(height, self.scale, self.ratio, width / height)


class _Normalize(Transform):
    mean: list[float]
    std: list[Positive]
    inplace: bool = False


class _Flip(Transform):
    p: Share = 0.5

    def steps(self, view: int, views: int) -> list[Step]:
        return [Sometimes(self.p, [Always("flip")])]


class _Upend(_Flip):
    def steps(self, view: int, views: int) -> list[Step]:
        return [Sometimes(self.p, [Always("upend")])]


class QuarterTurn(_OfVissl):
    """Anticlockwise. With both flips, all eight orientations are equally likely."""

    p: Share = 0.5

    def steps(self, view: int, views: int) -> list[Step]:
        return [Sometimes(self.p, [Always("turn")])]


class _Grey(Transform):
    p: Share = 0.1

    def steps(self, view: int, views: int) -> list[Step]:
        return [Sometimes(self.p, [Always("grey")])]


class _Jitter(Transform):
    brightness: _Spread = 0
    contrast: _Spread = 0
    saturation: _Spread = 0
    hue: Annotated[_Turn | list[_Turn], called("within half a turn, 0.5, either way")] = 0

    def steps(self, view: int, views: int) -> list[Step]:
        steps: list[Step] = []
        for name in ("brightness", "contrast", "saturation", "hue"):
            if isinstance(spread := getattr(self, name), list):
                steps.append(Uniform(name, *spread))
            elif spread and name == "hue":
                steps.append(Uniform(name, -spread, spread))
            elif spread:
                steps.append(Uniform(name, max(0, 1 - spread), 1 + spread))
        return [Shuffled(steps)]


class _Distortion(_OfVissl):
    strength: Annotated[float, Field(ge=0, le=2.5)] = 1.0  # which turns the hue by half

    def steps(self, view: int, views: int) -> list[Step]:
        spread, hue = 0.8 * self.strength, 0.2 * self.strength
        jitter = _Jitter(name="", brightness=spread, contrast=spread, saturation=spread, hue=hue)
        return [Sometimes(0.8, jitter.steps(view, views)), Sometimes(0.2, [Always("grey")])]


class _Blur(_OfVissl):
    p: Share = 0.5
    radius_min: NonNegative = 0.1
    radius_max: NonNegative = 2.0

    def steps(self, view: int, views: int) -> list[Step]:
        return [Sometimes(self.p, [Uniform("blur", self.radius_min, self.radius_max)])]


class _RandomSolarize(_OfVissl):
    p: Share = 0.66

    def steps(self, view: int, views: int) -> list[Step]:
        return [Sometimes(self.p, [Solarize()])]


class _Solarize(Transform):
    threshold: Annotated[float, Field(ge=0, le=256)]
    p: Share = 0.5

    def steps(self, view: int, views: int) -> list[Step]:
        return [Sometimes(self.p, [Uniform("solarize", self.threshold, self.threshold)])]


class _ByView(_OfVissl):
    transforms: list[AnyTransform] = []
    prob: list[Share] = []

    def steps(self, view: int, views: int) -> list[Step]:
        if len(self.prob) != views:
            return super().steps(view, views)
        return [Sometimes(self.prob[view], steps_of(self.transforms, view, views))]


_KINDS: dict[str, type[Transform]] = {
    "ColorJitter": _Jitter,
    "ImgPilColorDistortion": _Distortion,
    "ImgPilGaussianBlur": _Blur,
    "ImgPilMultiCropRandomApply": _ByView,
    "ImgPilRandomSolarize": _RandomSolarize,
    "ImgPilToMultiCrop": MultiCrop,
    "ImgReplicatePil": Replicate,
    "Normalize": _Normalize,
    "RandomGrayscale": _Grey,
    "RandomHorizontalFlip": _Flip,
    "RandomQuarterTurn": QuarterTurn,
    "RandomResizedCrop": ResizedCrop,
    "RandomSolarize": _Solarize,
    "RandomVerticalFlip": _Upend,
}


def steps_of(transforms: Sequence[Transform], view: int, views: int) -> list[Step]:
    refuse_unknown_arguments(transforms)
    return [step for transform in transforms for step in transform.steps(view, views)]


def swav_steps() -> list[Step]:
    return steps_of([_Flip(name=""), _Distortion(name=""), _Blur(name="")], 0, 1)


def refuse_unknown_arguments(transforms: Sequence[Transform]) -> None:
    for each in transforms:
        if each.model_extra:
            raise UnsupportedTransform(f"{each.name} with {each.model_extra} has no fast version")


def first_view_size(transforms: Sequence[Transform]) -> int | None:
    """The side of the first view of any list, as the last transform that sets a size leaves it."""
    return next((height for height, _ in _view_shapes(transforms)), None)


def first_view_aspect(transforms: Sequence[Transform]) -> float:
    """Its width over its height, which is what `first_view_size` gives."""
    return next((width / height for height, width in _view_shapes(transforms)), 1.0)


def all_views_square(transforms: Sequence[Transform]) -> bool:
    return all(height == width for height, width in _view_shapes(transforms))


def _view_shapes(transforms: Sequence[Transform]) -> list[Shape]:
    """As the last transform that sets a size leaves them."""
    for each in reversed(transforms):
        if sizes := getattr(each, "size_crops", None):
            return [*map(_shape, sizes)]
        if size := getattr(each, "size", None):
            return [_shape(size)]
    return []


@dataclass(frozen=True)
class Normalization:
    mean: Sequence[float] = (0.0, 0.0, 0.0)
    std: Sequence[float] = (1.0, 1.0, 1.0)

    @classmethod
    def of(cls, transforms: Sequence[Transform]) -> "Normalization":
        for each in (dict(each) for each in transforms if each.name == "Normalize"):
            return cls(tuple(each["mean"]), tuple(each["std"]))
        return cls()

    def for_channels(self, channels: int) -> "Normalization":
        """Grey takes their mean. More channels repeat them, as a first layer's filters do."""
        if channels == 1:
            return Normalization((statistics.fmean(self.mean),), (statistics.fmean(self.std),))
        return Normalization(*(tuple(islice(cycle(x), channels)) for x in (self.mean, self.std)))
