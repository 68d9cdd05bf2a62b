"""Where a run's images are: in `data=`, in the recipe, or in VISSL's catalog."""

import json
import os
from pathlib import Path

from vissl_uota.config.recipe import Recipe
from vissl_uota.data.listing import split_folder
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute
from vissl_uota.locations import CONFIGS
from vissl_uota.vissl_ext import sources

from vissl.data import DATASET_SOURCE_MAP

_FILE_SOURCES = ([sources.NAME], ["disk_folder"], ["disk_filelist"])
_FOLDER_OF = {"TRAIN": "train", "TEST": "val"}


def with_data_paths(recipe: Recipe) -> Recipe:
    """Give each split its DATA_PATHS, and the `image_folder` source where it reads plain files."""
    data = recipe.data
    for name, split in recipe.settings.splits.items():
        kinds, paths, labels = split.data_sources, split.data_paths, split.label_paths
        for number in range(len(kinds)):
            recipe.refuse_unknown(f"DATA.{name}.DATA_SOURCES.{number}", DATASET_SOURCE_MAP)
        values: dict[str, list[str]] = {}
        if data is not None:
            path = split_folder(data, _FOLDER_OF[name])
            if name == "TEST" and path == data and data.exists():
                raise UsageError(f"This recipe validates, so {data} must hold train/ and val/.")
            kinds, paths, values["DATASET_NAMES"] = [sources.NAME], [str(path)], ["data"]
            if split.label_sources and not labels:
                values["LABEL_SOURCES"] = ["disk_folder"]
        elif not paths and set(kinds) != {"synthetic"}:
            entries = [
                _catalog_entry(each, _FOLDER_OF[name]) for each in split.dataset_names or [""]
            ]
            paths, labels = [each[0] for each in entries], labels or [each[1] for each in entries]
        if kinds in _FILE_SOURCES:
            kinds, paths = [sources.NAME], [str(absolute(paths[0]))]
        values |= {"DATA_SOURCES": kinds, "DATA_PATHS": paths}
        values["LABEL_PATHS"] = labels or [""] * len(kinds)
        recipe = recipe.changed({f"DATA.{name}.{key}": list(each) for key, each in values.items()})
    return recipe


def _catalog_entry(name: str, split: str) -> list[str]:
    """The `[images, labels]` that the user's VISSL catalog has for a data set."""
    inside = "config/dataset_catalog.json"
    found = [str(file) for file in (Path("configs", inside), CONFIGS / inside) if file.is_file()]
    file = os.environ.get("VISSL_DATASET_CATALOG_PATH") or next(iter(found), None)
    try:
        catalog = json.loads(Path(file).read_bytes()) if file else {}
        entry = catalog.get(name, {}).get(split)
    except (OSError, ValueError, AttributeError) as problem:
        raise UsageError(f"Cannot read the dataset catalog {file}: {problem}") from problem
    if not entry:
        raise UsageError(
            "No data to train on. Pass a folder of images as data=DIR,\n"
            f"or list {name} in your VISSL catalog "
            f"({file or f'VISSL_DATASET_CATALOG_PATH, or configs/{inside}'})."
        )
    return [*([entry] if isinstance(entry, str) else entry), ""][:2]
