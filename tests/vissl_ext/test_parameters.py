import pytest
import torch
from torch import nn

from tests.support import final_state, planned, succeed, tiny, with_trunk
from vissl_uota.models.timm_models import create_timm_model
from vissl_uota.runs import checkpoints
from vissl_uota.vissl_ext import task
from vissl_uota.vissl_ext.parameters import with_missed_parameters

from vissl.config import AttrDict
from vissl.optimizers import get_optimizer_param_groups

FAMILIES = """
    nf_resnet26 dm_nfnet_f0 eca_nfnet_l0 nf_regnet_b0 resnet18 resnetv2_50d_evos resnetv2_50d_frn
    convnextv2_atto efficientnet_b0 mobilenetv4_conv_small regnetz_005 repvgg_a0 densenet121
    vit_tiny_patch16_224 deit3_small_patch16_224 beit_base_patch16_224 eva02_tiny_patch14_224
    swinv2_tiny_window8_256 maxvit_nano_rw_256 xcit_nano_12_p16_224 poolformerv2_s12 gmlp_ti16_224
    resmlp_12_224 fastvit_t8 edgenext_xx_small mobilevitv2_050 hgnetv2_b0 halonet26t
""".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def cfg(many):
    return AttrDict(planned("config=pretrain/swav_uota_small", f"data={many}").recipe.tree)


def groups_of(name, cfg):
    with torch.device("meta"):
        model = nn.ModuleDict({"trunk": create_timm_model(name, {})})
    rates = {"lr": 0.1, "lr_head": 0.1}
    groups = get_optimizer_param_groups(model, cfg.MODEL, cfg.OPTIMIZER, rates)
    return model, with_missed_parameters(groups, model, cfg.OPTIMIZER.regularize_bn)


@pytest.mark.parametrize("name", FAMILIES)
def test_every_parameter_is_trained_once(name, cfg):
    model, groups = groups_of(name, cfg)
    trained = sorted(id(parameter) for group in groups for parameter in group["params"])
    assert trained == sorted(id(each) for each in model.parameters() if each.requires_grad)


def test_gains_decay_no_more_than_batch_norm_does(cfg):
    model, groups = groups_of("nf_resnet26", cfg)
    decays = {each: group["weight_decay"] for group in groups for each in group["params"]}
    assert (decays[model.trunk.stem.conv.gain], decays[model.trunk.stem.conv.weight]) == (0, 0.05)


def _with_vissls_groups_alone():
    task.with_missed_parameters = lambda groups, *_: groups


@pytest.mark.parametrize("optimizer", ["sgd", "adamw"])
@pytest.mark.slow
def test_a_run_saved_without_its_gains_resumes_and_trains_them(scenes, tmp_path, optimizer):
    arguments = with_trunk("test_nfnet", tiny("swav", scenes, tmp_path))
    arguments += [f"config.OPTIMIZER.name={optimizer}", "config.OPTIMIZER.num_epochs=2"]
    succeed(*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=1", prepare=_with_vissls_groups_alone)
    saved = checkpoints.read(tmp_path / "model_phase0.torch")["classy_state_dict"]
    gain = "_feature_blocks.stem.conv1.gain"
    assert saved["base_model"]["model"]["trunk"][gain].eq(1).all()
    succeed(*arguments)
    assert final_state(tmp_path)[f"trunk.{gain}"].ne(1).all()
