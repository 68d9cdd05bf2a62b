import logging
import os
import subprocess
import sys

import pytest
import timm
import torch

import vissl_uota.compat  # noqa: F401
from tests.support import composed, succeed, tiny
from vissl_uota.locations import UPSTREAM

from vissl.config import AttrDict
from vissl.trainer import train_task


@pytest.mark.slow
def test_a_fresh_interpreter_gets_the_patched_vissl_and_nothing_else(tmp_path):
    """As a spawned rank does: by the inherited path, with VISSL imported before this package."""
    code = f"""
import importlib.util, sys
sys.path.insert(0, {str(UPSTREAM.with_name("compat") / "child_path")!r})
import vissl.utils.distributed_launcher
import classy_vision.dataset.classy_kinetics400
assert "pkg_resources" not in sys.modules or hasattr(sys.modules["pkg_resources"], "__file__")
assert importlib.util.find_spec("configs") is None
print(vissl.__file__)
"""
    environment = {**os.environ, "VISSL_DATASET_CATALOG_PATH": "/nowhere.json"}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (done.stdout.strip(), done.stderr) == (str(UPSTREAM / "vissl/__init__.py"), "")


def test_no_file_of_a_run_holds_the_environment(scenes, tmp_path):
    secrets = {"MY_TOKEN": "hunter2-secret", "TORCH_CUDA_ARCH_LIST": "hunter2-secret"}
    succeed(*tiny("swav", scenes, tmp_path, "config.OPTIMIZER.num_epochs=1"), env=secrets)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) > 5
    assert not [path for path in files if b"hunter2" in path.read_bytes()]


def test_vissl_leaves_the_root_logger_in_place():
    from vissl.utils.logger import setup_logging

    root, handlers = logging.root, list(logging.root.handlers)
    setup_logging("anything")
    assert logging.root is root and root.handlers == handlers


def test_sync_batch_norm_keeps_timms_fused_activations():
    cfg, images = (
        AttrDict(composed("config=pretrain/swav_uota_small").tree),
        torch.randn(2, 3, 32, 32),
    )
    cfg.MODEL.SYNC_BN_CONFIG.SYNC_BN_TYPE = "pytorch"
    network = timm.create_model("test_efficientnet").eval()
    expected = network(images)
    converted = train_task.convert_sync_bn(cfg, network).eval()
    assert isinstance(converted.bn1, torch.nn.SyncBatchNorm)
    torch.testing.assert_close(converted(images), expected)
