"""Pascal VOC's XML: a file for each image. Corners are taken as they are, as torchvision does."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from vissl_uota.data.annotations.records import (
    AnnotatedImage,
    Annotations,
    Category,
    Instance,
    numbered_by_name,
    seem_relative,
)
from vissl_uota.data.annotations.sidecars import Sidecars
from vissl_uota.data.sources.limits import LARGE_FILE, SMALL_FILE, read_limited, refuse_unfit
from vissl_uota.data.sources.voc import ImageSets
from vissl_uota.errors import UsageError, as_usage_error

_CORNERS = ("xmin", "ymin", "xmax", "ymax")
_OTHER_XML = rb"(?is)(\xef\xbb\xbf)?\s*(<\?xml.*?\?>\s*)?(<!--.*?-->\s*)?<(?!html)\w+[\s>:]"


def read_xml_files(folder: Path, names: Iterable[str]) -> Annotations | None:
    """Read the XML files of the images that are named from `folder`, if they have any."""
    files, sets, images = Sidecars(".xml").of_all(folder, names), ImageSets("Main"), []
    if not any(is_voc(file) for file in files.values()):
        return None
    for number, (name, file) in enumerate(files.items(), 1):
        root, split = _parsed(file), sets.split_of(str(folder.absolute() / name)) or ""
        instances = [_instance(each, file) for each in root.findall("object")]
        images.append(AnnotatedImage(number, name, _size(root), instances, True, split, file))
    if seem_relative(annotations := numbered_by_name(images, folder)):
        raise UsageError(
            f"The boxes in files such as {images[0].source} seem to be shares of their images. "
            "A bndbox is in pixels."
        )
    return annotations


def xml_error(file: Path) -> UsageError:
    """Return the error for one XML file that is passed in place of a data set."""
    refuse_unfit(file, LARGE_FILE, "XML")
    return UsageError(
        f"{file} is one XML file. For Pascal VOC, pass the folder that holds the images and their "
        "XML files. From CVAT, export COCO, YOLO or Pascal VOC."
    )


def is_voc(file: Path) -> bool:
    """Return False for the XML that some cameras and scanners put beside an image."""
    with as_usage_error(f"Cannot read {file}", OSError), file.open("rb") as content:
        start = content.read(4096)
    return b"<annotation" in start or not re.match(_OTHER_XML, start)


def _parsed(file: Path) -> Element:
    def refuse_entity(*_: object) -> None:
        raise UsageError(f"{file} declares an XML entity, which Pascal VOC's files do not.")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse_entity
    malformed = expat.ExpatError, ValueError, LookupError
    with as_usage_error(f"{file} is not XML, or is cut short", *malformed):
        parser.Parse(read_limited(file, SMALL_FILE, "XML").lstrip(), True)
    if (root := builder.close()).tag != "annotation":
        raise UsageError(f"{file} is not Pascal VOC's XML: it has <{root.tag}> for <annotation>.")
    return root


def _size(root: Element) -> tuple[float, float] | None:
    width, height = (_number(root, f"size/{side}") for side in ("width", "height"))
    return (width, height) if width > 0 and height > 0 else None


def _instance(element: Element, file: Path) -> Instance:
    if not (name := " ".join(element.findtext("name", "").split())):
        raise UsageError(f"{file} has an object without a name.")
    left, top, right, bottom = corners = [_number(element, f"bndbox/{tag}") for tag in _CORNERS]
    if lacking := [tag for tag, x in zip(_CORNERS, corners, strict=True) if math.isnan(x)]:
        raise UsageError(f"{file}: the bndbox of a {name} has no number for {lacking[0]}.")
    difficult = element.findtext("difficult", "").strip().lower() in ("1", "true")
    return Instance((left, top, max(left, right), max(top, bottom)), Category(0, name), difficult)


def _number(element: Element, path: str) -> float:
    """Return the finite number at `path`, or else NaN."""
    try:
        number = float(element.findtext(path, ""))
    except ValueError:
        return math.nan
    return number if math.isfinite(number) else math.nan
