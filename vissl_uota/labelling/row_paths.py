"""The path under which a list names an image, so that the reader finds that image again."""

import hashlib
import io
import os
import re
from pathlib import Path
from urllib.parse import quote

import numpy as np
import tifffile

from vissl_uota.data.decoding import BrokenImage, RawImage
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.files import atomic_write

# What a cell would not keep: control codes, bytes that are not UTF-8, a space at its end, and a
# space after a quote.
_NOT_KEPT = r'[\0-\x1f\ud800-\udfff]|\s\Z|(?<=") '


def image_path(images: ImageList, index: int, list_file: Path) -> Path:
    """Return an image's absolute path. An item of a Dataset is first saved beside the list."""
    if images.datasets is None:
        return without_dots(images.path(index))
    content, suffix = _lossless_copy(images, index)
    folder = without_dots(list_file).with_name(f"{list_file.stem}_images")
    folder.mkdir(exist_ok=True)
    path = folder / f"{hashlib.sha256(content).hexdigest()[:16]}{suffix}"
    with atomic_write(path) as file:
        file.write(content)
    return path


def portable(path: Path, folder: Path) -> Path:
    """Return `path` from the list's `folder` if the two are likely to be moved together.

    They are if the image lies below the folder, or below its parent, as with project/labels/ and
    project/photos/. A home folder, or one at the top such as /mnt, is no project.
    """
    real, real_path = folder.resolve(), path.parent.resolve() / path.name
    for image, base in ((path, without_dots(folder)), (path, real), (real_path, real)):
        if image.is_relative_to(base):
            return image.relative_to(base)
    project = real.parent
    if len(project.parts) > 2 and project != Path.home().resolve():
        for image in (path, real_path):
            if image.is_relative_to(project):
                return ".." / image.relative_to(project)
    return path


def as_cell(path: Path) -> str:
    """Spell a path so that it is no formula or comment, and loses no character in a cell."""
    text = str(path)
    if re.search(_NOT_KEPT, text):
        text = re.sub(f"%|{_NOT_KEPT}", lambda found: quote(os.fsencode(found[0])), text)
    return text if re.match(r"[\w./]", text) else f"./{text}"


def without_dots(path: Path) -> Path:
    """Make a path absolute. Links are resolved only up to its last "..", which depends on them."""
    parts = path.absolute().parts
    end = max((number + 1 for number, part in enumerate(parts) if part == ".."), default=1)
    return Path(*parts[:end]).resolve().joinpath(*parts[end:])


def _lossless_copy(images: ImageList, index: int) -> tuple[bytes, str]:
    """Encode an image as PNG, or an array's own values as TIFF. Return the extension too."""
    content = io.BytesIO()
    try:
        with images.open_whole(index) as photo:
            if isinstance(photo, RawImage):
                values = np.asarray(photo.raw.values)
                layout = "contig" if photo.own_channels > 1 else None
                values = values if layout else values[..., 0]
                kind = "rgb" if photo.own_channels == 3 else "minisblack"
                tifffile.imwrite(content, values, photometric=kind, planarconfig=layout)
                return content.getvalue(), ".tif"
            photo.rgb().convert("L" if photo.own_channels == 1 else "RGB").save(content, "PNG")
            return content.getvalue(), ".png"
    except BrokenImage as problem:
        raise UsageError(f"Cannot copy {images.name(index)}: {problem.reason}.") from problem
