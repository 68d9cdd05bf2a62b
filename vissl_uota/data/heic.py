"""HEIC, the format of phones' cameras, through pi-heif."""

from typing import BinaryIO

from PIL import Image

from vissl_uota.extras import import_extra

LIBRARY, EXTRA, SUFFIXES = "pi_heif", "heic", (".heic", ".heif", ".hif")
_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")


def is_heic(head: bytes) -> bool:
    """AVIF has the same container, and may begin with one of its brands."""
    brands = head[8 : int.from_bytes(head[:4], "big")]
    return head[4:8] == b"ftyp" and brands.startswith(_BRANDS) and b"avi" not in brands


def open_heic(file: BinaryIO) -> Image.Image:
    """The primary image, which the library turns upright. Pillow's registry stays as it is."""
    return import_extra(LIBRARY, EXTRA, "HEIC").HeifImageFile(file)
