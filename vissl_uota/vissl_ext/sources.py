"""`image_folder`: a VISSL data source for all that `ImageList` can hold."""

from pathlib import Path

from PIL import Image

from vissl_uota.data.decoding import Photo
from vissl_uota.data.finding import find_images, root_of
from vissl_uota.data.listing import ImageList
from vissl_uota.data.reading import Reading
from vissl_uota.data.sources.torch_datasets import Datasets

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
            self.images = ImageList.load(
                Path(settings.get("IMAGE_ROOT") or root_of(source)), Path(saved)
            )
        else:
            self.images = find_images(source)
        self.images.reading = Reading.stored(cfg.DATA.get("READING"))
        if file := settings.get("DATASET_FILE"):
            self.images.datasets = Datasets.load(Path(file))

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
            if isinstance(photo, Photo) and self.images.reading.channels == 3:
                return photo.rgb(), True
            pixels = photo.pixels()
        return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels), True


DATASET_SOURCE_MAP[NAME] = ImageFolder
DATA_SOURCES_WITH_SUBSET_SUPPORT.add(NAME)
