"""What is inferred, warned of and refused before a run starts."""

import json
import shutil

import pytest
import torch

from tests.support import planned, refusal, tiny
from vissl_uota.config.recipe_files import shipped_recipes
from vissl_uota.data.views.geometry import CropGeometry
from vissl_uota.data.views.patch_grids import PatchGrids
from vissl_uota.errors import UsageError
from vissl_uota.locations import CONFIGS
from vissl_uota.methods import Batch, Progress
from vissl_uota.vissl_ext.losses import loss_of
from vissl_uota.vissl_ext.model import HostedNetwork

from classy_vision.optim import build_optimizer_schedulers
from vissl.config import AttrDict
from vissl.models import build_model

CROPS = "config.DATA.TRAIN.TRANSFORMS.0"
PRETRAINING = [name for name in shipped_recipes() if name.startswith("pretrain/")]


@pytest.fixture
def plan(many, tmp_path):
    def make(recipe, *settings):
        return planned(f"config={recipe}", f"data={many}", f"output={tmp_path}/run", *settings)

    return make


@pytest.mark.parametrize("recipe", PRETRAINING)
@pytest.mark.slow
def test_every_recipe_builds_and_draws_no_warning(plan, recipe, teacher, capsys):
    needs = {"distil": [f"teacher={teacher}", "model=resnet10t"], "adapt": [f"model={teacher}"]}
    complete = plan(recipe, *needs.get(recipe.split("/")[1].split("_")[0], [])).recipe
    cfg = AttrDict(complete.tree)
    assert cfg.UOTA.ENABLED and cfg.UOTA.WARMUP_EPOCHS is None
    assert cfg.DATA.VIEW_PIPELINE == "opencv" and capsys.readouterr().err == ""
    model = build_model(cfg.MODEL, cfg.OPTIMIZER)
    loss = loss_of(complete)
    network = HostedNetwork(model, None, model)
    loss.attach(network)
    views = list(torch.randn(cfg.LOSS[cfg.LOSS.name].num_crops, 2, 3, 32, 32))
    whole = torch.tensor([[0, 0, 1, 1, 0, 0, image] for image in range(2)])
    batch = Batch(
        views,
        views[0].flip(3),
        teacher_features=torch.randn(2, 24),
        geometry=CropGeometry(whole.float().expand(len(views), -1, -1)),
        teacher_patches=PatchGrids(torch.randn(2, 4, 24), torch.full((2, 2), 2)),
    )
    outcome = loss(network, batch, Progress(0, 0.0), True)
    outcome.loss.backward()
    assert outcome.loss.isfinite() and not outcome.weights.requires_grad
    assert all(parameter.grad is None for parameter in loss.parameters())
    assert all(parameter.grad is not None for parameter in model.parameters())


def test_paper_recipe_on_four_gpus_is_the_authors(plan, gpus):
    gpus(4)
    cfg = AttrDict(plan("pretrain/swav_uota_8crop").recipe.tree)
    assert dict(cfg.UOTA) == {
        **{"ENABLED": True, "WARMUP_EPOCHS": None, "TAU": 350, "CENTER": 2, "LR_FACTOR": 2},
        **{"COVARIANCE": "global", "SHRINKAGE": 0, "COVARIANCE_MOMENTUM": 0},
        **{"ESTIMATOR": "paper", "BY_SIZE": False, "SHARPNESS": 1.0},
        **{"STEER": 0, "SUBJECTS": "auto", "BOXES": None},
    }
    assert (cfg.DISTRIBUTED.NUM_PROC_PER_NODE, cfg.DISTRIBUTED.BACKEND) == (4, "nccl")
    assert cfg.MODEL.AMP_PARAMS.USE_AMP and cfg.MODEL.SYNC_BN_CONFIG.CONVERT_BN_TO_SYNC_BN
    assert cfg.MODEL.HEAD.PARAMS[0][1]["dims"] == [2048, 2048, 128]
    schedule = build_optimizer_schedulers(cfg.OPTIMIZER)["lr"]
    assert [schedule(0), schedule(0.5), schedule(1)] == pytest.approx([0.6, 0.3003, 0.0006])


def test_a_larger_batch_scales_the_rate_after_a_warm_up(plan, gpus):
    gpus(8, capability=(7, 0))
    found = plan("pretrain/swav_uota_8crop")
    schedule = build_optimizer_schedulers(AttrDict(found.recipe["OPTIMIZER"]))["lr"]
    assert [schedule(0), schedule(0.05), schedule(1)] == pytest.approx([0.6, 1.2, 0.0012])
    assert "global batch is 512" in found.learning_rate
    assert found.recipe["MODEL.AMP_PARAMS.DTYPE"] == "float16"


