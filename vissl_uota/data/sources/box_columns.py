"""Recognising the columns of a table with a row for each box."""

from collections.abc import Sequence
from typing import NamedTuple

from vissl_uota.data.sources.conventions import column_for, normalize_title

_PREFIXES = ("", "bbox", "box", "bndbox", "bb")
_CORNERS = (
    ("xmin", "ymin", "xmax", "ymax"),
    ("minx", "miny", "maxx", "maxy"),
    ("x1", "y1", "x2", "y2"),
    ("x0", "y0", "x1", "y1"),
    ("left", "top", "right", "bottom"),
)
_ORIGINS = (("x", "y"), ("xmin", "ymin"), ("x1", "y1"), ("left", "top"))
_CENTRES = (("cx", "cy"), ("xc", "yc"), ("xcenter", "ycenter"), ("centerx", "centery"))
_CENTRES_TOO = (("xcentre", "ycentre"), ("centrex", "centrey"))
_SIZES = (("w", "h"), ("width", "height"))
_IMAGE_SIZES = (("imagewidth", "imageheight"), ("imgwidth", "imgheight"), ("width", "height"))


class BoxColumns(NamedTuple):
    """The titles of a table's columns.

    Attributes:
        box: Those of a box's four numbers.
        form: What the numbers are, in torchvision's words: "xyxy", "xywh" or "cxcywh".
        image_size: Those of the image's width and height, or none.
    """

    box: tuple[str, ...]
    form: str
    image_size: tuple[str, ...]


def box_columns(titles: Sequence[str]) -> BoxColumns | None:
    """Return the columns of the boxes, if there are any. Beside corners, width is the image's."""
    known = {normalize_title(title): title for title in titles}
    forms = [("xyxy", names) for names in _CORNERS]
    for form, starts in (("xywh", _ORIGINS), ("cxcywh", _CENTRES + _CENTRES_TOO)):
        forms += [(form, (*start, *size)) for size in _SIZES for start in starts]
    for form, names in forms:
        for spelt in ([prefix + name for name in names] for prefix in _PREFIXES):
            if set(spelt) <= known.keys():
                free = known.keys() - set(spelt)
                size = next((each for each in _IMAGE_SIZES if set(each) <= free), ())
                box = tuple(known[name] for name in spelt)
                return BoxColumns(box, form, tuple(known[name] for name in size))
    return None


def class_column(titles: Sequence[str]) -> str | None:
    """Return the title of the boxes' classes. A table made from VOC's XML calls it name."""
    if (number := column_for("label", titles)) is not None:
        return titles[number]
    named = (each for each in titles if normalize_title(each) in ("name", "object", "objectname"))
    return next(named, None) if column_for("path", titles) is not None else None
