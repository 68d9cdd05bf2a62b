"""The file extensions of images, and of the files that list or hold them."""

import re

IMAGE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".avif", ".tif", ".tiff"),
    *(".bmp", ".gif", ".ppm", ".pgm", ".pbm", ".pnm", ".dcm", ".dicom"),
    *(".heic", ".heif", ".hif", ".jp2", ".j2k", ".j2c", ".jpf", ".jpx"),
)
IMAGE_SUFFIX_PATTERN = f"(?:{'|'.join(map(re.escape, IMAGE_SUFFIXES))})"
LIST_SUFFIXES = (".npy", ".txt", ".csv", ".tsv", ".lst", ".jsonl")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".lst")  # the lists that labels can be written to
ARCHIVE_SUFFIXES = (".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar.zst", ".zip")
YAML_SUFFIXES = (".yaml", ".yml")


def is_image(name: str) -> bool:
    """Return whether a file name has the extension of an image format that is supported."""
    return name.lower().endswith(IMAGE_SUFFIXES)
