"""`image_folder`: a VISSL data source for all that `ImageList` can hold."""

from pathlib import Path

from PIL import Image

from vissl_uota.config.recipe import MANIFEST
from vissl_uota.data.decoding import PillowImage
from vissl_uota.data.finding import find_images
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.torch_datasets import TorchDatasets
from vissl_uota.runs.manifest import Manifest

from vissl.config import AttrDict
from vissl.data import DATA_SOURCES_WITH_SUBSET_SUPPORT, DATASET_SOURCE_MAP

NAME = "image_folder"
LOCAL_LIST = ".images.bin"


class ImageNumbers:
    """Yields each image's number in `images`, for pipelines that open it themselves."""

    def __init__(self, cfg: AttrDict, path: str, split: str, **_: str) -> None:
        manifest: Manifest = cfg[MANIFEST]
        if local := manifest.local_copies.get(split):
            self.images = ImageList.load(Path(local), Path(local, LOCAL_LIST))
        elif listed := manifest.images.get(split):
            self.images = ImageList.load(Path(listed.root), Path(listed.file))
        else:
            self.images = find_images(Path(path))
        self.images.preprocessing = manifest.preprocessing or self.images.preprocessing
        if manifest.dataset_file:
            self.images.datasets = TorchDatasets.load(Path(manifest.dataset_file))

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, index: int) -> tuple[int | Image.Image, bool]:
        return index, True

    def num_samples(self) -> int:
        return len(self.images)

    def get_image_paths(self) -> list[str]:
        return [str(self.images.path(index)) for index in range(len(self.images))]


class ImageFolder(ImageNumbers):
    """Yields each image as upright RGB or grey, for VISSL's transforms."""

    def __getitem__(self, index: int) -> tuple[Image.Image, bool]:
        with self.images.open(index) as photo:
            if isinstance(photo, PillowImage) and self.images.preprocessing.channels == 3:
                return photo.rgb(), True
            pixels = photo.pixels()
        return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels), True


DATASET_SOURCE_MAP[NAME] = ImageFolder
DATA_SOURCES_WITH_SUBSET_SUPPORT.add(NAME)
