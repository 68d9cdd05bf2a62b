"""Finding an image's own annotation file, in the formats that have one for each image."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from vissl_uota.data.sources.conventions import is_split
from vissl_uota.data.sources.mask_names import is_image_folder
from vissl_uota.errors import UsageError

FOLDERS = ("labels", "Labels", "Annotations", "annotations", "xmls", "xml")
_LEVELS = 4


class Sidecars:
    """Looks for 1.xml beside 1.jpg, or in a folder such as Annotations/ that mirrors the images'.

    Args:
        suffix: The files' extension.
    """

    def __init__(self, suffix: str) -> None:
        self._suffix, self._files_for = suffix, cache(self._list_for)

    def of(self, image: Path) -> Path | None:
        """Return the file of the image at this absolute path, or None if it has none."""
        files = self._files_for(image.parent)
        return files.get(_composed(image.stem)) or files.get(_composed(image.name))

    def of_all(self, folder: Path, names: Iterable[str]) -> dict[str, Path]:
        """Return the file of each image that has one, by the image's name from `folder`."""
        start, owners = folder.absolute(), dict[Path, str]()
        for name in names:
            file = self.of(Path(os.path.normpath(start / name)))
            if file and (other := owners.setdefault(file, name)) != name:
                raise UsageError(
                    f"{file} could hold the boxes of {folder / other} or of {folder / name}. Give "
                    "the images different names, or move one away."
                )
        return {name: file for file, name in owners.items()}

    def _list_for(self, images: Path) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for folder in filter(os.path.isdir, _places(images)):
            for file in sorted(folder.glob(f"[!.]*{self._suffix}")):
                found.setdefault(_composed(file.stem), file)
        return found


def _places(images: Path) -> Iterator[Path]:
    """Yield the folders that may hold the annotations of a folder of images, in that order."""
    for above in (images, *images.parents[:_LEVELS]):
        steps = images.relative_to(above).parts
        for name in FOLDERS:
            if not steps or is_split(steps[0]):
                yield above.joinpath(name, *steps)
            if steps and (is_image_folder(steps[0]) or is_split(steps[0])):
                yield above.joinpath(name, *steps[1:])
    yield images


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)
