"""The splits of a data set in Pascal VOC's layout, which the files in ImageSets list."""

from functools import cache, partial
from pathlib import Path

from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.conventions import is_split, parse_split
from vissl_uota.data.sources.entries import Entry, split_overlap_error
from vissl_uota.data.sources.mask_names import stem_of
from vissl_uota.errors import as_usage_error

_IMAGES = "JPEGImages/"


class ImageSets:
    """Looks up images in the lists beside their folder JPEGImages.

    Args:
        task: The lists' folder in ImageSets: Segmentation for masks, and Main for boxes.
    """

    def __init__(self, task: str = "Segmentation") -> None:
        self._splits = cache(partial(_read_splits, task))

    def split_of(self, image: str) -> str | None:
        """Return the split of the image at this path, "" if no list has it, or None without any."""
        above, folder, name = image.rpartition(_IMAGES)
        splits = self._splits(above) if folder else None
        return splits.get(stem_of(name), "") if splits else None


def with_splits(images: ImageList) -> ImageList:
    """Give images their listed splits. Those in no list are for training."""
    sets = ImageSets("Segmentation"), ImageSets("Main")

    def split_of(entry: Entry) -> str | None:
        splits = (each.split_of(f"{images.root}/{entry.name}") for each in sets)
        return next(filter(None, splits), None)

    if _IMAGES.encode() not in images.buffer.tobytes() or not any(map(split_of, images.entries())):
        return images
    return images.of_entries(e._replace(split=split_of(e) or "train") for e in images.entries())


def _read_splits(task: str, folder: str) -> dict[str, str]:
    """Return the split of each image by its stem, or nothing unless there are two splits."""
    files = [f for f in Path(folder, "ImageSets", task).glob("*.txt") if is_split(f.stem)]
    if sum(parse_split(file.stem)[0] == "train" for file in files) > 1:
        files = [file for file in files if file.stem != "trainval"]
    splits, joined = dict[str, str](), any(file.stem == "trainval" for file in files)
    for file in sorted(files, key=lambda each: (parse_split(each.stem)[0] != "train", each)):
        split = parse_split(file.stem)[0]
        with as_usage_error(f"Cannot read {file}", OSError, UnicodeError):
            lines = file.read_text("utf-8-sig").splitlines()
        for name in filter(None, (line.strip().strip('"') for line in lines)):
            if splits.get(stem_of(name)) == "train" != split and not (split == "val" and joined):
                raise split_overlap_error(f"{name} is in {file} and in the train split")
            splits[stem_of(name)] = split
    return splits if len(set(splits.values())) > 1 else {}
