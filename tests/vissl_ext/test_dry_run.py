"""Recipes as shipped, on two pretended GPUs, with mixed precision and SyncBN, across the switch."""

import pytest
import torch

from tests.support import planned
from tests.tasks.segmentation.patches import new_segmenter
from tests.vissl_ext.dry_run import dry_run, pretended_gpu
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.classification import Classifier
from vissl_uota.tasks.detection.task import Detector
from vissl_uota.tasks.segmentation.losses import mask_loss, pseudo_label_loss
from vissl_uota.tasks.task_model import TaskModel

pytestmark = pytest.mark.skipif(not torch.backends.cuda.is_built(), reason="needs a CUDA build")
AMPERE, VOLTA = (8, 0), (7, 0)
ROBUST = "config.UOTA.ESTIMATOR=robust config.UOTA.BY_SIZE=true config.DATA.FOREIGN_RATE=0.3"
CROPS = "config.DATA.TRAIN.TRANSFORMS.0"
LOCAL_CROPS = (
    f"{CROPS}.num_crops=[1,2] {CROPS}.size_crops=[96,64] {CROPS}.crop_scales=[[0.4,1],[0.1,0.4]] "
    "config.DATA.FOREIGN_RATE=0.3 config.DATA.VIEW_PIPELINE=device"
)
QUEUE = "config.LOSS.swav_uota_loss.queue.queue_length=16 config.DATA.TRAIN.GLOBAL_BATCH=16"


@pytest.mark.parametrize(
    ("recipe", "capability", "settings"),
    [
        ("swav_uota_8crop", AMPERE, ""),
        ("byol_uota_in100", AMPERE, ""),
        ("moco_uota_in100", VOLTA, ""),
        ("moco_multicrop_uota_in100", AMPERE, "config.DATA.VIEW_PIPELINE=device"),
        pytest.param("dino_uota_in100", AMPERE, "", marks=pytest.mark.slow),
        pytest.param("simclr_uota_in100", AMPERE, "", marks=pytest.mark.slow),
        ("swav_uota_small", VOLTA, f"{QUEUE} config.UOTA.CENTER=clean"),
        ("moco_multicrop_uota_small", AMPERE, ROBUST),
        ("distil_uota", AMPERE, "teacher={teacher} config.MODEL.TRUNK.TIMM.NAME=resnet18"),
        ("distil_dense_uota", AMPERE, "teacher={teacher} model=resnet18"),
        ("distil_dense_uota", VOLTA, f"teacher={{teacher}} model=resnet18 {LOCAL_CROPS}"),
    ],
)
@pytest.mark.slow
def test_steps(scenes, tmp_path, gpus, teacher, recipe, capability, settings):
    gpus(2, capability)
    arguments = [f"config=pretrain/{recipe}", f"data={scenes}", f"output={tmp_path}"]
    arguments += ["config.OPTIMIZER.num_epochs=2", "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=4"]
    arguments += ["config.DATA.NUM_DATALOADER_WORKERS=0", "config.DATA.CACHE_GB=0"]
    plan = planned(*arguments, *settings.format(teacher=teacher).split())
    plan.listings["TRAIN"].keep_with_run()
    (before, after), kernels = dry_run(plan.recipe)
    assert before is None and after.is_cuda and after.dtype == torch.float32
    assert after.shape[1] == 4
    half = torch.bfloat16 if capability == AMPERE else torch.float16
    assert ("convolution", half) in kernels
    # MoCo-v2 keeps its batch norm to each GPU, and a ViT has none.
    synchronised = recipe not in ("moco_uota_in100", "dino_uota_in100")
    assert (("batch_norm_gather_stats_with_counts", half) in kernels) == synchronised


def test_a_classifier_gives_classes_and_novelty(trained, gpus):
    pretrained, settings = open_model(trained("swav")), {"tile_pooling": "mean", "classes": [*"ab"]}
    model = TaskModel(pretrained, Classifier, settings, torch.empty(0, dtype=torch.int64))
    gpus(1, AMPERE)
    with pretended_gpu():
        features = model.to("cuda").features(torch.zeros(3, 3, 32, 32, device="cuda"))
        logits, novelty = model.head(features), model.head.novelty(features)
    assert (logits.shape, novelty.shape) == ((3, 2), (3,)) and novelty.is_cuda


def test_a_segmenter_gives_logits(trained, gpus):
    model = new_segmenter(trained("swav"))
    gpus(1, AMPERE)
    with pretended_gpu():
        logits = model.to("cuda")(torch.zeros(2, 3, 32, 48, device="cuda"))
    assert logits.shape == (2, 3, 16, 24) and logits.is_cuda


def test_a_detector_gives_boxes_and_scores(trained, gpus):
    settings = {"classes": [[1, "car"]], "shape": [32, 48], "strides": [4, 8, 16]}
    model = TaskModel(open_model(trained("swav")), Detector, settings, torch.zeros(0).long())
    gpus(1, AMPERE)
    with pretended_gpu():
        outputs = model.to("cuda")(torch.zeros(2, 3, 32, 48, device="cuda"))
    assert outputs.shape == (2, 96 + 24 + 6, 5) and outputs.is_cuda


def test_a_segmenters_losses_stay_on_the_device(gpus):
    gpus(1, AMPERE)
    with pretended_gpu():
        logits, areas = torch.zeros(2, 3, 8, 8, device="cuda"), torch.ones(3, device="cuda")
        masks = torch.zeros(2, 16, 16, dtype=torch.int64, device="cuda")
        loss = mask_loss(logits, masks, areas) + pseudo_label_loss(logits, logits, areas)
    assert loss.shape == () and loss.is_cuda
