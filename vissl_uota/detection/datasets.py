"""COCO where detectron2 expects it, or a COCO-format data set of the user's own."""

import json
import re
from collections.abc import Collection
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
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import UNREADABLE, pixel_digests

# As in left_arrow, turnRight or "Keep Left", but not in bright or cleft.
_SIDE = re.compile(r"(?:(?<![A-Za-z])(?i:left|right)|Left|Right)(?![a-z])")


@dataclass
class OwnDataset:
    """
    Attributes:
        digests: Of each image's pixels.
    """

    name: str
    images: Path
    annotations: dict[str, Any]
    digests: np.ndarray

    @classmethod
    def read(cls, split: str, images: Path, file: Path) -> "OwnDataset":
        try:
            content = json.loads(file.read_bytes())
            _complete(content)
            missing = [i for i in content["images"] if not (images / i["file_name"]).is_file()]
        except OSError as problem:
            raise UsageError(f"Cannot read {file}: {problem.strerror}.") from problem
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as problem:
            raise UsageError(f"{file} is not COCO-format JSON: {problem!r}") from problem
        if missing:
            raise UsageError(
                f"{len(missing)} images of {file} are not in {images}, "
                f"such as {missing[0]['file_name']}."
            )
        if not content["annotations"]:
            raise UsageError(f"{file} has no annotations.")
        listed = cls(f"own_{split}", images.absolute(), content, np.empty(0))
        digests = pixel_digests(listed.files)
        whole = replace(listed, digests=digests).only(digests != UNREADABLE)
        if not whole.annotations["annotations"]:
            raise UsageError(f"{file} has annotations only for images that cannot be read.")
        _refuse_other_sizes(whole.annotations, whole.files)
        return whole

    def only(self, kept: np.ndarray) -> "OwnDataset":
        """`kept` has a truth value for each image."""
        images = list(compress(self.annotations["images"], kept))
        ids = {each["id"] for each in images}
        objects = [each for each in self.annotations["annotations"] if each["image_id"] in ids]
        content = self.annotations | {"images": images, "annotations": objects}
        return replace(self, annotations=content, digests=self.digests[kept])

    def unseen_in(self, train: "OwnDataset") -> "OwnDataset | None":
        """Without the images that are identical to a training image, if any objects are left."""
        if (seen := np.isin(self.digests, train.digests)).any():
            console.note(
                f"Leaving out {seen.sum():,} of {len(seen):,} validation images, each identical to "
                f"a training image, such as {self.files.name(int(seen.argmax()))}."
            )
        unseen = self.only(~seen)
        return unseen if unseen.annotations["annotations"] else None

    def refuse_other_run(self, folder: Path) -> None:
        """A run that resumes has little or nothing of its schedule left for new objects."""
        if (stored := folder / self.file_name).is_file() and (
            new := _objects(self.annotations) - _objects(json.loads(stored.read_bytes()))
        ):
            raise UsageError(
                f"The run in {folder} began without {len(new):,} of these training objects, such "
                f"as one in {min(new)[0]}. To go on from its weights, give MODEL.WEIGHTS {folder} "
                "and another OUTPUT_DIR."
            )

    @property
    def file_name(self) -> str:
        """Of the completed copy that detectron2 and pycocotools read."""
        return f"{self.name}.json"

    @property
    def files(self) -> ImageList:
        return ImageList.of(self.images, (each["file_name"] for each in self.annotations["images"]))

    @property
    def classes(self) -> list[tuple[int, str]]:
        return sorted((each["id"], each["name"]) for each in self.annotations["categories"])

    @property
    def keypoint_names(self) -> list[str]:
        for category in self.annotations["categories"]:
            if category.get("keypoints"):
                return category["keypoints"]
        count = max(len(each.get("keypoints", ())) for each in self.annotations["annotations"]) // 3
        return [str(number) for number in range(count)]

    def register(self, folder: Path) -> None:
        names = self.keypoint_names
        metadata = {"keypoint_names": names, "keypoint_flip_map": _mirrored(names)} if names else {}
        register_coco_instances(self.name, metadata, str(folder / self.file_name), str(self.images))


