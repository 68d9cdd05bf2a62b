"""Choosing the reader for a file or a folder."""

from pathlib import Path

from vissl_uota.data.annotations import sidecars
from vissl_uota.data.annotations.box_table import read_box_table
from vissl_uota.data.annotations.coco_json import read_coco
from vissl_uota.data.annotations.records import Annotations
from vissl_uota.data.annotations.voc_xml import read_xml_files, xml_error
from vissl_uota.data.annotations.yolo_text import read_label_files, read_yolo
from vissl_uota.data.sources import folders
from vissl_uota.errors import UsageError
from vissl_uota.file_types import TABLE_SUFFIXES, YAML_SUFFIXES


def read_annotations(file: Path) -> Annotations:
    """Read COCO JSON, YOLO's data.yaml, a CSV with a row for each box, or a folder.

    A folder holds a data.yaml, or images with VOC's XML or YOLO's text files.
    """
    if file.is_dir():
        return _read_folder(file)
    if file.suffix.lower() in TABLE_SUFFIXES:
        return read_box_table(file)
    if file.suffix.lower() == ".xml":
        raise xml_error(file)
    return read_yolo(file) if file.suffix.lower() in YAML_SUFFIXES else read_coco(file)


def read_sidecars(folder: Path, names: list[str]) -> Annotations | None:
    """Read the XML files, or else the label files, of the images that are named from `folder`."""
    return read_xml_files(folder, names) or read_label_files(folder, names)


def _read_folder(folder: Path) -> Annotations:
    if (folder / "data.yaml").is_file():
        return read_yolo(folder / "data.yaml")
    top = folder.parent if folder.name in sidecars.FOLDERS else folder
    if found := read_sidecars(top, list(folders.walk(top))):
        return found
    raise UsageError(
        f"Cannot read the boxes in {folder}: it has no data.yaml, and no images with Pascal VOC's "
        "XML or YOLO's text files. For COCO JSON or a CSV, pass the file."
    )
