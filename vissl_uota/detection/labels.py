"""What a finetuned detector's outputs are called."""

import json
from typing import NamedTuple

from detectron2.data import DatasetCatalog, MetadataCatalog

from vissl_uota.data.boxes.boxed_images import BoxClass


class Labels(NamedTuple):
    """The classes in the order of the detector's outputs, and the names of its keypoints."""

    classes: list[BoxClass]
    keypoints: list[str]

    @classmethod
    def from_json(cls, text: str) -> "Labels":
        """Parse what `as_json` has written."""
        stored = json.loads(text)
        return cls([BoxClass(*each) for each in stored["classes"]], list(stored["keypoints"]))

    @classmethod
    def in_catalog(cls, dataset: str) -> "Labels | None":
        """Return those of a data set in detectron2's catalog, if it is there and has names."""
        if dataset not in DatasetCatalog:
            return None
        metadata = MetadataCatalog.get(dataset)
        if not metadata.get("thing_classes"):
            DatasetCatalog.get(dataset)  # which reads the names from a COCO file
        names = metadata.get("thing_classes", [])
        places = metadata.get("thing_dataset_id_to_contiguous_id", {})
        ids = sorted(places, key=places.get) or range(1, len(names) + 1)
        keypoints = list(metadata.get("keypoint_names", ()))
        return cls(list(map(BoxClass, ids, names)), keypoints) if names else None

    def as_json(self) -> str:
        """Serialise it on one line."""
        return json.dumps(self._asdict())