def test_an_unknown_transform_falls_back_to_vissl_and_says_why(plan, capsys):
    settings = [
        "pretrain/swav_uota_small",
        "config.DATA.TRAIN.TRANSFORMS.1.name=RandomInvert",
    ]
    assert plan(*settings).recipe["DATA.VIEW_PIPELINE"] == "vissl"
    assert "RandomInvert" in capsys.readouterr().out
    with pytest.raises(UsageError, match="RandomInvert"):
        plan(*settings, "config.DATA.VIEW_PIPELINE=opencv")


@pytest.mark.parametrize(
    "name", ["convnext_atto", "swin_tiny_patch4_window7_224", "test_efficientnet"]
)
def test_the_head_follows_any_timm_trunk(plan, name):
    cfg = AttrDict(
        plan("pretrain/swav_uota_in100", f"config.MODEL.TRUNK.TIMM.NAME={name}").recipe.tree
    )
    width = {"convnext_atto": 320, "swin_tiny_patch4_window7_224": 768, "test_efficientnet": 256}
    assert cfg.MODEL.HEAD.PARAMS[0][1]["dims"][0] == width[name]


def test_a_users_own_recipe_as_windows_saves_it(plan, tmp_path):
    text = "defaults: [/config/pretrain/swav_uota_small, _self_]\nconfig:\n  UOTA:\n    TAU: 7\n"
    text += "  SLURM:\n    # PARTITION: gpu\n  MODEL:\n    TRUNK:\n"
    (tmp_path / "mine.yaml").write_text(text, "utf-8-sig", newline="\r\n")
    cfg = AttrDict(plan(tmp_path / "mine.yaml").recipe.tree)
    assert (cfg.UOTA.TAU, cfg.MODEL.TRUNK.TIMM.NAME) == (7, "uota_convnet")
    (tmp_path / "mine.yaml").write_text(text.replace("TAU", "TUA"))
    with pytest.raises(UsageError, match=r"config\.UOTA\.TUA.*Did you mean config.UOTA.TAU"):
        plan(tmp_path / "mine.yaml")


def test_a_copy_of_a_shipped_recipe_still_scales_its_rate(plan, tmp_path):
    copy = shutil.copy(CONFIGS / "config/pretrain/moco_uota_in100.yaml", tmp_path)
    assert plan(copy, "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=32").learning_rate.startswith(
        "0.00375,"
    )


def test_the_catalog_named_by_the_environment(many, tmp_path, monkeypatch):
    file = tmp_path / "catalog.json"
    monkeypatch.setenv("VISSL_DATASET_CATALOG_PATH", str(file))
    recipe = ["config=pretrain/swav_uota_small", f"output={tmp_path}/run"]
    with pytest.raises(UsageError, match="Cannot read the dataset catalog"):
        planned(*recipe)
    file.write_text(json.dumps({"imagenet1k_folder": {"train": [str(many), ""]}}))
    assert len(planned(*recipe).listings["TRAIN"].images) == 600


@pytest.mark.parametrize(
    ("method", "settings", "cure"),
    [
        ("swav", "config.UOTA.WARMUP_EPOCHS=999", "never turn on"),
        (
            "swav",
            "config.UOTA.COVARIANCE_MOMENTUM=0 config.UOTA.SHRINKAGE=0 batch=8",
            "SHRINKAGE=1",
        ),
        ("swav", "config.UOTA.TAU=5000", "TAU=175"),
        ("swav", "config.MODEL.TRUNK.RESNETS.DEPTH=101", "TIMM.NAME"),
        ("swav", "config.LOSS.swav_loss.epsilon=0.5", "LOSS.swav_uota_loss"),
        ("swav", "config.OPTIMIZER.use_larc=true", "name=sgd"),
        ("byol", "config.UOTA.CENTER=all", "CENTER=clean"),
    ],
)
def test_warns_of_settings_that_would_do_nothing(plan, method, settings, cure, capsys):
    plan(f"pretrain/{method}_uota_small", *settings.split())
    assert cure in capsys.readouterr().err


