"""Fits each detector to a handful of COCO images, and scores it on those same images.

    python dev/fit_detectors.py RESNET50_WEIGHTS COCO_FOLDER OUTPUT [faster mask keypoint]

It needs detectron2. A detector that cannot learn this much is wired wrongly.
"""

import json
import subprocess
import sys
from pathlib import Path

IMAGES = 4
OPTIONS = {
    "SOLVER.MAX_ITER": 150,
    "SOLVER.IMS_PER_BATCH": 2,
    "SOLVER.BASE_LR": 0.01,
    "SOLVER.CLIP_GRADIENTS.ENABLED": True,
    "INPUT.MIN_SIZE_TRAIN": (128,),
    "INPUT.MAX_SIZE_TRAIN": 192,
    "INPUT.MIN_SIZE_TEST": 128,
    "INPUT.MAX_SIZE_TEST": 192,
    "INPUT.RANDOM_FLIP": "none",
    "MODEL.ROI_HEADS.BATCH_SIZE_PER_IMAGE": 16,
    "MODEL.RPN.POST_NMS_TOPK_TRAIN": 100,
    "MODEL.RPN.POST_NMS_TOPK_TEST": 50,
    "TEST.PRECISE_BN.NUM_ITER": 10,
    "DATALOADER.NUM_WORKERS": 0,
    "SEED": 0,
}


def handful(coco: Path, kind: str, file: Path) -> None:
    """The first images with one to three objects, all large enough to see at 128 pixels."""
    content = json.loads((coco / f"annotations/{kind}_train2017.json").read_bytes())
    images, objects = [], []
    for image in content["images"]:
        own = [each for each in content["annotations"] if each["image_id"] == image["id"]]
        clear = all(each["area"] > 64**2 and each.get("num_keypoints", 5) >= 5 for each in own)
        if 1 <= len(own) <= 3 and clear and len(images) < IMAGES:
            images.append(image)
            objects += own
    file.write_text(json.dumps({**content, "images": images, "annotations": objects}))


if __name__ == "__main__":
    weights, coco, output = map(Path, sys.argv[1:4])
    output.mkdir(parents=True, exist_ok=True)
    for task in sys.argv[4:] or ["faster", "mask", "keypoint"]:
        file = output / f"{task}.json"
        handful(coco, "person_keypoints" if task == "keypoint" else "instances", file)
        arguments: list[object] = ["detect", "--config-file", f"{task}_rcnn_R_50_FPN_1x"]
        for split in ("train", "val"):
            arguments += [f"--{split}-images", coco / "train2017", f"--{split}-json", file]
        options = {"MODEL.WEIGHTS": weights, "OUTPUT_DIR": output / task, **OPTIONS}
        arguments += [text for pair in options.items() for text in pair]
        subprocess.run([sys.executable, "-m", "vissl_uota", *map(str, arguments)], check=True)