def use_own_data(
    cfg: CfgNode, train: OwnDataset | None, val: OwnDataset | None, options: Collection[str] = ()
) -> None:
    """Point the config at the data sets, and take the class and keypoint counts from them.

    Args:
        options: The keys that the user has given.
    """
    given = [each for each in (train, val) if each]
    if given[0].classes != given[-1].classes:
        odd = sorted(set(given[0].classes) ^ set(given[-1].classes))
        raise UsageError(f"The training and validation JSON differ in their categories: {odd[:5]}")
    cfg.DATASETS.TRAIN, cfg.DATASETS.TEST = ((each.name,) if each else () for each in (train, val))
    cfg.MODEL.ROI_HEADS.NUM_CLASSES = len(given[0].classes)
    for dataset in given:
        _check_task(cfg, dataset)
    if cfg.MODEL.MASK_ON and train:
        objects = (each for each in train.annotations["annotations"] if not each["iscrowd"])
        if any(isinstance(each["segmentation"], dict) for each in objects):
            cfg.INPUT.MASK_FORMAT = "bitmask"
    sided = [name for _, name in given[0].classes if _SIDE.search(str(name))]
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


def _complete(content: dict[str, Any]) -> None:
    """Fill in what labelling tools often leave out and the COCO tools cannot do without."""
    content.setdefault("info", {})
    for each in content["categories"]:  # detectron2 prints these itself
        each["name"] = console.printable(str(each["name"]))
    known = {key: {each["id"] for each in content[key]} for key in ("images", "categories")}
    if not all("width" in image and "height" in image for image in content["images"]):
        raise ValueError("an image has no width or height")
    # pycocotools never counts a match with the annotation whose id is 0.
    for number, each in enumerate(content["annotations"], start=1):
        if (
            each["image_id"] not in known["images"]
            or each["category_id"] not in known["categories"]
        ):
            raise ValueError(f"annotation {each.get('id')} names an unknown image or category")
        each["id"] = number
        each.setdefault("iscrowd", 0)
        each.setdefault("area", each["bbox"][2] * each["bbox"][3])
        if "keypoints" in each:
            each.setdefault("num_keypoints", sum(flag > 0 for flag in each["keypoints"][2::3]))


def _check_task(cfg: CfgNode, dataset: OwnDataset) -> None:
    objects = dataset.annotations["annotations"]
    split = dataset.name.removeprefix("own_")
    if cfg.MODEL.MASK_ON and not all(each.get("segmentation") for each in objects):
        raise UsageError(
            f"Mask R-CNN needs a segmentation for every object, and --{split}-json lacks some. "
            "For boxes alone, use faster_rcnn_R_50_FPN_1x."
        )
    if cfg.MODEL.KEYPOINT_ON:
        if not any(each.get("num_keypoints") for each in objects):
            raise UsageError(f"Keypoint R-CNN needs keypoints, and --{split}-json has none.")
        values = 3 * len(dataset.keypoint_names)
        for each in objects:
            each["keypoints"] = each.get("keypoints") or [0] * values
            each.setdefault("num_keypoints", 0)
            if len(each["keypoints"]) != values:
                raise UsageError(f"The objects of --{split}-json differ in their keypoint counts.")


def _mirrored(names: list[str]) -> list[tuple[str, str]]:
    """The pairs that a horizontal flip swaps, such as left_eye and right_eye, or LHip and RHip."""

    def right_of(name: str) -> str:
        return (
            re.sub("^l|(?<=[ _.-])l$", "r", name)
            if "left" not in name
            else name.replace("left", "right")
        )

    spelt = {name.lower(): name for name in names}
    pairs = ((name, spelt.get(right_of(name.lower()), name)) for name in names)
    return [(left, right) for left, right in pairs if left != right]


def _refuse_other_sizes(content: dict[str, Any], files: ImageList) -> None:
    for row, image in enumerate(content["images"]):
        with files.open(row) as photo:
            if (photo.width, photo.height) != (image["width"], image["height"]):
                raise UsageError(
                    f"{image['file_name']} is {photo.width}x{photo.height} when turned upright, "
                    f"but its annotations are for {image['width']}x{image['height']}."
                )


def _objects(content: dict[str, Any]) -> set[tuple[Any, ...]]:
    """Each object's image, class and box, whatever their ids."""
    files = {each["id"]: each["file_name"] for each in content["images"]}
    names = {each["id"]: each["name"] for each in content["categories"]}
    return {
        (files[each["image_id"]], names[each["category_id"]], *each["bbox"])
        for each in content["annotations"]
    }
