"""The one reader of object annotations: COCO JSON, YOLO's text files, VOC's XML and CSV."""

from vissl_uota.data.annotations.coco_json import read_coco
from vissl_uota.data.annotations.reading import read_annotations
from vissl_uota.data.annotations.records import (
    AnnotatedImage,
    Annotations,
    Category,
    Instance,
    path_parts,
)

__all__ = [
    "AnnotatedImage",
    "Annotations",
    "Category",
    "Instance",
    "path_parts",
    "read_annotations",
    "read_coco",
]
