"""A TRANSFORMS list, read into the one parameter sampler that both fast pipelines use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from vissl_uota.data.views.crops import Crop, RandomCrop
from vissl_uota.data.views.operations import (
    Always,
    Operation,
    Shuffled,
    Solarize,
    Sometimes,
    Step,
    Uniform,
    draw_all,
)

Transform = Mapping[str, Any]


class UnsupportedTransform(Exception):
    """The list holds something that only VISSL's own pipeline can run."""


@dataclass(frozen=True)
class Normalization:
    mean: Sequence[float] = (0.0, 0.0, 0.0)
    std: Sequence[float] = (1.0, 1.0, 1.0)

    @classmethod
    def of(cls, transforms: Sequence[Transform]) -> "Normalization":
        for transform in transforms:
            if transform["name"] == "Normalize":
                return cls(tuple(transform["mean"]), tuple(transform["std"]))
        return cls()


@dataclass(frozen=True)
class ViewPlan:
    """For each view, how its crop and its photometric operations are drawn."""

    crops: Sequence[RandomCrop]
    steps: Sequence[Sequence[Step]]

    @classmethod
    def of(cls, transforms: Sequence[Transform]) -> "ViewPlan":
        """Read a list of the form: crops, photometric transforms, ToTensor, perhaps Normalize."""
        crops, rest = _read_crops(list(transforms))
        if rest and rest[-1]["name"] == "Normalize":
            _call(lambda mean, std, inplace=False: None, rest.pop())
        if not rest or rest.pop() != {"name": "ToTensor"}:
            raise UnsupportedTransform("the list does not end with ToTensor and Normalize")
        return cls(crops, [_read_steps(rest, view, len(crops)) for view in range(len(crops))])

    def draw_crops(self, rng: Random, width: int, height: int) -> list[Crop]:
        return [crop.draw(rng, width, height) for crop in self.crops]

    def draw_operations(self, rng: Random) -> list[list[Operation]]:
        return [draw_all(steps, rng) for steps in self.steps]


def first_view_size(transforms: Sequence[Transform]) -> int | None:
    """The side of the first view of any list, as the last transform that sets a size leaves it."""
    sizes: list[Any] = [each.get("size_crops") or each.get("size") for each in transforms]
    last = next(filter(None, reversed(sizes)), None)
    return last[0] if isinstance(last, list) else last


def _read_crops(transforms: list[Transform]) -> tuple[list[RandomCrop], list[Transform]]:
    names = [transform["name"] for transform in transforms]
    if names[:1] == ["ImgPilToMultiCrop"]:
        return _call(_multi_crop, transforms[0]), transforms[1:]
    if names[:2] == ["ImgReplicatePil", "RandomResizedCrop"]:
        copies = _call(lambda num_times=2: num_times, transforms[0])
        return [_call(_square_crop, transforms[1])] * copies, transforms[2:]
    if names[:1] == ["RandomResizedCrop"]:
        return [_call(_square_crop, transforms[0])], transforms[1:]
    raise UnsupportedTransform("the list does not begin with random resized crops")


def _multi_crop(
    total_num_crops: int, num_crops: list[int], size_crops: list[int], crop_scales: list[Any]
) -> list[RandomCrop]:
    groups = zip(num_crops, size_crops, crop_scales, strict=False)
    return [_square_crop(size, scale=scale) for count, size, scale in groups for _ in range(count)]


def _square_crop(size: Any, **ranges: Sequence[float]) -> RandomCrop:
    if not isinstance(size, int):
        raise UnsupportedTransform(f"the crop size {size} is not one number")
    return RandomCrop(size, **ranges)


def _read_steps(transforms: Sequence[Transform], view: int, views: int) -> list[Step]:
    steps: list[Step] = []
    for transform in transforms:
        name = transform["name"]
        if name == "ImgPilMultiCropRandomApply" and len(transform.get("prob", ())) == views:
            inner = _read_steps(transform.get("transforms", ()), view, views)
            steps.append(Sometimes(transform["prob"][view], inner))
        elif name in _PHOTOMETRIC:
            steps += _call(_PHOTOMETRIC[name], transform)
        else:
            raise UnsupportedTransform(f"{name} has no fast version")
    return steps


def _call(reader: Callable[..., Any], transform: Transform) -> Any:
    try:
        return reader(**{key: value for key, value in transform.items() if key != "name"})
    except TypeError as problem:
        raise UnsupportedTransform(f"{dict(transform)} has no fast version") from problem


def _jitter(
    brightness: Any = 0, contrast: Any = 0, saturation: Any = 0, hue: Any = 0
) -> list[Step]:
    steps: list[Step] = []
    factors = {"brightness": brightness, "contrast": contrast, "saturation": saturation}
    for name, spread in factors.items():
        if spread:
            around_one = spread if isinstance(spread, list) else (max(0, 1 - spread), 1 + spread)
            steps.append(Uniform(name, *around_one))
    if hue:
        steps.append(Uniform("hue", *(hue if isinstance(hue, list) else (-hue, hue))))
    return [Shuffled(steps)]


def _distortion(strength: float = 1.0) -> list[Step]:
    jitter = _jitter(0.8 * strength, 0.8 * strength, 0.8 * strength, 0.2 * strength)
    return [Sometimes(0.8, jitter), Sometimes(0.2, [Always("grey")])]


def _blur(p: float = 0.5, radius_min: float = 0.1, radius_max: float = 2.0) -> list[Step]:
    return [Sometimes(p, [Uniform("blur", radius_min, radius_max)])]


_PHOTOMETRIC: dict[str, Callable[..., list[Step]]] = {
    "ColorJitter": _jitter,
    "ImgPilColorDistortion": _distortion,
    "ImgPilGaussianBlur": _blur,
    "ImgPilRandomSolarize": lambda p=0.66: [Sometimes(p, [Solarize()])],
    "RandomGrayscale": lambda p=0.1: [Sometimes(p, [Always("grey")])],
    "RandomHorizontalFlip": lambda p=0.5: [Sometimes(p, [Always("flip")])],
    "RandomSolarize": lambda threshold, p=0.5: [
        Sometimes(p, [Uniform("solarize", threshold, threshold)])
    ],
}
