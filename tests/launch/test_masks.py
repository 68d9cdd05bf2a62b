"""A run whose data has masks is measured on them, and is the same run as without them."""

import shutil

import pytest
import torch

import vissl_uota as uota
from tests.evaluation.masked import write_masked, write_masked_splits
from tests.support import IMAGES, assert_same_run, final_state, planned, succeed, tiny, tiny_dense
from vissl_uota.evaluation.frozen_maps import FrozenMaps
from vissl_uota.runs import epochs
from vissl_uota.runs.mask_comparison import MaskComparison


@pytest.mark.slow
def test_the_verdict_survives_a_stop_and_edited_masks_which_never_reach_the_weights(tmp_path):
    data = write_masked_splits(tmp_path / "data", IMAGES, 4, masks=3)
    whole, stopped, blind = (tmp_path / name for name in ("whole", "stopped", "blind"))
    said = succeed(*tiny("swav", data, whole)).out
    assert "Before training: mIoU" in said and "Learning from 3 mask(s)" in said
    assert ["probe_miou" in line for line in epochs.read(whole)] == [False, True, False, True]
    known = MaskComparison.read(whole)
    assert (known.epochs, known.tested, known.last) == (4, 4, epochs.read(whole)[-1]["probe_miou"])
    assert not (whole / "model_best.torch").exists()

    succeed(*tiny("swav", data, blind, "config.HOOKS.KNN.EVERY_EPOCHS=0"))
    torch.testing.assert_close(final_state(whole), final_state(blind), rtol=0, atol=0)

    succeed(*tiny("swav", data, stopped, "config.CHECKPOINT.STOP_AFTER_EPOCHS=1"))
    shutil.copy(data / "val/masks/00.png", data / "val/masks/01.png")
    succeed(*tiny("swav", data, stopped))
    assert_same_run(whole, stopped)
    assert MaskComparison.read(stopped) == known


@pytest.mark.slow
def test_a_dense_run_is_measured_and_picks_as_eval_sees_it(teacher, tmp_path, monkeypatch):
    data, run = write_masked_splits(tmp_path / "data", IMAGES, 4, masks=3), tmp_path / "run"
    succeed(*tiny_dense(data, teacher, run))
    last = MaskComparison.read(run).last
    assert uota.evaluate(run, data)["miou"] == pytest.approx(last, abs=1)
    succeed(*tiny_dense(data, teacher, tmp_path / "next", f"model={run}", "epochs=1"))
    assert MaskComparison.read(tmp_path / "next").start == pytest.approx(last, abs=0.1)
    assert "probe&#39;s mIoU went from" in uota.write_report(run, images=8).read_text()
    monkeypatch.delattr(FrozenMaps, "__call__")  # the teacher's stored patches serve
    assert len(uota.pick(run, data, 2, tmp_path / "list.csv").read_text().splitlines()) == 1 + 3 + 2


@pytest.mark.slow
def test_two_masks_are_cross_validated_on_two_ranks(tmp_path):
    data, ranks = write_masked(tmp_path / "data", IMAGES, masks=2), "NUM_PROC_PER_NODE=2"
    said = succeed(*tiny("swav", data, tmp_path / "run", f"config.DISTRIBUTED.{ranks}")).out
    assert "Learning from 1 mask(s)" in said and "on 2 image(s)" in said


@pytest.mark.parametrize(("masks", "learnt", "sampled"), [(5, 0, 5), (12, 6, 12), (50, 8, 40)])
def test_the_sample_is_small(tmp_path, masks, learnt, sampled):
    data = write_masked(tmp_path / "data", IMAGES, masks=masks)
    sample = planned(*tiny("swav", data, tmp_path / "run")[1:]).listings["MASKS"].sample
    assert (sample.learnt, len(set(sample.images.names()))) == (learnt, sampled)


@pytest.mark.parametrize("masks", [1, 3])
def test_a_single_mask_or_a_broken_one_stops_no_run(tmp_path, capsys, masks):
    data = write_masked(tmp_path / "data", IMAGES, masks=masks)
    if masks > 1:
        (data / "masks/01.png").write_bytes(b"no picture")
    assert list(planned(*tiny("swav", data, tmp_path / "run")[1:]).listings) == ["TRAIN"]
    assert "goes on without measuring" in " ".join(capsys.readouterr().err.split())


@pytest.mark.parametrize(
    ("last", "tested", "words"),
    [(36, 32, "helped"), (33, 32, "no clear"), (33, 4, "Too few masks"), (24, 4, "did harm")],
)
def test_a_change_within_its_interval_is_not_called_one(last, tested, words):
    assert words in MaskComparison("", [], 30, last, 8, tested, 2, interval=5).verdict()[1]
