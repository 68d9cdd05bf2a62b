"""Between log points the host must not read from the device."""

import functools

import pytest
import torch
from torch.overrides import TorchFunctionMode

from tests.support import needs_cuda, succeed, tiny
from vissl_uota.runs import epochs
from vissl_uota.vissl_ext.step import uota_train_step

from vissl.trainer.train_steps import TRAIN_STEP_REGISTRY

READS = {
    "item",
    "tolist",
    "cpu",
    "numpy",
    "nonzero",
    "__bool__",
    "__float__",
    "__int__",
    "__index__",
}
FAST_PATH = ["config.DATA.VIEW_PIPELINE=device", "config.MODEL.AMP_PARAMS.USE_AMP=true"]
CASES = {
    "swav": [
        *("config.OPTIMIZER.name=sgd", "config.OPTIMIZER.use_larc=true"),
        *(
            "config.LOSS.swav_uota_loss.queue.queue_length=24",
            "config.MODEL.AMP_PARAMS.DTYPE=float16",
        ),
    ],
    "moco": [],
    "moco_multicrop": [
        *("config.UOTA.ESTIMATOR=robust", "config.UOTA.BY_SIZE=true"),
        "config.DATA.FOREIGN_RATE=0.3",
    ],
    "byol": ["config.OPTIMIZER.name=lars"],
    "dino": [],
    "simclr": [],
}


class NoReads(TorchFunctionMode):
    """Fails on a read of anything but the integer crop sizes, which VISSL keeps on the host."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        if function.__name__ in READS and args[0].dtype not in (
            torch.int64,
            torch.int32,
            torch.uint8,
        ):
            raise AssertionError(f"the step calls {function.__name__}")
        return function(*args, **(kwargs or {}))


def _guard_the_step(cuda):
    def guarded(task):
        if not cuda:
            with NoReads():
                return uota_train_step(task)
        torch.cuda.set_sync_debug_mode("error" if task.iteration % 4 else "default")
        try:
            return uota_train_step(task)
        finally:
            torch.cuda.set_sync_debug_mode("default")

    TRAIN_STEP_REGISTRY["uota_train_step"] = guarded


@pytest.mark.parametrize(
    "device", ["cpu", pytest.param("gpu", marks=[needs_cuda, pytest.mark.cuda])]
)
@pytest.mark.parametrize("method", CASES)
def test_the_step_never_waits_for_the_device(scenes, tmp_path, method, device):
    settings = [f"config.MACHINE.DEVICE={device}", "config.DISTRIBUTED.NUM_PROC_PER_NODE=1"]
    arguments = tiny(method, scenes, tmp_path, *FAST_PATH, *CASES[method], *settings)
    succeed(*arguments, prepare=functools.partial(_guard_the_step, device == "gpu"))
    assert epochs.read(tmp_path)[-1]["weight_ess"] < 1
