"""JPEG 2000 files that hold more than Pillow keeps: other depths, or other bands."""

import struct
from typing import BinaryIO

import numpy as np

from vissl_uota.data.raw import RawPixels, is_mask, refuse_oversize, with_alpha
from vissl_uota.extras import import_extra

_CODESTREAM = b"\xff\x4f\xff\x51"
MAGIC = (b"\0\0\0\x0cjP  ", _CODESTREAM)
# The codestream's SIZ segment: the far and the near corner, the bands, and the first one's depth.
_SIZE = struct.Struct(">8x4I16xHB")
_EIGHT_BITS, _SIXTEEN_BITS = 7, 15  # without a sign
_OPACITY, _PREMULTIPLIED = 1, 2


def read_jpeg2000(file: BinaryIO, channels: int) -> RawPixels | None:
    """Read a JPEG 2000 file for a network with `channels`, or return None if Pillow can."""
    content = file.read()
    if (start := content.find(_CODESTREAM)) < 0:
        raise ValueError("its pixels are damaged or truncated")
    right, bottom, left, top, bands, depth = _SIZE.unpack_from(content, start)
    refuse_oversize((right - left) * (bottom - top), bands)
    kinds = _kinds_of_bands(content[:start])
    alpha = next((band for band in kinds if kinds[band] in (_OPACITY, _PREMULTIPLIED)), None)
    photo = depth <= _EIGHT_BITS and bands - (alpha is not None) in (1, 3)
    if photo or (bands, depth) == (1, _SIXTEEN_BITS):
        return None
    codecs = import_extra("imagecodecs", "tiff", "JPEG 2000 of this depth or with these bands")
    values = np.atleast_3d(codecs.jpeg2k_decode(content, planar=False))
    opaque = 2 ** ((depth & 0x7F) + 1) - 1
    if start == 0 and bands in (2, 4) and is_mask(values[..., -1], opaque):
        alpha = bands - 1  # a bare codestream has no place to say so
    if alpha is None or (bands in (2, 4) and bands == channels):
        return RawPixels(values)
    return with_alpha(RawPixels(values), alpha, opaque, kinds.get(alpha) == _PREMULTIPLIED)


def _kinds_of_bands(boxes: bytes) -> dict[int, int]:
    """Return each band's kind, from the channel definition box."""
    if (place := boxes.find(b"cdef")) < 0:
        return {}
    (count,) = struct.unpack_from(">H", boxes, place + 4)
    return dict(struct.iter_unpack(">HH2x", boxes[place + 6 :][: 6 * count]))
