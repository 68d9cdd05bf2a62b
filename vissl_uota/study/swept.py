"""The setting that a sweep varies: its values, and the overrides and the folder of each."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from pydantic import JsonValue

from vissl_uota.config.assignments import MODELS, SHORTCUTS, Assignment, as_json, from_python
from vissl_uota.config.recipe import Recipe
from vissl_uota.errors import UsageError, as_usage_error, did_you_mean

TITLES = {"min_crop": "Least crop area", "views": "Views of each image"}
NAMED = (*TITLES, *SHORTCUTS, *MODELS)
_TRANSFORMS = "DATA.TRAIN.TRANSFORMS"
_PLACE = "in the sweep"
_LONGEST_LABEL = 60


@dataclass
class Swept:
    """One setting with several values. `key` is one of `NAMED`, or starts with `config.`."""

    key: str
    values: list[JsonValue]

    @classmethod
    def of(cls, given: str | Mapping[str, Iterable[object]]) -> "Swept":
        """Read `"KEY=A,B"` as a command line gives it, or `{KEY: [A, B]}`."""
        if isinstance(given, str):
            key, values = _parsed(given)
        elif len(given) == 1:
            ((key, listed),) = given.items()
            if isinstance(listed, str) or not isinstance(listed, Iterable):
                raise UsageError(f"The sweep needs a list of values for {key}, not {listed!r}.")
            values = [as_json(key, each) for each in listed]
            key = f"config.{key}" if key[:1].isupper() else key
        else:
            raise UsageError(f"A sweep varies one setting, and was given {len(given)}.")
        if key not in NAMED and not key.startswith("config."):
            raise UsageError(
                f"A sweep cannot vary {key}.{did_you_mean(key, NAMED)} It takes "
                f"{', '.join(NAMED)}, or any config.KEY."
            )
        if not values:
            raise UsageError(f"The sweep has no value for {key}.")
        # A range's 0.30000000000000004 is the 0.3 that a later command will name.
        values = [float(f"{each:.12g}") if isinstance(each, float) else each for each in values]
        return cls(key, [each for n, each in enumerate(values) if each not in values[:n]])

    def overrides(self, value: JsonValue, recipe: Recipe) -> list[Assignment]:
        """Return what gives the composed `recipe` this value."""
        key, number = MODELS.get(self.key, self.key), _multi_crop(recipe)
        if key in TITLES and number is None:
            raise UsageError(
                f"A sweep of {key} needs a recipe with ImgPilToMultiCrop. Name the setting itself, "
                f"as config.{_TRANSFORMS}.0.KEY."
            )
        if key == "min_crop":
            key = f"{_TRANSFORMS}.{number}.crop_scales.0.0"
        elif key == "views":
            key = f"{_TRANSFORMS}.{number}.num_crops"
            *others, _ = recipe[key]
            least = max(1, sum(others))
            if type(value) is not int or value < least:
                raise UsageError(f"views must be a whole number, {least} or more, not {value!r}.")
            value = [*others, value - sum(others)]
        return [each._replace(place=_PLACE) for each in from_python(key, value)]

    def folder_name(self, value: JsonValue) -> str:
        """Such as `min_crop=0.08`. It holds nothing that a file system or SLURM would interpret."""
        name = next(part for part in reversed(self.key.split(".")) if not part.isdecimal())
        plain = re.sub(r"[^\w.-]+", "_", label_of(value), flags=re.ASCII).strip("_")
        return f"{name}={plain[-_LONGEST_LABEL:]}"


def label_of(value: JsonValue) -> str:
    """Write a value as a command line would give it."""
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def _parsed(text: str) -> tuple[str, list[Any]]:
    parse = OverridesParser.create().parse_override
    with as_usage_error(f"Cannot read the sweep {text} as KEY=A,B,C", HydraException):
        override = parse(text)
        if not override.is_sweep_override():
            return override.key_or_group, [override.value()] if text.partition("=")[2] else []
        each = override.sweep_string_iterator()
        return override.key_or_group, [parse(f"key={value}").value() for value in each]


def _multi_crop(recipe: Recipe) -> int | None:
    names = [each["name"] for each in recipe[_TRANSFORMS]]
    return names.index("ImgPilToMultiCrop") if "ImgPilToMultiCrop" in names else None
