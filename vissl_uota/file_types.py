"""The file extensions of images, and of the files that list or hold them, and telling ONNX."""

import re
from contextlib import suppress
from pathlib import Path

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


def is_onnx(path: Path) -> bool:
    """Tell an ONNX file by its first bytes, or by its name if it is missing or damaged."""
    head = b""
    with suppress(OSError):
        if path.is_dir():
            return False
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(9)
    if head[8:] == b"{" or head.startswith(b"PK"):  # safetensors, or PyTorch's zip
        return False
    # The tags of protobuf's first two fields: the IR version, and the producer's name.
    return head[:3:2] == b"\x08\x12" or path.suffix.lower() == ".onnx"
