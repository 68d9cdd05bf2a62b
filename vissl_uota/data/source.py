"""`image_folder`: a VISSL data source for any folder of images or file list."""

from pathlib import Path
from typing import Any

import vissl_uota.compat  # noqa: F401
from vissl_uota.data.decoding import read_image
from vissl_uota.data.listing import ImageList, find_images

from vissl.config import AttrDict
from vissl.data import DATA_SOURCES_WITH_SUBSET_SUPPORT, DATASET_SOURCE_MAP

NAME = "image_folder"


class ImagePaths:
    """Yields each image's path, for pipelines that decode for themselves."""

    def __init__(self, cfg: AttrDict, path: str, split: str, **_: Any) -> None:
        saved = cfg.DATA[split].get("IMAGE_LIST")
        source = Path(path)
        root = source.parent if source.is_file() else source
        self.images = ImageList.load(root, Path(saved)) if saved else find_images(source)

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, index: int) -> tuple[Any, bool]:
        return self.images.path(index), True

    def num_samples(self) -> int:
        return len(self.images)

    def get_image_paths(self) -> list[str]:
        return [str(self.images.path(index)) for index in range(len(self.images))]


class ImageFolder(ImagePaths):
    """Yields each image as upright RGB, for VISSL's transforms."""

    def __getitem__(self, index: int) -> tuple[Any, bool]:
        return read_image(self.images.path(index)), True


DATASET_SOURCE_MAP[NAME] = ImageFolder
DATA_SOURCES_WITH_SUBSET_SUPPORT.add(NAME)