@pytest.mark.parametrize(
    ("method", "setting", "cause"),
    [
        ("swav", "config=pretrain/swav_uota_smal", "Did you mean pretrain/swav_uota_small"),
        ("swav", "config.UOTA.TUA=3", r"Did you mean config\.UOTA\.TAU"),
        ("swav", "+config.UOTA.TUA=3", "Did you mean config.UOTA.TAU"),
        ("swav", "UOTA.TAU=3", r"Did you mean config\.UOTA\.TAU"),
        ("swav", "dat=photos", "Did you mean data"),
        ("swav", "photos", "KEY=VALUE"),
        ("swav", "config.UOTA.TAU=[", "Cannot read"),
        ("swav", "config.UOTA.TAU=0", "positive"),
        ("swav", "config.UOTA.TAU=-1", "positive"),
        ("swav", "config.UOTA.TAU=high", "positive"),
        ("swav", "config.UOTA.ENABLED=no", "true or false"),
        ("swav", "config.UOTA.CENTER=7", "6 views"),
        ("swav", "config.OPTIMIZER.num_epochs=0", "at least 1"),
        ("swav", "config.CHECKPOINT.EVERY_MINUTES=null", "a number"),
        ("swav", "config.OPTIMIZER.param_schedulers.lr.name=cosin", "cosin"),
        ("swav", "config.MODEL.TEMP_FROZEN_PARAMS_ITER_MAP=[[prototypes,9]]", "does not have"),
        ("swav", "config.SLURM=null", "is a section"),
        ("swav", "data=/no/such/folder", "does not exist"),
        ("swav", "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=601", "600 image.* one batch of 601"),
        ("swav", "config.MACHINE.DEVICE=gpu", "DEVICE=cpu"),
        ("swav", "config.DISTRIBUTED.NUM_NODES=2", "RUN_ID"),
        ("swav", "config.MODEL.TRUNK.TIMM.NAME=resnet19", "Did you mean .*resnet18"),
        ("swav", "config.LOSS.swav_uota_loss.num_crops=8", "make 6 views"),
        ("swav", f"+{CROPS}.total_num_crops=8", "makes 6 views"),
        ("swav", f"{CROPS}.num_crops=[2]", "one length"),
        ("swav", f"{CROPS}.num_crops=[1,0]", "single view is its own mean"),
        ("moco", "config.LOSS.moco_uota_loss.crops_for_key=[2]", "make 2 views"),
        ("moco_multicrop", "config.LOSS.moco_uota_loss.crops_for_key=[0,5]", "one size"),
        ("moco", "config.LOSS.moco_uota_loss.objective=focul", "focal"),
        ("moco", "config.LOSS.name=swav_uota_loss", "needs one swav_head"),
        ("swav", "config.LOSS.name=moco_uota_loss", "needs mlp heads"),
        ("swav", "config.LOSS.name=simclr_uota_loss", "needs mlp heads"),
        ("swav", "config.LOSS.name=dino_uota_loss", "needs one dino_head"),
        ("dino", "config.MODEL.HEAD.PARAMS.0.1.use_bn=nope", "use_bn"),
        ("dino", "config.MODEL.HEAD.PARAMS.0.1.prototypes=1", "at least 2 prototypes"),
        ("dino", "config.LOSS.dino_uota_loss.crops_for_teacher=[0,2]", "of one size"),
        ("dino", "+config.OPTIMIZER.param_schedulers.weight_decay.name=linear", "decay_rise=1"),
        ("byol", "config.MODEL.HEAD.PARAMS.0.1.predictor_scale=0", "above 0"),
        ("simclr", "config.MODEL.HEAD.PARAMS.1.1.dims=[null,32]", "keeps the width"),
        ("moco", "config.LOSS.name=byol_uota_loss", "needs one byol_head"),
        ("moco", "config.MODEL.HEAD.PARAMS.0.1.dims=[2048,64]", "takes 2048 .* given 256"),
    ],
)
def test_refuses(plan, gpus, method, setting, cause):
    gpus(0)
    with pytest.raises(UsageError, match=cause):
        plan(f"pretrain/{method}_uota_small", setting)


def test_a_refusal_is_one_message_and_leaves_nothing(tmp_path):
    (tmp_path / "empty").mkdir()
    assert "no images in" in refusal(*tiny("swav", tmp_path / "empty", tmp_path / "run"))
    message = refusal("train", "config=pretrain/swav_uota_8crop", cwd=tmp_path)
    assert len(message.splitlines()) == 2 and "data=DIR" in message
    assert [path.name for path in tmp_path.iterdir()] == ["empty"]


@pytest.mark.parametrize(
    ("cores", "settings", "workers_and_threads"),
    [
        (1, [], (0, 1)),
        (2, [], (1, 2)),
        (8, [], (2, 6)),
        (2, ["size=96"], (0, 2)),
        (2, ["config.DATA.NUM_DATALOADER_WORKERS=1"], (1, 1)),
    ],
)
def test_a_cpus_cores_are_shared_out(many, monkeypatch, cores, settings, workers_and_threads):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr("vissl_uota.devices.core_count", lambda: cores)
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    given = ["config=pretrain/swav_uota_small", f"data={many}", "config.MACHINE.DEVICE=cpu"]
    recipe = planned(*given, *settings).recipe
    assert (
        recipe["DATA.NUM_DATALOADER_WORKERS"],
        recipe["MACHINE.NUM_THREADS"],
    ) == workers_and_threads


def test_the_rising_decay_follows_the_trunks_and_the_heads_own(plan):
    head = "config.OPTIMIZER.head_optimizer_params={use_different_wd:true,weight_decay:0.0}"
    found = plan("pretrain/dino_uota_small", "config.OPTIMIZER.weight_decay=0.5", head)
    schedules = found.recipe["OPTIMIZER.param_schedulers"]
    ends = [schedules[name]["end_value"] for name in ("weight_decay", "weight_decay_head")]
    assert ends == [5, 0]
