"""Finding where each image's mask is: in a list's column, in a file, or in an annotation file."""

import mmap
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vissl_uota import console
from vissl_uota.data.annotations import read_annotations
from vissl_uota.data.collection import ALL, Collection
from vissl_uota.data.masks.mask_files import MaskFile
from vissl_uota.data.masks.masked_images import MaskSource
from vissl_uota.data.masks.outlines import Outlines
from vissl_uota.data.sources import coco, lists, mask_names, nearby, voc
from vissl_uota.data.sources.columns import cell_text
from vissl_uota.data.sources.mask_pairs import Match, Pairs, absolute_paths, pair_with_masks
from vissl_uota.data.sources.tables import open_table
from vissl_uota.errors import UsageError, first_few
from vissl_uota.file_types import LIST_SUFFIXES, YAML_SUFFIXES, is_image

_ANNOTATION_SUFFIXES = (".json", *YAML_SUFFIXES)
_HAS_OUTLINE = re.compile(rb'"segmentation"\s*:\s*(\{|\[\s*[\[\d])')
_USE_A_LIST = "or pass a list with the columns path and mask"
_Claim = tuple[tuple[int, int, bool], str, Match]  # how remote it is, the image, and the mask


class Locator:
    """Finds the masks of a collection's images. What the user names precedes what lies nearby."""

    def __init__(self, given: Collection) -> None:
        self._given = given
        named = [path for path in given.paths if path.is_file()]
        self._lists = [path for path in named if path.suffix.lower() in LIST_SUFFIXES]
        self._named = [path for path in named if path.suffix.lower() in _ANNOTATION_SUFFIXES]

    def finds_any(self) -> bool:
        """Return whether there are masks, without checking or decoding them all."""
        if any(map(_mask_column, self._lists)) or any(map(_has_outlines, self._named)):
            return True
        return bool(self._pairs().matches) or any(map(_has_outlines, self._annotation_files()))

    def sources(self) -> dict[str, MaskSource]:
        """Return the mask of each image that has one, by the image's real path."""
        found: dict[str, MaskSource] = {}
        for file in self._lists:
            found |= _listed_masks(file)
        found |= _outlines(self._named)
        if not found:
            found |= _mask_files(self._pairs())
        if not found:
            found |= _outlines([file for file in self._annotation_files() if _has_outlines(file)])
        return found

    def _images(self) -> Iterator[str]:
        for images in map(self._given.images, self._given.splits or [ALL]):
            files = zip(absolute_paths(images), images.entries(), strict=True)
            yield from (file for file, entry in files if not entry.location)

    def _pairs(self) -> Pairs:
        return pair_with_masks(self._images(), self._given.root)

    def _annotation_files(self) -> Iterator[Path]:
        """Yield the files that may outline the images: beside them, above them, in annotations/."""
        for folder in nearby.folders_around(self._images(), self._given.root):
            yield from nearby.json_files(folder)
            yield from folder.glob("data.yaml")


def _mask_column(file: Path) -> str | None:
    """Return the title of a list's column of masks, which may be its column of labels."""
    table = open_table(file)
    next(table.rows(), None)
    columns = table.columns
    for title in filter(None, [*columns.masks, columns.label] if columns else ()):
        if any(is_image(cell_text(record.get(title))) for _, record in table.records()):
            return title
    return None


def _listed_masks(file: Path) -> dict[str, MaskFile]:
    if not (title := _mask_column(file)):
        return {}
    rows, paths = lists.ListedImages(file), lists.PathResolver(file.parent, "", "")
    cells = {line: record.get(title) for line, record in open_table(file).records()}
    found: dict[str, MaskFile] = {}
    for line, image in zip(rows.lines, absolute_paths(rows.by_row), strict=True):
        if not cell_text(cell := cells[line]):
            continue
        mask, exists = paths.find(str(cell).strip())
        if not exists or mask.location:
            raise UsageError(
                f"{file}, line {line}: there is no mask file {file.parent / mask.name}. A relative "
                "path starts at the list's folder. Leave the cell blank if the image has no mask."
            )
        source = MaskFile((file.parent / mask.name).absolute())
        if (other := found.setdefault(os.path.realpath(image), source)) != source:
            raise UsageError(f"{file}, line {line}: {image} has the mask {other.path} already.")
    return found


