"""Pretrains on generated scenes, compares the result with the untrained network, and reports."""

import shutil
import sys
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import roc_auc_score

from vissl_uota import console
from vissl_uota.cli import main
from vissl_uota.data.finding import find_images
from vissl_uota.data.scenes import numbered_scene, write_scenes
from vissl_uota.evaluation.accuracy import accuracies
from vissl_uota.evaluation.scorer import ViewScorer
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.models.loading import open_model
from vissl_uota.models.timm_models import create_timm_model
from vissl_uota.report.sample import sample_views
from vissl_uota.vissl_ext.scoring import scorer_of

SPLITS = {"train": (3072, 0), "val": (900, 1)}  # scenes, seed
SETTINGS = [
    "config=pretrain/swav_uota_small",
    "epochs=24",
    "config.MODEL.AMP_PARAMS.USE_AMP=false",  # so that processors differ less
    "config.DISTRIBUTED.NUM_PROC_PER_NODE=1",
    "config.DATA.TRAIN.TRANSFORMS.0.crop_scales=[[0.4,1.0],[0.08,0.2]]",
    # While features are young, the unshrunk covariance hides the crops that missed the subject.
    "config.UOTA.SHRINKAGE=0.5",
    "config.UOTA.TAU=30",
    "config.UOTA.WARMUP_EPOCHS=4",
    "config.HOOKS.KNN.IMAGES=1000",
]


def demo(folder: Path) -> None:
    data, run = folder / "scenes", folder / "demo_run"
    console.say(f"Drawing scenes, each a patterned subject on clutter, into {data}")
    for split, (count, seed) in SPLITS.items():
        write_scenes(data / split, count, seed)
    shutil.rmtree(run, ignore_errors=True)
    main(["train", *SETTINGS, f"data={data}", f"output={run}"])

    model, scenes = open_model(run), LabelledData.find(data)
    torch.manual_seed(0)
    untrained = create_timm_model(str(model.architecture), model.arguments)
    rows = []
    for name, network in (("untrained", untrained), ("SwAV+UOTA", model.network)):
        scores = accuracies(network, scenes, model.image_size, model.normalization, linear=False)
        rows.append([name, f"{scores['knn_top1']:.1f}"])
    console.table([f"{len(scenes.classes)} classes", "kNN top-1 %"], rows)

    auroc = subject_auroc(scorer_of(model), data / "train")
    console.say(f"The weights tell local crops on the subject from those off it: AUROC {auroc:.2f}")
    main(["report", str(run)])


def subject_auroc(scorer: ViewScorer, folder: Path) -> float:
    """A crop holds the subject when that fills at least a tenth of it. Chance is 0.5."""
    sample = sample_views(scorer, find_images(folder).sample(1024))
    holds = []
    for row, views in zip(sample.rows, sample.views, strict=True):
        _, mask = numbered_scene(int(sample.images.path(row).stem), SPLITS["train"][1])
        holds.append([mask[y : y + h, x : x + w].mean() >= 0.1 for x, y, w, h, *_ in views.crops])
    local = sample.sizes < sample.sizes.max()
    return roc_auc_score(np.transpose(holds)[local].ravel(), sample.weights[local].ravel())


if __name__ == "__main__":
    demo(Path(sys.argv[1]))
