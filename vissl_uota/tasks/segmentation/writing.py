"""The folders that a segmenter's `predict` fills: masks with their class list, and overlays."""

import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NoReturn

import numpy as np
from PIL import Image

from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import Legend, overlay, write_mask
from vissl_uota.errors import UsageError
from vissl_uota.models.exported import Exported
from vissl_uota.tasks.result_folder import ResultFolder, as_jpeg, result_names
from vissl_uota.tasks.stored_classes import legend_of
from vissl_uota.tasks.workflow import Destination, Opened, Row

CLASS_LIST = "classes.txt"
_OF_MASKS = (".png", ".tif", ".tiff", ".bmp", ".gif")
_LINES_AT_ONCE = 256


def exported_masks(model: Exported, images: ImageList) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each readable image's row and its mask, from a segmenter's ONNX file."""
    return ((each.row, each.outputs["masks"]) for each in model.outputs(images))


def write_masks(
    model: Opened,
    find: Callable[[ImageList], Iterable[tuple[int, np.ndarray]]],
    images: ImageList,
    to: Destination,
) -> list[Row]:
    """Write and draw the masks that `find` yields with their rows, and return a dict for each.

    Masks are returned as arrays only if no files are asked for, since all may not fit.
    """
    if to.output and to.draw and to.output.resolve() == to.draw.resolve():
        raise UsageError("The masks and their overlays need different folders.")
    wanted = (MaskWriter, to.output), (OverlayWriter, to.draw)
    folders = [(kind, ResultFolder(path)) for kind, path in wanted if path]
    for _, folder in folders:
        if not len(images := folder.without_results(images)):
            raise UsageError(f"{folder.path} holds earlier results, and no other images are given.")
    images, legend = images.read_as(model.preprocessing), legend_of(model)
    writers = [kind(folder, images, legend) for kind, folder in folders]
    rows = []
    for row, mask in find(images):
        files: Row = {writer.column: str(writer.write(row, mask)) for writer in writers}
        rows.append({"path": str(images.path(row)), **(files or {"mask": mask})})
    return rows


def refuse_to_print(model: Opened) -> NoReturn:
    """Answer a `predict` that is given nowhere to write."""
    raise UsageError(
        f"{model.name} is a segmenter, and masks cannot be printed. Give -o FOLDER for the masks, "
        "--draw FOLDER for overlays, or both."
    )


class MaskWriter:
    """Writes an index PNG for each of `images`. An unfit folder is refused before any work."""

    column = "mask_file"

    def __init__(self, folder: ResultFolder, images: ImageList, legend: Legend) -> None:
        self._folder, self._legend = folder, legend
        self._names = result_names(images, ".png")
        self._class_list = _class_list(legend)
        folder.check(self._names, images)
        if not folder.holds(CLASS_LIST, self._class_list):
            folder.check([CLASS_LIST], images)
            self._refuse_other_masks()

    def _refuse_other_masks(self) -> None:
        """A new class list would change what the masks that stay in the folder mean."""
        replaced = {self._folder.path / name for name in self._names}
        files = (each for each in self._folder.path.rglob("*") if each.suffix.lower() in _OF_MASKS)
        if other := next((each for each in files if each not in replaced), None):
            raise UsageError(
                f"{self._folder.path} holds other images, such as {other}, which are not known "
                "to be masks of this segmenter's classes. Choose another folder."
            )

    def write(self, row: int, mask: np.ndarray) -> Path:
        """Write one image's mask, and return its file."""
        self._folder.write(CLASS_LIST, self._class_list)
        write_mask(content := io.BytesIO(), mask, self._legend)
        return self._folder.write(self._names[row], content.getvalue())


def _class_list(legend: Legend) -> bytes:
    """A line is like `3 #804080 road`. By its colour, a mask that was saved as RGB is read too."""
    distinct = len(set(legend.colours)) == len(legend.colours)
    colours = (f"#{bytes(colour).hex()} " if distinct else "" for colour in legend.colours)
    lines = enumerate(zip(colours, legend.classes, strict=True))
    return "".join(f"{number} {colour}{name}\n" for number, (colour, name) in lines).encode()


class OverlayWriter:
    """Writes each of `images` with its mask drawn over it, as a JPEG."""

    column = "overlay_file"

    def __init__(self, folder: ResultFolder, images: ImageList, legend: Legend) -> None:
        self._folder, self._images, self._legend = folder, images, legend
        self._names = result_names(images, ".jpg")
        folder.check(self._names, images)

    def write(self, row: int, mask: np.ndarray) -> Path:
        """Write one image's overlay, and return its file."""
        with self._images.open(row) as photo:
            pixels = photo.pixels()
        picture = Image.new("RGB", (photo.width, photo.height))
        for top in range(0, photo.height, _LINES_AT_ONCE):
            lines = slice(top, top + _LINES_AT_ONCE)
            picture.paste(
                Image.fromarray(overlay(pixels[lines], mask[lines], self._legend)), (0, top)
            )
        return self._folder.write(self._names[row], as_jpeg(picture))
