"""COCO JSON as data: finding the images that it lists, whose folder it does not name."""

import os
from pathlib import Path

from vissl_uota import console
from vissl_uota.data.annotations import Annotations, path_parts, read_coco
from vissl_uota.data.decoding import too_many_broken
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.entries import Entry
from vissl_uota.errors import UsageError, first_few

_SAMPLE = 100


def list_images(file: Path) -> ImageList:
    """List the images of a COCO file. One that is missing stays in, and counts as broken."""
    paths = image_paths(file, read_coco(file))
    if not paths:
        raise UsageError(f"{file} lists no images.")
    if missing := [str(path) for path in paths if not path.is_file()]:
        text = f"{len(missing):,} of the {len(paths):,} image(s) of {file} do not exist"
        text += f": {first_few(missing, 3)}."
        if too_many_broken(len(missing), len(paths)):
            raise UsageError(f"{text} Put the images beside the file, or in images/ there.")
        console.warn(text)
    root = Path(os.path.commonpath([path.parent for path in paths]))
    return ImageList.of(root, (Entry(str(e.relative_to(root)), "") for e in dict.fromkeys(paths)))


def image_paths(file: Path, annotations: Annotations) -> list[Path]:
    """Return the path of each image, in the usual folder that has the most of them.

    Tools such as Label Studio write folders that their export lacks, so the bare names are tried
    too, if they tell the images apart.
    """
    if annotations.folder is not None:
        start = annotations.folder.absolute()
        return [Path(os.path.normpath(start / image.file_name)) for image in annotations.images]
    names = [Path(*path_parts(image.file_name)) for image in annotations.images]
    bare = [Path(name.name) for name in names]
    spellings = [names, bare] if len(set(bare)) == len(set(names)) else [names]
    own = Path(os.path.abspath(file)).parent  # noqa: PTH100
    subset = file.stem.rpartition("_")[2]  # instances_val2017.json lists val2017/
    below = (subset, f"images/{subset}", f"{subset}/images", "", "images", "data", "JPEGImages")
    tried = [(top / each, s) for s in spellings for each in below for top in (own, own.parent)]
    tried.sort(key=lambda each: each[0] != own)
    folder, names = max(tried, key=lambda e: sum((e[0] / n).is_file() for n in e[1][:_SAMPLE]))
    return [Path(os.path.normpath(folder / name)) for name in names]
