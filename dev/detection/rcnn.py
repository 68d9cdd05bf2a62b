"""A row of docs/results/detectron2.csv: a short Faster R-CNN schedule, scored on held-out images.

    python dev/detection/rcnn.py DATA MODEL OUTPUT --name NAME

DATA is in Pascal VOC's layout, with the lists train.txt and test.txt in ImageSets/Main. The MODEL
`random` is a ResNet-18 that has learnt nothing. It needs detectron2.
"""

import argparse
import csv
import json
import time
from pathlib import Path

import torch
from safetensors.torch import save_file

from vissl_uota.cli import main as command
from vissl_uota.data.annotations import read_annotations
from vissl_uota.models.architectures import create_model

RESULTS = Path(__file__).parents[2] / "docs/results/detectron2.csv"
OPTIONS = {
    "SOLVER.IMS_PER_BATCH": 2,
    "SOLVER.BASE_LR": 0.01,
    "SOLVER.CLIP_GRADIENTS.ENABLED": True,
    "INPUT.MIN_SIZE_TRAIN": (240,),
    "INPUT.MIN_SIZE_TEST": 240,
    "MODEL.FPN.OUT_CHANNELS": 64,
    "MODEL.ANCHOR_GENERATOR.SIZES": [[16], [32], [64], [128], [256]],
    "MODEL.RPN.PRE_NMS_TOPK_TRAIN": 500,
    "MODEL.RPN.POST_NMS_TOPK_TRAIN": 300,
    "MODEL.RPN.PRE_NMS_TOPK_TEST": 500,
    "MODEL.RPN.POST_NMS_TOPK_TEST": 300,
    "MODEL.ROI_HEADS.BATCH_SIZE_PER_IMAGE": 128,
    "MODEL.ROI_BOX_HEAD.NUM_CONV": 0,
    "MODEL.ROI_BOX_HEAD.NUM_FC": 2,
    "MODEL.ROI_BOX_HEAD.FC_DIM": 256,
    "TEST.PRECISE_BN.NUM_ITER": 50,
    "DATALOADER.NUM_WORKERS": 0,
}


def write_split(data: Path, split: str, file: Path) -> Path:
    """Write the images that ImageSets/Main/SPLIT.txt lists as COCO JSON."""
    listed = set((data / f"ImageSets/Main/{split}.txt").read_text().split())
    annotations, images, objects = read_annotations(data), [], []
    for image in (each for each in annotations.images if Path(each.file_name).stem in listed):
        size = dict(zip(("width", "height"), image.size, strict=True))
        images.append({"id": image.id, "file_name": image.file_name, **size})
        for each in (each for each in image.instances if min(each.bbox[2:]) > 0):
            objects += [{"image_id": image.id, "category_id": each.category.id, "bbox": each.bbox}]
    categories = [{"id": each.id, "name": each.name} for each in annotations.categories]
    file.write_text(
        json.dumps({"images": images, "annotations": objects, "categories": categories})
    )
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("model")
    parser.add_argument("output", type=Path)
    parser.add_argument("--name", required=True)
    parser.add_argument("--split", default="test")
    parser.add_argument("--iterations", type=int, default=800)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--csv", type=Path, default=RESULTS)
    given = parser.parse_args()
    given.output.mkdir(parents=True)
    if (model := given.model) == "random":
        torch.manual_seed(given.seed)
        model = given.output / "random.safetensors"
        save_file(create_model("resnet18", {}).state_dict(), model)

    arguments = ["detect", "--config-file", "faster_rcnn_R_50_FPN_1x"]
    for role, split in (("train", "train"), ("val", given.split)):
        file = write_split(given.data, split, given.output / f"{split}.json")
        arguments += [f"--{role}-images", given.data, f"--{role}-json", file]
    options = {"MODEL.WEIGHTS": model, "OUTPUT_DIR": given.output, "SEED": given.seed}
    options |= {"SOLVER.MAX_ITER": given.iterations, **OPTIONS}
    start = time.process_time()
    command([*map(str, arguments), *(str(text) for pair in options.items() for text in pair)])

    figures = json.loads((given.output / "metrics.json").read_text().splitlines()[-1])
    by_class = {k.removeprefix("bbox/AP-"): v for k, v in figures.items() if "/AP-" in k}
    row = {"data": given.data.name, "split": given.split, "model": given.name, "seed": given.seed}
    row |= {"iterations": given.iterations, "cpu_seconds": round(time.process_time() - start)}
    row |= {name.lower(): round(figures[f"bbox/{name}"], 2) for name in ("AP", "AP50", "AP75")}
    row["ap_by_class"] = " ".join(f"{name}={value:.2f}" for name, value in by_class.items())
    with given.csv.open("a", newline="") as file:
        table = csv.DictWriter(file, row, lineterminator="\n")
        if not file.tell():
            table.writeheader()
        table.writerow(row)


if __name__ == "__main__":
    main()
