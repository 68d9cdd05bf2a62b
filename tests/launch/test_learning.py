"""Training must learn, and with VISSL's own recipes and settings too."""

import math

import pytest
import torch

from tests.faults import before_step
from tests.support import final_state, losses, succeed, tiny
from vissl_uota.data.scenes import write_scenes
from vissl_uota.runs import epochs

LR = "config.OPTIMIZER.param_schedulers.lr"


def _ascend(task):
    for parameter in task.base_model.parameters():
        parameter.register_hook(torch.neg)


@pytest.fixture(scope="module")
def knn(made_once, tmp_path_factory):
    """`knn(*settings)`: the accuracy after a short run."""

    def write(folder):
        write_scenes(folder / "train", 768, seed=0)
        write_scenes(folder / "val", 384, seed=1)

    def after(*settings, prepare=None):
        run, data = tmp_path_factory.mktemp("learning"), made_once("more_scenes", write)
        arguments = [*tiny("swav", data, run), "batch=64", "config.HOOKS.KNN.EVERY_EPOCHS=99"]
        succeed(*arguments, *settings, prepare=prepare)
        return epochs.read(run)[-1]["knn_top1"]

    return after


def test_accuracy_rises_well_above_an_untrained_networks(knn):
    assert knn("epochs=10") > knn("epochs=1", f"{LR}.start_value=0") + 15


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
    succeed("train", f"data={scenes}/train", f"output={tmp_path}", *settings)
    assert losses(tmp_path) == pytest.approx([chance], rel=0.5)
    assert final_state(tmp_path)["trunk._feature_blocks.bn1.num_batches_tracked"] >= 2