def _mask_files(pairs: Pairs) -> dict[str, MaskFile]:
    """Give each mask to the image that lies nearest, and refuse what remains ambiguous."""
    claims, sets = defaultdict[str, list[_Claim]](list), voc.ImageSets()
    kinds = _kinds_to_use([each for matches in pairs.matches.values() for each in matches])
    for image, matches in pairs.matches.items():
        for match in (each for each in matches if each.kind in kinds):
            claims[match.file].append((_remoteness(image, match), image, match))
    awarded = defaultdict[str, list[Match]](list)
    for (distance, image, match), *others in map(sorted, map(_nearest_claims, claims.values())):
        if others and others[0][0] == distance:
            raise UsageError(
                f"The mask {match.file} could be that of {image} or of {others[0][1]}. Name and "
                f"arrange the masks as their images are, {_USE_A_LIST}."
            )
        awarded[image].append(match)
    found = {}
    for image, matches in awarded.items():
        if len(files := [each.file for each in matches]) > 1:
            raise UsageError(
                f"{image} has several masks: {' and '.join(files)}. Merge them, move all but one "
                f"away, {_USE_A_LIST}."
            )
        if sets.split_of(image) != "":
            found[os.path.realpath(image)] = MaskFile(Path(files[0]))
    if unlisted := len(awarded) - len(found):
        console.note(f"Leaving out {unlisted:,} mask(s) that ImageSets/Segmentation does not list.")
    paired = {each.file for matches in pairs.matches.values() for each in matches}
    if spare := sorted(pairs.masks - paired):
        console.note(f"{len(spare):,} mask(s) are of no image in the data: {first_few(spare, 2)}.")
    return found


def _kinds_to_use(matches: list[Match]) -> set[str]:
    """A folder such as masks_old/ or predicted_masks/ is used only if there are no usual masks."""
    kinds = {each.kind for each in matches if not mask_names.holds_instances(each.kind)}
    usual = {e.kind for e in matches if not e.place.top or mask_names.is_mask_folder(e.kind)}
    return usual or kinds


def _remoteness(image: str, match: Match) -> tuple[int, int, bool]:
    """Rank a claim. 1.png suits 1.jpg better than img_1.jpg, and 1.jpg.png better than 1.bmp."""
    stem, own = (mask_names.stem_of(Path(file).name) for file in (image, match.file))
    stems = [own, *(key for key, _ in mask_names.without_mask_word(own)), stem]
    return match.place.distance, stems.index(stem), Path(match.file).stem != Path(image).name


def _nearest_claims(claims: list[_Claim]) -> list[_Claim]:
    """Keep one claim for each image: its nearest."""
    farthest_first = sorted(claims, key=lambda each: each[0], reverse=True)
    return list({each[1]: each for each in farthest_first}.values())


def _has_outlines(file: Path) -> bool:
    """Return whether a file is COCO JSON or YOLO's data.yaml, with more than boxes."""
    with suppress(OSError, ValueError):
        if file.suffix.lower() in YAML_SUFFIXES:
            return any(each.segmentation for each in read_annotations(file).instances)
        with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, prot=mmap.PROT_READ) as text:
            return text.find(b'"images"') >= 0 and bool(_HAS_OUTLINE.search(text))
    return False


def _outlines(files: list[Path]) -> dict[str, Outlines]:
    found: dict[str, Outlines] = {}
    for file in files:
        content = read_annotations(file)
        if not any(each.segmentation for each in content.instances):
            continue
        if content.relative:
            paths = [file.parent / each.file_name for each in content.images]
        else:
            paths = coco.image_paths(file, content)
        # Tools list all of a project's images, also those that nobody has annotated yet.
        empty = sum(not image.instances for image in content.images)
        unfinished = 2 * empty > len(content.images)
        if empty:
            meaning = "unlabelled, since they are most" if unfinished else "all background"
            console.note(f"{file} has no objects in {empty:,} image(s). They count as {meaning}.")
        for path, image in zip(paths, content.images, strict=True):
            source = Outlines(file, image, content.relative, content.categories)
            if image.instances or not unfinished:
                other = found.setdefault(os.path.realpath(path), source)
                if other is not source:
                    raise UsageError(
                        f"{path} is annotated twice, in {other.path} and in {file}. Pass the file "
                        "that you mean as the data, with each image once."
                    )
    return found
