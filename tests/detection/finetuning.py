"""Tiny backbones and finetunings for the tests of detectron2."""

from dataclasses import replace

import torch

import vissl_uota as uota
from tests.detection.test_detect import SMALL
from vissl_uota.data.preprocessing import IMAGENET, Preprocessing
from vissl_uota.models.architectures import create_model
from vissl_uota.models.description import write_safetensors
from vissl_uota.models.loading import Pretrained

OPTIONS = dict(zip(SMALL[::2], SMALL[1::2], strict=True)) | {
    "SOLVER.MAX_ITER": 1,
    "TEST.DETECTIONS_PER_IMAGE": 3,
    "MODEL.ROI_BOX_HEAD.NUM_CONV": 0,
    "MODEL.ROI_BOX_HEAD.FC_DIM": 16,
    "MODEL.ROI_MASK_HEAD.CONV_DIM": 8,
}


def backbone_file(file, architecture, channels=3, ranges=(), **arguments):
    """Write a backbone with random weights, as the export of a run would be."""
    torch.manual_seed(0)
    arguments |= {} if channels == 3 else {"in_chans": channels}
    reading = Preprocessing(channels, ranges, normalization=IMAGENET.for_channels(channels))
    network = create_model(architecture, arguments).eval()
    model = Pretrained("", file, None, network, architecture, arguments, replace(reading, size=64))
    with file.open("wb") as opened:
        write_safetensors(model, opened, {}, {})
    return file


def finetune(model, data, output, options=(), task="faster", **flags):
    """One step on all.json in the folder `data`, scored on its val.json."""
    given = {"train_images": data, "train_json": data / "all.json"}
    given |= {"val_images": data, "val_json": data / "val.json"}
    config, options = f"{task}_rcnn_R_50_FPN_1x", OPTIONS | dict(options)
    return uota.finetune_detectron2(config, model, output, options=options, **given | flags)
