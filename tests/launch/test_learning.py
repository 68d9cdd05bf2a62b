"""Training must learn, and with VISSL's own recipes and settings too."""

import math

import cv2
import numpy as np
import pytest
import torch

from tests.faults import before_step
from tests.support import final_state, losses, succeed, tiny
from vissl_uota.runs import epochs

LR = "config.OPTIMIZER.param_schedulers.lr"


def _ascend(task):
    for parameter in task.base_model.parameters():
        parameter.register_hook(torch.neg)


def _write_tinted(folder, count, seed):
    """The class is a faint tint, which all crops share. An untrained network sees the shading."""
    rng = np.random.default_rng(seed)
    for number in range(count):
        shading = cv2.resize(rng.uniform(30, 225, (3, 3)), (32, 32))[..., None]
        tint = 8 * np.cos(2 * np.pi * (number / 4 + np.arange(3) / 3))
        (folder / str(number % 4)).mkdir(parents=True, exist_ok=True)
        cv2.imwrite(f"{folder}/{number % 4}/{number}.png", (shading + tint).astype(np.uint8))


@pytest.mark.slow
def test_accuracy_rises_well_above_an_untrained_networks_unless_the_gradient_is_flipped(tmp_path):
    _write_tinted(tmp_path / "data/train", 384, seed=0)
    _write_tinted(tmp_path / "data/val", 192, seed=1)

    def accuracy(name, *settings, prepare=None):
        arguments = [*tiny("swav", tmp_path / "data", tmp_path / name), "batch=32", "epochs=10"]
        arguments += ["config.DATA.TRAIN.TRANSFORMS.2.strength=0.25"]
        succeed(*arguments, "config.HOOKS.KNN.EVERY_EPOCHS=10", *settings, prepare=prepare)
        return epochs.read(tmp_path / name)[-1]["knn_top1"]

    bar = accuracy("untrained", "epochs=1", f"{LR}.start_value=0") + 20
    assert accuracy("flipped", prepare=before_step(0, _ascend)) < bar < accuracy("trained")


def _note_gradient_norms(file, task):
    from vissl_uota.vissl_ext.hooks.base import Hook

    class Noting(Hook):
        def on_update(self, task):
            gradients = [each.grad.flatten() for each in task.base_model.parameters()]
            with file.open("a") as norms:
                print(torch.cat(gradients).norm().item(), file=norms)

    task.hooks.append(Noting())


@pytest.mark.parametrize("dtype", [None, "float16"])
def test_clipping_bounds_the_true_gradient(scenes, tmp_path, dtype):
    settings = ["config.MODEL.GRAD_CLIP={USE_GRAD_CLIP:true,MAX_NORM:0.01}", "epochs=3"]
    settings += [f"config.MODEL.AMP_PARAMS={{USE_AMP:true,DTYPE:{dtype}}}"] * bool(dtype)
    noting = before_step(0, _note_gradient_norms, tmp_path / "norms")
    succeed(*tiny("moco", scenes, tmp_path / "run", *settings), prepare=noting)
    norms = [float(line) for line in (tmp_path / "norms").read_text().split()]
    finite = list(filter(math.isfinite, norms))  # float16 skips a step that overflows
    assert len(finite) >= 4 and finite == pytest.approx([0.01] * len(finite), rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("recipe", "chance"),
    [
        ("swav/swav_8node_resnet", math.log(3000)),
        ("moco/moco_1node_resnet", math.log(65537)),
        ("simclr/simclr_8node_resnet", math.log(15)),
    ],
)
def test_vissls_own_recipes_train(scenes, tmp_path, recipe, chance):
    settings = ["size=32", "epochs=1", "batch=8", "config.DATA.TRAIN.DATA_LIMIT=16"]
    settings += [f"config=pretrain/{recipe}", "config.MACHINE.DEVICE=cpu"]
    settings += [f"{LR}={{values:[0.03],milestones:[]}}"] * ("moco" in recipe)
    succeed("train", f"data={scenes}/train", f"output={tmp_path}", *settings)
    assert losses(tmp_path) == pytest.approx([chance], rel=0.5)
    assert final_state(tmp_path)["trunk._feature_blocks.bn1.num_batches_tracked"] >= 2
