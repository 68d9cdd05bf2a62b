"""COCO JSON as data: finding the images that it lists, whose folder it does not name."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from vissl_uota import console
from vissl_uota.data.annotations import Annotations, path_parts, read_coco
from vissl_uota.data.decoding import too_many_broken
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.conventions import is_annotations_folder, parse_split
from vissl_uota.data.sources.entries import Entry
from vissl_uota.data.sources.foreign_paths import SPELLINGS, foreign_spellings
from vissl_uota.errors import UsageError, first_few

_SAMPLE = 100
_Spell = Callable[[str], str]


def list_images(file: Path) -> ImageList:
    """List the images of a COCO file. One that is missing stays in, and counts as broken."""
    paths = image_paths(file, read_coco(file))
    if not paths:
        raise UsageError(f"{file} lists no images.")
    if missing := [str(path) for path in paths if not os.path.isfile(path)]:  # noqa: PTH113
        text = f"{len(missing):,} of the {len(paths):,} image(s) of {file} do not exist"
        text += f": {first_few(missing, 3)}."
        if too_many_broken(len(missing), len(paths)):
            raise UsageError(f"{text} Put the images beside the file, or in images/ there.")
        console.warn(text)
    root = Path(os.path.commonpath([path.parent for path in paths]))
    return ImageList.of(root, (Entry(str(e.relative_to(root)), "") for e in dict.fromkeys(paths)))


def image_paths(file: Path, annotations: Annotations) -> list[Path]:
    """Return the path of each image, in the usual folder that has the most of them.

    Tools such as Label Studio write folders that their export lacks, so the ends of the paths
    are tried too, if they tell the images apart.
    """
    if annotations.folder is not None:
        start = annotations.folder.absolute()
        return [Path(os.path.normpath(start / image.file_name)) for image in annotations.images]
    own = Path(os.path.abspath(file)).parent  # noqa: PTH100
    written = [image.file_name for image in annotations.images]
    spellings = _spellings(written[:_SAMPLE])
    tried = [(folder, spell) for spell in spellings for folder in _usual_folders(own, file.stem)]
    tried.sort(key=lambda each: each[0] != own)

    def hits(way: tuple[Path, _Spell]) -> int:
        return sum(os.path.isfile(way[0] / way[1](name)) for name in written[:_SAMPLE])  # noqa: PTH113

    complete = (way for way in tried if hits(way) == len(written[:_SAMPLE]))
    best = next(complete, None) or max(tried, key=hits)
    if written and not hits(best):  # a folder of any name will do, if it is the only one that fits
        top = own.parent if is_annotations_folder(own.name) else own
        ways = (max(((e, spell) for spell in spellings), key=hits) for e in top.glob("[!.]*/"))
        best = fitting[0] if len(fitting := list(filter(hits, ways))) == 1 else best
    folder, spell = best
    if len(set(map(spell, written))) < len(set(map(spellings[0], written))):
        spell = spellings[0]
    return [Path(os.path.normpath(folder / spell(name))) for name in written]


def _usual_folders(own: Path, stem: str) -> list[Path]:
    """Return where the images of a file in the folder `own` may lie, the likeliest first."""
    subset, split = stem.rpartition("_")[2], parse_split(stem)[0]  # instances_val2017 has val2017/
    tops = [top for each in (own, own.parent) for top in (each, each / "images")]
    alike = (each for top in tops if split for each in sorted(top.glob("*/")))
    named = [subset, *(each.name for each in alike if parse_split(each.name) == (split, ""))]
    below = [place for name in named for place in (name, f"images/{name}", f"{name}/images")]
    below += "", "images", "data", "JPEGImages", "images/default"
    return list(dict.fromkeys(top / each for each in below for top in (own, own.parent)))


def _spellings(sample: list[str]) -> list[_Spell]:
    """Return the distinct ways to read a file name, from the whole path down to the bare name."""

    def spell(kind: int, steps: int, name: str) -> str:
        return str(Path(*path_parts(foreign_spellings(name)[kind])[-steps:]))

    ways = (partial(spell, kind, steps) for kind in range(SPELLINGS) for steps in (0, 4, 3, 2, 1))
    distinct: dict[tuple[str, ...], _Spell] = {}
    for way in ways:
        distinct.setdefault(tuple(map(way, sample)), way)
    count = len(set(next(iter(distinct))))
    return [way for names, way in distinct.items() if len(set(names)) == count]
