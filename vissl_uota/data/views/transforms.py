"""The entries of a TRANSFORMS list, typed, each with the random steps that stand for it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, ClassVar

from pydantic import BeforeValidator, ConfigDict, Field, NonNegativeInt, model_validator
from pydantic_core import PydanticCustomError
from typing_extensions import Self

from vissl_uota.data.preprocessing import Normalization, Preprocessing, Shape
from vissl_uota.data.views.crops import RandomCrop
from vissl_uota.data.views.operations import Operation, Shuffled, Solarize, Sometimes, Step, Uniform
from vissl_uota.errors import did_you_mean
from vissl_uota.validation import ASCENDING, Count, NonNegative, Positive, Section, Share, called

Areas = Annotated[list[Share], ASCENDING]
_Bounds = Annotated[list[NonNegative], ASCENDING]
_Spread = Annotated[NonNegative | _Bounds, called("at least 0, or [least, most]")]
_Sides = Annotated[list[Count], Field(min_length=1, max_length=2)]
_Size = Annotated[Count | _Sides, called("a positive whole number, or [height, width]")]
_Turn = Annotated[float, Field(ge=-0.5, le=0.5)]


class UnsupportedTransform(Exception):
    """The list holds something that only VISSL's own pipeline can run."""


class Transform(Section):
    """Any transform. Arguments that no subclass knows are left to VISSL and torchvision."""

    model_config = ConfigDict(extra="allow")

    name: str

    def steps(self, view: int, views: int) -> list[Step]:
        """Return the random steps that it applies to view number `view` of `views`."""
        raise UnsupportedTransform(f"{self.name} has no fast version")


class _OfVissl(Transform):
    """One of VISSL's transforms. It refuses a misspelt argument, which VISSL would ignore."""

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
    """VISSL's `ImgPilToMultiCrop`: groups of random crops, each with its size and its areas."""

    num_crops: list[NonNegativeInt]
    size_crops: list[_Size]
    crop_scales: list[Areas]
    total_num_crops: NonNegativeInt | None = None

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if not len(self.num_crops) == len(self.size_crops) == len(self.crop_scales):
            raise ValueError("needs three lists of one length")
        if self.total_num_crops not in (None, sum(self.num_crops)):
            raise ValueError(f"makes {sum(self.num_crops)} views, which total_num_crops must say")
        return self

    def crops(self) -> list[RandomCrop]:
        """Return how each view's crop is drawn."""
        groups = zip(self.size_crops, self.crop_scales, strict=True)
        crops = [RandomCrop.of_shape(_shape(size), scale) for size, scale in groups]
        return [crop for crop, n in zip(crops, self.num_crops, strict=True) for _ in range(n)]


class Replicate(_OfVissl):
    """VISSL's `ImgReplicatePil`: copies of the image, which later transforms make into views."""

    num_times: Count = 2


class ResizedCrop(Transform):
    """torchvision's `RandomResizedCrop`."""

    size: _Size
    scale: Areas = [0.08, 1.0]
    ratio: Annotated[list[Positive], ASCENDING] = [3 / 4, 4 / 3]

    def crop(self) -> RandomCrop:
        """Return how its crop is drawn."""
        height, width = _shape(self.size)
        return RandomCrop(height, self.scale, self.ratio, width / height)


class _Normalize(Transform):
    mean: list[float]
    std: list[Positive]
    inplace: bool = False


class _Flip(Transform):
    """One `operation` with the probability `p`. The subclasses have other operations."""

    operation: ClassVar[str] = "flip"
    p: Share = 0.5

    def steps(self, view: int, views: int) -> list[Step]:
        return [Sometimes(self.p, [Operation(self.operation)])]


class _Upend(_Flip):
    operation = "upend"


class QuarterTurn(_Flip, _OfVissl):
    """A random turn anticlockwise. With both flips, all eight orientations are equally likely."""

    operation = "turn"


class _Grey(_Flip):
    operation = "grey"
    p: Share = 0.1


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
        return [Sometimes(0.8, jitter.steps(view, views)), Sometimes(0.2, [Operation("grey")])]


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
        return [Sometimes(self.prob[view], _steps_of(self.transforms, view, views))]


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


def crops_and_steps(transforms: Sequence[Transform]) -> tuple[list[RandomCrop], list[list[Step]]]:
    """Return how each view's crop is drawn, and the random steps that follow it.

    Raises:
        UnsupportedTransform: The list is not random resized crops, then photometric transforms,
            ToTensor and perhaps Normalize.
    """
    match transforms:
        case [MultiCrop() as several, *rest]:
            crops = several.crops()
        case [Replicate(num_times=copies), ResizedCrop() as one, *rest]:
            crops = [one.crop()] * copies
        case [ResizedCrop() as one, *rest]:
            crops = [one.crop()]
        case _:
            raise UnsupportedTransform("the list does not begin with random resized crops")
    _refuse_unknown_arguments(transforms)
    if rest and rest[-1].name == "Normalize":
        rest.pop()
    if not rest or rest.pop().name != "ToTensor":
        raise UnsupportedTransform("the list does not end with ToTensor and Normalize")
    return crops, [_steps_of(rest, view, len(crops)) for view in range(len(crops))]


def _steps_of(transforms: Sequence[Transform], view: int, views: int) -> list[Step]:
    """Return the random steps that `transforms` apply to view number `view` of `views`."""
    _refuse_unknown_arguments(transforms)
    return [step for transform in transforms for step in transform.steps(view, views)]


def swav_steps() -> list[Step]:
    """Return SwAV's steps after the crop: a flip, colour distortion and blur."""
    return _steps_of([_Flip(name=""), _Distortion(name=""), _Blur(name="")], 0, 1)


def _refuse_unknown_arguments(transforms: Sequence[Transform]) -> None:
    """Raise `UnsupportedTransform` for an argument that the fast pipelines would ignore."""
    for each in transforms:
        if each.model_extra:
            raise UnsupportedTransform(f"{each.name} with {each.model_extra} has no fast version")


def first_view_size(transforms: Sequence[Transform]) -> int | None:
    """Return the first view's height, or None if no transform sets a size."""
    return next((height for height, _ in _view_shapes(transforms)), None)


def all_views_square(transforms: Sequence[Transform]) -> bool:
    """Say whether every view that the list makes is square."""
    return all(height == width for height, width in _view_shapes(transforms))


def _view_shapes(transforms: Sequence[Transform]) -> list[Shape]:
    """Return the views' shapes, from the last transform that sets a size."""
    for each in reversed(transforms):
        if sizes := getattr(each, "size_crops", None):
            return [*map(_shape, sizes)]
        if size := getattr(each, "size", None):
            return [_shape(size)]
    return []


def normalization_of(transforms: Sequence[Transform]) -> Normalization:
    """Return the mean and std of the list's `Normalize`. Without one, they are 0 and 1."""
    for each in (dict(each) for each in transforms if each.name == "Normalize"):
        return Normalization(tuple(each["mean"]), tuple(each["std"]))
    return Normalization()


def following_views(preprocessing: Preprocessing, transforms: Sequence[Transform]) -> Preprocessing:
    """Return `preprocessing` with the shape and the normalisation of the list's first view."""
    height, width = next(iter(_view_shapes(transforms)), (224, 224))
    normalization = normalization_of(transforms)
    return replace(preprocessing, size=height, aspect=width / height, normalization=normalization)
