"""Giving detectron2 its data: the built-in COCO, or the user's own in any format."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from detectron2.config import CfgNode
from detectron2.data import DatasetCatalog, MetadataCatalog
from detectron2.data.datasets import register_coco_instances
from pycocotools.cocoeval import Params

from vissl_uota import console
from vissl_uota.data.annotations import Annotations, Category, Instance, read_annotations, read_coco
from vissl_uota.data.boxes.boxed_images import BoxClass
from vissl_uota.data.image_stats import ImageStats
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.detection.labels import Labels
from vissl_uota.detection.other_formats import as_coco
from vissl_uota.errors import UsageError, first_few
from vissl_uota.evaluation.duplicates import UNREADABLE, pixel_digests

# As in left_arrow, turnRight or "Keep Left", but not in bright or cleft.
_SIDE = re.compile(r"(?:(?<![A-Za-z])(?i:left|right)|Left|Right)(?![a-z])")


@dataclass
class CustomDataset:
    """The user's own training or validation set.

    Attributes:
        split: "train" or "val".
        root: The folder of the images.
        annotations: The images that can be read, with their objects.
        digests: `[images]`, a hash of each image's pixels.
    """

    split: str
    root: Path
    annotations: Annotations
    digests: np.ndarray

    @classmethod
    def read(cls, split: str, root: Path, file: Path) -> "CustomDataset":
        """Read the annotations in `file`, and check them against the images in `root`."""
        annotations = read_annotations(file)
        if annotations.folder is not None:
            annotations = as_coco(annotations, file, split, root)
        if orphans := annotations.orphans:
            console.warn(f"Leaving out {orphans} object(s) of images that {file} lacks.")
        if not annotations.instances:
            raise UsageError(f"{file} has no annotations.")
        for image in annotations.images:
            if not image.size or not all(each.box and each.category for each in image.instances):
                raise UsageError(
                    f"In {file}, {image.file_name} lacks its width or height, or has an object "
                    "without a bbox or a listed category."
                )
        names = [image.file_name for image in annotations.images]
        if missing := [name for name in names if not (root / name).is_file()]:
            example = f"such as {missing[0]}"
            raise UsageError(f"{len(missing)} images of {file} are not in {root}, {example}.")
        files = ImageList.of(root, names)
        channels = ImageStats.collect(files, Preprocessing(), large_sample=False).network_channels()
        digests = pixel_digests(files.read_as(Preprocessing(channels)))
        dataset = cls(split, root.absolute(), annotations, digests).only(digests != UNREADABLE)
        if not dataset.annotations.instances:
            raise UsageError(f"{file} has annotations only for images that cannot be read.")
        dataset._check_sizes()
        return dataset

    def _check_sizes(self) -> None:
        files = self.files
        for index, image in enumerate(self.annotations.images):
            with files.open(index) as photo:
                size = photo.width, photo.height
            if image.size and image.size != size:
                raise UsageError(
                    f"{image.file_name} is {size[0]}x{size[1]} when turned upright, but its "
                    f"annotations are for {image.size[0]:g}x{image.size[1]:g}."
                )

    def only(self, kept: np.ndarray) -> "CustomDataset":
        """Keep the images for which `kept`, a bool `[images]`, is true."""
        images = list(compress(self.annotations.images, kept))
        annotations = replace(self.annotations, images=images)
        return replace(self, annotations=annotations, digests=self.digests[kept])

    def unseen_in(self, train: "CustomDataset") -> "CustomDataset | None":
        """Leave out images that equal one of `train`'s. Return None if no objects remain."""
        if (seen := np.isin(self.digests, train.digests)).any():
            console.note(
                f"Leaving out {seen.sum():,} of {len(seen):,} validation images, each identical to "
                f"a training image, such as {self.files.name(int(seen.argmax()))}."
            )
        unseen = self.only(~seen)
        return unseen if unseen.annotations.instances else None

    def numbered_as(self, classes: list[BoxClass]) -> "CustomDataset":
        """Return it with these `classes`, if its own are among them by name, and else unchanged.

        A format that only names its classes numbers those that occur, which may be fewer.
        """
        own = {console.printable(each.name): each for each in self.annotations.categories}
        ids = {each.name: each.id for each in classes}
        if len(ids) < len(classes) or own.keys() - ids.keys():
            return self
        new = {n: own.get(n, Category(id, n))._replace(id=id) for n, id in ids.items()}

        def renumbered(instance: Instance) -> Instance:
            assert instance.category is not None
            return instance._replace(category=new[console.printable(instance.category.name)])

        images = self.annotations.images
        images = [each._replace(instances=list(map(renumbered, each.instances))) for each in images]
        annotations = replace(self.annotations, images=images, categories=[*new.values()])
        return replace(self, annotations=annotations)

    def refuse_other_run(self, folder: Path) -> None:
        """Refuse to resume the run in `folder` if it began without some of these objects.

        Little or nothing of its schedule would be left to learn them.
        """
        stored = folder / self.file_name
        if stored.is_file() and (new := _objects(self.annotations) - _objects(read_coco(stored))):
            raise UsageError(
                f"The run in {folder} began without {len(new):,} of these training objects, such "
                f"as one in {min(new)[0]}. To go on from its weights, give MODEL.WEIGHTS {folder} "
                "and another OUTPUT_DIR."
            )

    @property
    def name(self) -> str:
        """Its name in detectron2's catalog."""
        return f"own_{self.split}"

    @property
    def file_name(self) -> str:
        """The name of the copy in OUTPUT_DIR, which detectron2 and pycocotools read."""
        return f"{self.name}.json"

    @property
    def files(self) -> ImageList:
        """The images, in the order of the annotations."""
        return ImageList.of(self.root, (each.file_name for each in self.annotations.images))

    @property
    def classes(self) -> list[BoxClass]:
        """Each class's id and name, sorted by id. detectron2 prints the names as they are."""
        categories = self.annotations.categories
        return sorted(BoxClass(each.id, console.printable(each.name)) for each in categories)

    @property
    def labels(self) -> Labels:
        """What a detector that is trained on it calls its outputs."""
        return Labels(self.classes, self.keypoint_names)

    @property
    def keypoint_names(self) -> list[str]:
        """The names that a category gives its keypoints, or else their numbers."""
        named = (each.keypoints for each in self.annotations.categories if each.keypoints)
        count = max(len(each.keypoints) for each in self.annotations.instances) // 3
        return list(next(named, map(str, range(count))))

    def as_json(self) -> str:
        """Write COCO JSON with every field that detectron2 and pycocotools require."""
        images, objects, keypoints = [], list[dict[str, Any]](), len(self.keypoint_names)
        for image in self.annotations.images:
            size = dict(zip(("width", "height"), map(int, image.size or ()), strict=True))
            images.append({"id": image.id, "file_name": image.file_name, **size})
            for each in image.instances:
                # pycocotools never counts a match with an annotation whose id is 0.
                ids = {"id": len(objects) + 1, "image_id": image.id}
                objects.append(ids | _coco_fields(each, keypoints))
        classes = [{"id": number, "name": name} for number, name in self.classes]
        content = {"info": {}, "images": images, "annotations": objects, "categories": classes}
        return json.dumps(content)

    @contextmanager
    def registered(self, folder: Path) -> Iterator[None]:
        """Inside, it is in detectron2's catalog. `folder` holds the copy that `as_json` gave."""
        names = self.keypoint_names
        metadata = {"keypoint_names": names, "keypoint_flip_map": _mirrored(names)} if names else {}
        register_coco_instances(self.name, metadata, str(folder / self.file_name), str(self.root))
        try:
            yield
        finally:
            DatasetCatalog.remove(self.name)
            MetadataCatalog.remove(self.name)


