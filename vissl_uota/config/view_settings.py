"""Settings that rewrite a recipe's transforms: `size=`, `DATA.ANY_WAY_UP`, and the channels."""

from collections.abc import Sequence
from typing import Any

from vissl_uota.config.recipe import Recipe
from vissl_uota.config.tree import leaves
from vissl_uota.data.preprocessing import Normalization
from vissl_uota.data.views.transforms import all_views_square, first_view_size
from vissl_uota.errors import UsageError

_TRANSFORMS = ("DATA.TRAIN.TRANSFORMS", "DATA.TEST.TRANSFORMS")


def with_asked_views(recipe: Recipe) -> Recipe:
    """Apply `DATA.ANY_WAY_UP` and `DATA.SIZE`. Applying them again changes nothing."""
    data = recipe.settings.data
    recipe = _any_way_up(recipe) if data.any_way_up else recipe
    if data.size is None:
        return recipe
    if not (usual := first_view_size(data.train.transforms or data.test.transforms)):
        raise UsageError(f"{recipe.named('DATA.SIZE')} needs transforms that have a size.")
    return with_view_sizes(recipe, data.size, usual, ("TRAIN", "TEST"))


def with_view_sizes(recipe: Recipe, size: int, usual: int, splits: Sequence[str]) -> Recipe:
    """Scale every size in the transforms of `splits`, so that `usual` pixels become `size`."""
    sizes: dict[str, int] = {}
    for split in splits:
        key = f"DATA.{split}.TRANSFORMS"
        for inner, value in leaves(recipe[key], key, lists=True):
            if {"size", "size_crops"} & set(inner.split(".")):
                sizes[inner] = max(1, round(value * size / usual))
    return recipe.changed(sizes)


def normalising_all_channels(recipe: Recipe) -> Recipe:
    """Give each `Normalize` a mean and a standard deviation for each of the images' channels."""
    channels, values = recipe.preprocessing.channels, dict[str, Any]()
    for key in _TRANSFORMS:
        names = [each["name"] for each in recipe[key]]
        if channels != 3 and names[-1:] == ["ToTensor"]:  # no normalisation is one for RGB
            identity = {"name": "Normalize", "mean": [0.0] * channels, "std": [1.0] * channels}
            values[key] = [*recipe[key], identity]
        for number, each in enumerate(recipe[key]):
            lengths = {len(each["mean"]), len(each["std"])} if each["name"] == "Normalize" else {1}
            if lengths <= {1, channels}:
                continue
            if lengths - {1, 3}:
                raise UsageError(
                    f"{recipe.named(f'{key}.{number}')} has {len(each['mean'])} means and "
                    f"{len(each['std'])} stds, and the images have {channels} channel(s)."
                )
            fitted = Normalization(each["mean"], each["std"]).for_channels(channels)
            values[f"{key}.{number}"] = each | {"mean": [*fitted.mean], "std": [*fitted.std]}
    return recipe.changed(values)


def _any_way_up(recipe: Recipe) -> Recipe:
    """Add the flips and the turn that the list lacks. A view that is not square cannot turn."""
    transforms: list[Any] = recipe[_TRANSFORMS[0]]
    names = [each["name"] for each in transforms]
    if "ToTensor" not in names:
        raise UsageError(f"{recipe.named('DATA.ANY_WAY_UP')} needs transforms with ToTensor.")
    wanted = ["RandomHorizontalFlip", "RandomVerticalFlip"]
    if all_views_square(recipe.settings.data.train.transforms):
        wanted.append("RandomQuarterTurn")
    added: list[Any] = [{"name": name, "p": 0.5} for name in wanted if name not in names]
    place = names.index("ToTensor")
    return recipe.changed({_TRANSFORMS[0]: [*transforms[:place], *added, *transforms[place:]]})
