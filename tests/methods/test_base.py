"""What a method is given, and which methods are refused."""

import pytest
import torch
from torch import nn

from tests.support import succeed, tiny
from vissl_uota import UsageError
from vissl_uota.methods import METHODS, Batch, Method, Network, register_method


def test_a_batch_serves_wherever_a_list_of_views_did():
    views = list(torch.randn(3, 2, 4))
    batch = Batch(views, clean=torch.zeros(2, 4))
    assert torch.equal(torch.cat(batch), torch.cat(views))
    assert torch.equal(torch.stack(batch[1:] + batch[:1]), torch.stack(views).roll(-1, 0))
    assert torch.equal(Network(nn.Identity(), [])(batch)[0], torch.stack(views))


def test_a_forward_with_a_fourth_argument_is_refused_with_the_cure():
    class Older(Method):
        def forward(self, network, views, progress, features): ...

    with pytest.raises(UsageError, match=r"Older.forward must take .* batch.teacher_features"):
        register_method("older_loss")(Older)
    assert "older_loss" not in METHODS


def _keep_what_the_method_is_given():
    swav = METHODS["swav_uota_loss"]
    forward = swav.forward

    def watched(method, network, batch, progress):
        sources = batch.geometry and batch.geometry.sources
        torch.save((batch.foreign, sources, batch.teacher_features), "given.pt")
        backbone = network.as_backbone()
        assert batch[0].shape[-1] // 2 == backbone.features(batch[0]).maps[2].shape[-1]
        return forward(method, network, batch, progress)

    swav.forward = watched


@pytest.mark.slow
@pytest.mark.parametrize("pipeline", ["opencv", "device", "vissl"])
def test_a_run_gives_its_method_the_geometry_and_the_students_maps(pipeline, scenes, tmp_path):
    settings = [f"config.DATA.VIEW_PIPELINE={pipeline}", "config.DATA.FOREIGN_RATE=0.5", "epochs=1"]
    arguments = tiny("swav", scenes, tmp_path / "run", *settings)
    succeed(*arguments, cwd=tmp_path, prepare=_keep_what_the_method_is_given)
    foreign, sources, teacher_features = torch.load(tmp_path / "given.pt")
    assert foreign.any() and teacher_features is None
    if pipeline == "vissl":
        assert sources is None
    else:
        assert torch.equal(sources != torch.arange(foreign.shape[1]), foreign)