def use_custom_data(
    cfg: CfgNode, train: CustomDataset | None, val: CustomDataset | None, options: Collection[str]
) -> None:
    """Point `cfg` at the data sets, and set its classes, keypoints and flips from them.

    Args:
        cfg: detectron2's config, which is changed in place.
        train: The training set, if any.
        val: The validation set, if any.
        options: The config keys that the user has given, which are kept.
    """
    given = [each for each in (train, val) if each]
    if given[0].classes != given[-1].classes:
        names = [{each.name for each in dataset.classes} for dataset in given]
        odd = first_few(sorted(names[0] ^ names[-1])) or "their ids"
        raise UsageError(f"--train-json and --val-json differ in their categories: {odd}.")
    cfg.DATASETS.TRAIN, cfg.DATASETS.TEST = ((each.name,) if each else () for each in (train, val))
    cfg.MODEL.ROI_HEADS.NUM_CLASSES = len(given[0].classes)
    for dataset in given:
        _check_task(cfg, dataset)
    if cfg.MODEL.MASK_ON and train:
        objects = (each for each in train.annotations.instances if not each.crowd)
        if any(isinstance(each.segmentation, dict) for each in objects):
            cfg.INPUT.MASK_FORMAT = "bitmask"
    sided = [name for _, name in given[0].classes if _SIDE.search(name)]
    if sided and cfg.INPUT.RANDOM_FLIP == "horizontal" and "INPUT.RANDOM_FLIP" not in options:
        cfg.INPUT.RANDOM_FLIP = "none"
        console.say(f"A mirror would change the class {sided[0]}, so images are not flipped.")
    if cfg.MODEL.KEYPOINT_ON:
        count = cfg.MODEL.ROI_KEYPOINT_HEAD.NUM_KEYPOINTS = len(given[0].keypoint_names)
        if not _mirrored(given[0].keypoint_names) and cfg.INPUT.RANDOM_FLIP != "none":
            cfg.INPUT.RANDOM_FLIP = "none"
            console.say("No keypoints are named as left and right, so images are not flipped.")
        sigmas = Params("keypoints").kpt_oks_sigmas
        if count != len(sigmas) and not cfg.TEST.KEYPOINT_OKS_SIGMAS:
            cfg.TEST.KEYPOINT_OKS_SIGMAS = [round(float(np.mean(sigmas)), 3)] * count
            console.say("Each keypoint gets COCO's mean tolerance; see TEST.KEYPOINT_OKS_SIGMAS.")


