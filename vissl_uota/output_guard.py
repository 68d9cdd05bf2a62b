"""Which existing files a command must not replace with its result."""

import mimetypes
import os
import re
from collections.abc import Sequence
from pathlib import Path

from vissl_uota import file_types

RUN_FILES = re.compile(
    r"epochs\.jsonl|train_config\.yaml|(manifest|comparison|metrics|classes)\.json"
    r"|teacher_(features\.npy|patches\.bin)|subject_maps\.npy"
    r"|(train|test|knn)_(images\.bin|labels\.npy)"
    r"|mask_sample\.npz|mask_comparison\.json"
)
TASK_MODEL_SIGNATURE = b'{"__metadata__":'  # as in any safetensors file of ours
_TASK_MODEL_START = re.compile(rb'.{8}\{"__metadata__":.*"(classes|task_settings)":', re.DOTALL)
_MODEL_FILES = ("*config.json", "model*.safetensors*", "pytorch_model*")
_DATA_SUFFIXES = {*file_types.IMAGE_SUFFIXES, ".tar", ".tgz", ".gz", ".zip", ".parquet"}
# JPEG, PNG, TIFF, DICOM, tar, Parquet and VISSL's array of paths, whose files may have any name.
_DATA_START = re.compile(
    rb"\xff\xd8\xff\S.{2}(JFIF|Exif)|\x89PNG|II\*\0\x08|MM\0\*|.{128}DICM|.{257}ustar|PAR1"
    rb"|\x93NUMPY.{4}\{'descr': '.[US]",
    re.DOTALL,
)
_ANNOTATION_SUFFIXES = {*file_types.LIST_SUFFIXES, *file_types.YAML_SUFFIXES, ".json", ".xml"}
# A header such as id,label, for a list that names its images without their extension.
_LABEL_COLUMN = re.compile(rb'(.*[,;\t])?[ "]*(label|class|category|target)"?[,;\t\r\n]', re.I)
_IMAGE_NAME = re.compile(rf"\w{file_types.IMAGE_SUFFIX_PATTERN}\b".encode(), re.IGNORECASE)
_BYTES_READ, _SIGNATURE_WITHIN = 1 << 16, 256


def reason_to_keep(
    path: Path, model: Path | None, inputs: Sequence[Path], signature: bytes | None
) -> str | None:
    """Return why the existing file `path` must not be replaced, as in "is data", or None.

    Args:
        path: The regular file that a command is about to write.
        model: The file or folder of the model that the result is made from.
        inputs: The other files and folders that the command reads.
        signature: What an earlier result of this kind has near its start. Pass `b""` for a file
            that has been read, and found to be ours.
    """
    suffix = path.suffix.lower()
    of_model = [model, *(f for name in _MODEL_FILES for f in model.glob(name))] if model else []
    if suffix == ".torch" or _is_among(path, of_model):
        return "is a checkpoint"
    if _is_among(path, inputs):
        return "is data"
    named_as_in_a_run = RUN_FILES.fullmatch(path.name) or path.name == "log.txt"
    if named_as_in_a_run and any(any(path.parent.glob(x)) for x in ("*.torch", "*_images.bin")):
        return "belongs to a run"
    if not os.access(path, os.W_OK):
        return "is write-protected"
    with path.open("rb") as file:
        start = file.read(_BYTES_READ)
    if not start or (signature is not None and signature in start[:_SIGNATURE_WITHIN]):
        return None
    if _TASK_MODEL_START.match(start):
        return "is a task model"
    is_image = (mimetypes.guess_type(path)[0] or "").startswith("image/")
    if is_image or suffix in _DATA_SUFFIXES or _DATA_START.match(start):
        return "is data"
    among_the_data = any(path.is_relative_to(each.resolve()) for each in inputs)
    is_list = among_the_data or _IMAGE_NAME.search(start) or _LABEL_COLUMN.match(start)
    if suffix in _ANNOTATION_SUFFIXES and is_list:
        return "is data, such as a list of images or their labels"
    return None


def _is_among(path: Path, others: Sequence[Path]) -> bool:
    return any(each.exists() and path.samefile(each) for each in others)
