"""A listed image as a picture that a browser can show."""

import io

from PIL import Image

from vissl_uota.data.decoding import REDUCTIONS, RawImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.raw import to_displayable_rgb

SIDES = {"small": 448, "large": 2048}  # the most pixels, in the grid and in the large view


def picture(images: ImageList, index: int, preprocessing: Preprocessing | None, side: int) -> bytes:
    """Return a whole image as a JPEG without metadata, or raise `BrokenImage`.

    Args:
        images: The list's images.
        index: Which of them to show.
        preprocessing: How the model decodes images. Without a model, a deep image is scaled by its
            own range, and may have any number of channels.
        side: A larger image is reduced to this longer side, and keeps its aspect.
    """
    images = images.read_as(preprocessing or Preprocessing())
    with images.open(index) as photo:
        if preprocessing is None and isinstance(photo, RawImage):
            pixels = photo.raw.levels(images.preprocessing)
        else:
            spare = max(photo.width, photo.height) // side
            pixels = photo.pixels(max((each for each in REDUCTIONS if each <= spare), default=1))
    image, buffer = Image.fromarray(to_displayable_rgb(pixels)), io.BytesIO()
    image.thumbnail((side, side))
    image.save(buffer, "JPEG", quality=95, subsampling=0)
    return buffer.getvalue()
