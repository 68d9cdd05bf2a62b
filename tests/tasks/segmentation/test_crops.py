"""The crops that a segmenter is finetuned on, and its losses."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from sklearn.metrics import jaccard_score, log_loss

from tests.tasks.segmentation.patches import patches
from vissl_uota.tasks.segmentation.crops import draw_crops
from vissl_uota.tasks.segmentation.losses import mask_loss, pseudo_label_loss
from vissl_uota.tasks.segmentation.samples import Samples

CPU = torch.device("cpu")


@pytest.mark.parametrize("as_logits", [False, True])
def test_the_targets_lie_over_the_pixels(as_logits):
    pixels, masks = map(np.stack, zip(*(patches(n, (64, 96)) for n in range(3)), strict=True))
    if as_logits:
        masks = F.avg_pool2d(F.one_hot(torch.tensor(masks).long()).movedim(3, 1).half(), 4).numpy()
    crops = draw_crops(Samples(pixels, masks), 32, (32, 32), np.random.default_rng(0), CPU)
    classes = crops.targets.argmax(1) if as_logits else crops.targets
    assert (crops.pixels.argmax(1) == classes).float().mean() > 0.97  # a class has its channel


def test_a_class_of_one_pixel_is_in_many_crops():
    masks = np.zeros((50, 128, 128), np.uint8)
    masks[17, 5:7, 120:122] = 1
    samples = Samples(np.zeros((50, 128, 128, 1), np.uint8), masks)
    crops = draw_crops(samples, 200, (32, 32), np.random.default_rng(0), CPU)
    assert 0.18 < crops.targets.flatten(1).any(1).float().mean() < 0.32


def test_the_loss_of_sure_answers_is_their_entropy_and_their_missing_iou():
    true, answer = torch.randint(3, (2, 2, 12, 12), generator=torch.Generator().manual_seed(0))
    true[:, :4], areas = 255, torch.tensor([0.7, 0.2, 0.1])
    logits, kept = 12.0 * F.one_hot(answer).movedim(3, 1), true != 255
    weights = (areas**-0.5 / areas.sqrt().sum())[true[kept]]
    chances = logits.double().softmax(1).movedim(1, 3)[kept]
    entropy = log_loss(true[kept], chances, sample_weight=weights, normalize=False) / true.numel()
    iou = jaccard_score(true[kept], answer[kept], average="macro")
    assert mask_loss(logits, true, areas).item() == pytest.approx(entropy + 1 - iou, rel=1e-4)


def test_an_ignored_crop_teaches_nothing():
    logits = torch.randn(1, 3, 4, 4, requires_grad=True)
    mask_loss(logits, torch.full((1, 16, 16), 255), torch.ones(3)).backward()
    assert not logits.grad.any()


def test_a_pseudo_label_in_doubt_goes_to_the_rare_class():
    logits, labels = torch.zeros(1, 2, 1, 1, requires_grad=True), torch.zeros(1, 2, 3, 3)
    pseudo_label_loss(logits, labels, torch.tensor([99.0, 1.0])).backward()
    assert logits.grad[0, 1] < 0 < logits.grad[0, 0]
