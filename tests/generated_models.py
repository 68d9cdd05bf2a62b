"""Tiny generated models, so that the main recipe can run without a network."""

import numpy as np
import timm
import torch
import torch.nn.functional as F

from vissl_uota.data.preprocessing import IMAGENET
from vissl_uota.data.scenes import CLASSES, numbered_scene

SIZE, ZOOM = 24, 1.5
_ARGUMENTS = {"channels": [16, 16, 32, 32], "stem_width": 8}


def write_model(folder, seed, labelled_steps=0):
    """Save a narrow ResNet as timm does, after so many supervised steps on scenes of its own."""
    torch.manual_seed(seed)
    model = timm.create_model(
        "resnet10t",
        num_classes=len(CLASSES),
        pretrained_cfg_overlay={"input_size": (3, SIZE, SIZE), "test_input_size": None},
        **_ARGUMENTS,
    )
    if labelled_steps:
        _train_with_labels(model, labelled_steps)
    timm.models._hub.save_for_hf(model, folder, model_args=_ARGUMENTS, safe_serialization=True)
    return folder


def _train_with_labels(model, steps, count=600):
    pixels = np.stack([numbered_scene(n, 99, SIZE, ZOOM)[0] for n in range(count)]) / 255
    images = torch.from_numpy((pixels - IMAGENET.mean) / IMAGENET.std).float().permute(0, 3, 1, 2)
    labels = torch.arange(count) % len(CLASSES)
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for batch in torch.randint(count, (steps, 32)):
        optimizer.zero_grad()
        F.cross_entropy(model(images[batch]), labels[batch]).backward()
        optimizer.step()


def distillation(data, output, start, teacher, *settings):
    """Arguments for the shipped pretrain/distil_uota, on one core."""
    return [
        "train",
        "config=pretrain/distil_uota",
        f"data={data}",
        f"output={output}",
        f"model={start}",
        f"teacher={teacher}",
        "config.MACHINE.DEVICE=cpu",
        "config.MACHINE.NUM_THREADS=1",
        "config.MODEL.AMP_PARAMS.USE_AMP=false",  # the same on any processor
        "config.DATA.NUM_DATALOADER_WORKERS=0",
        *settings,
    ]
