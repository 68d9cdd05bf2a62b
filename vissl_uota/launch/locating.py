"""Where a run's images are: in `data=`, in the recipe, or in VISSL's catalog."""

import json
import os
from pathlib import Path
from typing import Any

from vissl_uota.config.recipe import Recipe
from vissl_uota.data.sources.torch_datasets import Datasets
from vissl_uota.errors import UsageError
from vissl_uota.files import absolute
from vissl_uota.launch.lists import FOLDER_OF
from vissl_uota.locations import CONFIGS
from vissl_uota.vissl_ext import sources

from vissl.data import DATASET_SOURCE_MAP

_FILE_SOURCES = {sources.NAME, "disk_folder", "disk_filelist"}


def with_data_paths(recipe: Recipe) -> Recipe:
    """Give each split its DATA_PATHS, and the `image_folder` source where it reads plain files.

    That one source reads all of its paths, one after another. Only a loss of VISSL's own with a
    source for each path gets them side by side, as in VISSL.
    """
    data = recipe.data
    for name, split in recipe.settings.splits.items():
        kinds, paths, labels = split.data_sources, split.data_paths, split.label_paths
        for number in range(len(kinds)):
            recipe.refuse_unknown(f"DATA.{name}.DATA_SOURCES.{number}", DATASET_SOURCE_MAP)
        values: dict[str, Any] = {}
        if data is not None:
            kinds, values["DATASET_NAMES"] = [sources.NAME], ["data"]
            paths = [str(data)] if isinstance(data, Datasets) else list(map(str, data))
            if split.label_sources and not labels:
                values["LABEL_SOURCES"] = ["disk_folder"]
        elif not paths and set(kinds) != {"synthetic"}:
            entries = [
                _catalog_entry(each, FOLDER_OF[name]) for each in split.dataset_names or [""]
            ]
            paths, labels = [each[0] for each in entries], labels or [each[1] for each in entries]
        if isinstance(data, Datasets):
            if recipe.settings.slurm.use_slurm:
                raise UsageError("A SLURM job cannot be sent a Dataset. Pass files or shards.")
            values["DATASET_FILE"] = str(data.file)
        elif kinds and set(kinds) <= _FILE_SOURCES and (len(kinds) == 1 or recipe.settings.method):
            kinds, paths = [sources.NAME], [str(absolute(path)) for path in paths]
        values |= {"DATA_SOURCES": kinds, "DATA_PATHS": paths}
        values["LABEL_PATHS"] = labels or [""] * len(kinds)
        recipe = recipe.changed({f"DATA.{name}.{key}": each for key, each in values.items()})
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
