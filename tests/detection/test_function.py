"""`finetune_detectron2`, which the command calls too."""

import logging
import os
import random

import pytest

import vissl_uota as uota
from tests.detection.finetuning import backbone_file, finetune
from tests.detection.test_detect import last_metrics, needs_detectron2

pytestmark = needs_detectron2


def process_state():
    from detectron2.data import DatasetCatalog, MetadataCatalog

    loggers = [logging.getLogger(name) for name in ("detectron2", "fvcore", "")]
    logs = [(each.level, each.propagate, list(each.handlers)) for each in loggers]
    return logs, list(DatasetCatalog), list(MetadataCatalog), dict(os.environ), random.getstate()


def test_two_calls_leave_the_process_as_it_was(data, tmp_path):
    model, before = backbone_file(tmp_path / "a.safetensors", "test_convnext"), process_state()
    first = finetune(model, data, tmp_path / "first")
    log = (tmp_path / "first/log.txt").read_text()
    for name in ("all.json", "val.json"):
        (data / name).write_bytes((data / name).read_bytes().replace(b"dots", b"spots"))
    second = finetune(model, data, tmp_path / "second")
    assert process_state() == before
    assert first["bbox/AP50"] == last_metrics(tmp_path / "first")["bbox/AP50"]
    assert first["bbox/AP-dots"] == second["bbox/AP-spots"]
    assert (tmp_path / "first/log.txt").read_text() == log
    assert (tmp_path / "second/log.txt").read_text().count("Starting training") == 1


def test_it_raises_where_detectron2_would_exit(data, tmp_path):
    model = backbone_file(tmp_path / "a.safetensors", "test_convnext")
    with pytest.raises(uota.UotaError, match="EXPECTED_RESULTS"):
        finetune(model, data, tmp_path / "out", {"TEST.EXPECTED_RESULTS": [["bbox", "AP", 200, 1]]})
    with pytest.raises(uota.UsageError, match=r"Did you mean SOLVER\.MAX_ITER"):
        finetune(model, data, tmp_path / "out", {"SOLVER.MAX_ITERS": 1})