def check_builtin_data(names: list[str]) -> None:
    """Refuse names that detectron2's catalog lacks, or whose files are missing."""
    for name in names:
        if name not in DatasetCatalog:
            raise UsageError(f"detectron2 knows no data set {name}.")
        metadata = MetadataCatalog.get(name)
        paths = [Path(metadata.get(key, ".")).absolute() for key in ("json_file", "image_root")]
        if not all(path.exists() for path in paths):
            raise UsageError(
                f"{name} was not found. It expects {paths[0]} and the images in {paths[1]}.\n"
                "Set DETECTRON2_DATASETS to the folder that holds coco/, or pass your own data "
                "with --train-images, --train-json, --val-images and --val-json."
            )


def _coco_fields(instance: Instance, keypoints: int) -> dict[str, Any]:
    assert instance.category is not None
    *_, width, height = instance.bbox
    area = width * height if instance.area is None else instance.area
    fields: dict[str, Any] = {"category_id": instance.category.id, "bbox": instance.bbox}
    fields |= {"iscrowd": int(instance.crowd), "area": area}
    if instance.segmentation:
        fields["segmentation"] = instance.segmentation
    if keypoints:
        fields["keypoints"] = instance.keypoints or [0] * 3 * keypoints
        fields["num_keypoints"] = sum(flag > 0 for flag in instance.keypoints[2::3])
    return fields


def _check_task(cfg: CfgNode, dataset: CustomDataset) -> None:
    objects, flag = dataset.annotations.instances, f"--{dataset.split}-json"
    if cfg.MODEL.MASK_ON and not all(each.segmentation for each in objects):
        lack = f"Mask R-CNN needs a segmentation for every object, and {flag} lacks some."
        raise UsageError(f"{lack} For boxes alone, use faster_rcnn_R_50_FPN_1x.")
    if cfg.MODEL.KEYPOINT_ON:
        if not any(any(each.keypoints[2::3]) for each in objects):
            raise UsageError(f"Keypoint R-CNN needs keypoints, and {flag} has none.")
        if {len(each.keypoints) for each in objects} - {0, 3 * len(dataset.keypoint_names)}:
            raise UsageError(f"The objects of {flag} differ in their keypoint counts.")


def _mirrored(names: list[str]) -> list[tuple[str, str]]:
    """Return the pairs that a horizontal flip swaps, such as left_eye and right_eye."""

    def right_of(name: str) -> str:
        if "left" in name:
            return name.replace("left", "right")
        return re.sub("^l|(?<=[ _.-])l$", "r", name)

    spelt = {name.lower(): name for name in names}
    pairs = ((name, spelt.get(right_of(name.lower()), name)) for name in names)
    return [(left, right) for left, right in pairs if left != right]


def _objects(annotations: Annotations) -> set[tuple[Any, ...]]:
    """Return each object's image, class and box, which identify it whatever its id."""
    return {
        (image.file_name, each.category and console.printable(each.category.name), *each.bbox)
        for image in annotations.images
        for each in image.instances
    }
