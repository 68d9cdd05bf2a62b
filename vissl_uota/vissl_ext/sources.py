"""`image_folder`: a VISSL data source for any folder of images or file list."""

from pathlib import Path

from PIL import Image

from vissl_uota.data.decoding import read_image
from vissl_uota.data.listing import ImageList, find_images, root_of

from vissl.config import AttrDict
from vissl.data import DATA_SOURCES_WITH_SUBSET_SUPPORT, DATASET_SOURCE_MAP

NAME = "image_folder"
LOCAL_LIST = ".images.bin"


class ImageNumbers:
    """Yields each image's number in `images`, for pipelines that open it themselves."""

    def __init__(self, cfg: AttrDict, path: str, split: str, **_: str) -> None:
        source, settings = Path(path), cfg.DATA[split]
        if local := settings.get("LOCAL_COPY"):
            self.images = ImageList.load(Path(local), Path(local, LOCAL_LIST))
        elif saved := settings.get("IMAGE_LIST"):
            self.images = ImageList.load(root_of(source), Path(saved))
        else:
            self.images = find_images(source)

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, index: int) -> tuple[int | Image.Image, bool]:
        return index, True

    def num_samples(self) -> int:
        return len(self.images)

    def get_image_paths(self) -> list[str]:
        return [str(self.images.path(index)) for index in range(len(self.images))]


class ImageFolder(ImageNumbers):
    """Yields each image as upright RGB, for VISSL's transforms."""

    def __getitem__(self, index: int) -> tuple[Image.Image, bool]:
        return read_image(self.images.path(index)), True


DATASET_SOURCE_MAP[NAME] = ImageFolder
DATA_SOURCES_WITH_SUBSET_SUPPORT.add(NAME)
