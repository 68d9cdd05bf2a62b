"""A setting takes effect, or is refused with its name and its place."""

import math
import re
import sys

import pytest

from tests.support import composed, planned
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.config.recipe_files import shipped_recipes
from vissl_uota.config.tree import leaves
from vissl_uota.errors import UsageError
from vissl_uota.methods import METHODS

SMALL = "config=pretrain/swav_uota_small"
BUILT_ON_SMALL = "defaults: [/config/pretrain/swav_uota_small, _self_]\n"
CROPS, LR = "config.DATA.TRAIN.TRANSFORMS.0", "config.OPTIMIZER.param_schedulers.lr"


@pytest.fixture
def own(tmp_path):
    """`own(text)`: the argument for a user's recipe."""

    def write(text, name="mine"):
        (tmp_path / f"{name}.yaml").write_text(text)
        return f"config={tmp_path}/{name}.yaml"

    return write


@pytest.fixture
def plan(many, tmp_path):
    return lambda *settings: planned(*settings, f"data={many}", f"output={tmp_path}/run")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("UOTA:\n  TAU: 7", r"UOTA\.TAU \(.*mine\.yaml:3\)\. Did you mean config\.UOTA\.TAU\?"),
        ("Config:\n  UOTA: {TAU: 7}", r"mine\.yaml:3\)\. Did you mean config\.UOTA\.TAU\?"),
        ("config:\n  OPTIMIZER: {learning_rate: 1}", rf"yaml:3\)\. Did you mean {LR}\.start_value"),
        ("config:\n  - UOTA: {TAU: 7}", r"config \(.*mine\.yaml:2\) is a section"),
        ("config:\n  UOTA:\n    TAU: -7", r"TAU \(.*mine\.yaml:4\) must be a positive number"),
        ("config:\n  UOTA: {TAU: 7}\n  UOTA: {TAU: 8}", "duplicate key"),
        ("epochs: 3", r"yaml:2\) is an argument.* or set config\.OPTIMIZER\.num_epochs"),
        ("config: {IMPORTS: [json], TAU: 3}", r"Did you mean config\.UOTA\.TAU"),
        ("config:\n\tUOTA: {TAU: 7}", "Cannot read"),
    ],
)
def test_a_mistake_in_a_recipe_is_named_with_its_line(own, text, cause):
    with pytest.raises(UsageError, match=cause):
        composed(own(BUILT_ON_SMALL + text))


def test_a_dotted_key_takes_effect(own):
    for text in ("config:\n  UOTA.TAU: 7", "config.UOTA.TAU: 7"):
        assert composed(own(BUILT_ON_SMALL + text)).settings.uota.tau == 7


def test_a_recipes_suffix_may_be_in_capitals(tmp_path):
    (tmp_path / "MINE.YAML").write_text(f"{BUILT_ON_SMALL}config.UOTA.TAU: 7")
    assert composed(f"config={tmp_path}/MINE.YAML").settings.uota.tau == 7


def test_a_recipe_without_defaults_is_shown_the_line(own):
    with pytest.raises(UsageError, match=r"(?s)not a whole recipe.*defaults: \[/config/pretrain"):
        composed(own("config:\n  UOTA: {TAU: 7}"))


def test_a_setting_that_its_parent_would_overwrite_is_refused(own):
    with pytest.raises(UsageError, match="Put _self_ last"):
        composed(own("defaults: [_self_, /config/pretrain/swav_uota_small]\nconfig.UOTA.TAU: 7"))


def test_a_recipe_on_another_keeps_its_rate_and_finds_its_typos(own, plan):
    child = own("defaults: [parent, _self_]\nconfig:\n  UOTA: {TAU: 7}")
    own(f"{BUILT_ON_SMALL}{LR}.start_value: 0.123", "parent")
    assert plan(child, "batch=32").learning_rate.startswith("0.123, not scaled")
    own(f"{BUILT_ON_SMALL}config:\n  UOTA: {{TUA: 7}}", "parent")
    with pytest.raises(UsageError, match=r"TUA \(.*parent\.yaml:3\)"):
        composed(child)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("+UOTA.TAU=200", r"Did you mean config\.UOTA\.TAU"),
        ("epoch=3", "Did you mean epochs"),
        (f"{CROPS}.crop_scales=[[14,100],[5,14]]", "at most 1, but is 14"),
        (f"{CROPS}.crop_scales=[[1,0.2],[0.1,0.2]]", r"\[least, most\]"),
        (f"{CROPS}.crop_scale=[[0.2,1],[0.1,0.2]]", "Did you mean .*crop_scales"),
        (f"{LR}.start_value=-1", "at least 0"),
        (f"{LR}.start_value=nan", "finite"),
        ("config.OPTIMIZER.weight_decay=-0.1", "at least 0"),
        ("config.DATA.TRAIN.DATA_LIMIT=1e1", "whole number"),
        (f"{LR}.auto_lr_scaling.base_lr_batch_size=0", "positive"),
        ("config.MODEL.HEAD.PARAMS.0.1.num_clusters=[0]", "at least 1"),
        ("config.UOTA.ESTIMATOR=robsut", "Did you mean robust"),
        ("config.LOSS.swav_uota_loss.temperature=0", "positive"),
        ("config.MODEL.TRUNK.TIMM.ARGS.drop_path_rate=10", "at most 1"),
        ("config.OPTIMIZER.betas=[0.9,0.9,0.9]", "a list of at most 2"),
        ("config.MODEL.GRAD_CLIP.NORM_TYPE=foo", "a number"),
        ("config.TEST_ONLY=true", "needs config.TEST_MODEL"),
        (f"{LR}.update_interval=steps", "Did you mean step"),
        ("+config.DATA.TRAIN.TRANSFORMS.2.strenght=1", "Did you mean strength"),
        ("config.LOSS.swav_uota_loss.num_iters=0", "at least 1"),
        ("config.LOSS.swav_loss.num_iters=0", "at least 1"),
        ("config.LOSS.swav_momentum_loss.num_iters=0", "at least 1"),
        ("config.LOSS.deepclusterv2_loss.kmeans_iters=0", "at least 1"),
        ("config.MODEL.TRUNK.VISION_TRANSFORMERS.NUM_LAYERS=0", "at least 1"),
        (f"{CROPS}.size_crops=[[16,32,3],16]", r"\[height, width\]"),
        (f"{CROPS}.size_crops=[[16,0],16]", r"\[height, width\]"),
        ("size=0", "at least 1"),
        ("batch=1.5", "whole number"),
    ],
)
def test_a_mistake_on_the_command_line(setting, cause):
    with pytest.raises(UsageError, match=cause) as refused:
        composed(SMALL, setting)
    assert "(on the command line)" in str(refused.value)


def test_milestones_beyond_a_shortened_run_are_named(plan):
    with pytest.raises(UsageError, match=r"milestones is \[120, 160\], and the run has 5 epoch"):
        plan("config=pretrain/moco/moco_1node_resnet", "epochs=5")


def test_the_arbiter_checks_its_own_arguments():
    with pytest.raises(UsageError, match="Did you mean robust"):
        Arbiter(estimator="robsut")


@pytest.mark.parametrize("method", ["swav", "moco", "byol"])
def test_every_number_has_a_bound(method):
    from vissl_uota.config.checks import check_values

    recipe, passed = composed(f"config=pretrain/{method}_uota_in100"), []
    numbers = {key for key, x in leaves(recipe.tree, lists=True) if type(x) in (int, float)}
    if method != "swav":  # whose recipe has all the others
        numbers = {key for key in numbers if re.search(f"{method}|HEAD|TRANSFORMS", key)}
    for key, value in ((key, value) for key in sorted(numbers) for value in (math.nan, -7)):
        try:
            check_values(recipe.changed({key: value}, "here"))
            passed.append((key, value))
        except UsageError as refused:
            assert key.removesuffix(".1") in str(refused)  # or the pair that holds it
    signed = r"\.mean\.|ignore_index|emb_index|^SVM"
    assert [each for each in passed if not (each[1] == -7 and re.search(signed, each[0]))] == []


def test_the_shortcuts():
    settings = composed(SMALL, "size=48", "epochs=3", "batch=20").settings
    assert settings.data.train.transforms[0].size_crops == [48, 24]
    assert (settings.optimizer.num_epochs, settings.global_batch) == (3, 20)


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("config.DATA.ENABLE_ASYNC_GPU_COPY=false", "replaced"),
        ("config.MODEL.GRAD_CLIP.MAX_NORM=2", "USE_GRAD_CLIP is false"),
        ("config.SLURM.PARTITION=gpu", "USE_SLURM is false"),
        ("config.UOTA.SHARPNESS=2", "ESTIMATOR=robust"),
        ("config.OPTIMIZER.momentum=0.5", "which is adamw"),
        ("config.MODEL.INPUT_TYPE=bgr", "RGB"),
        ("config.MODEL.TRUNK.TIMM.ARGS.drop_path_rate=0.1", "only the arguments"),
        ("config.LOSS.swav_uota_loss.queue.start_iter=1", "queue_length is 0"),
        ("config.DATA.TRAIN.DATA_PATHS=[other]", "data= takes its place"),
        (f"{LR}.update_interval=epoch", "warm-up"),
        ("config.SVM.cls_list=[1]", "tools"),
    ],
)
def test_a_setting_without_effect_draws_a_warning(plan, capsys, setting, reason):
    plan(SMALL, setting)
    warning = capsys.readouterr().err
    assert f"{setting.partition('=')[0]} (on the command line) has no effect" in warning
    assert reason in warning


@pytest.mark.parametrize(
    ("setting", "doubt"),
    [
        (f"{LR}.start_value=0", "nothing will be learnt"),
        (f"{LR}.end_value=10", "never falls"),
        ("config.DATA.TRAIN.TRANSFORMS.4.mean=[123,116,103]", "from 0 to 1"),
    ],
)
def test_a_value_that_can_hardly_be_meant_draws_a_warning(plan, capsys, setting, doubt):
    plan(SMALL, setting)
    assert doubt in capsys.readouterr().err


@pytest.mark.parametrize(
    ("setting", "meant"),
    [
        (f"{LR}.name=cosin", "cosine"),
        ("config.DATA.TRAIN.TRANSFORMS.1.name=RandomHorizontalFlp", "RandomHorizontalFlip"),
        ("config.DATA.TRAIN.DATA_SOURCES=[disk_foldr]", "disk_folder"),
        ("config.MODEL.NON_TRAINABLE_PARAMS=[heads.0.prototypes0]", "heads.0.prototypes0.weight"),
    ],
)
def test_an_unknown_name_gets_the_nearest(plan, setting, meant):
    with pytest.raises(UsageError, match=rf"on the command line\).*Did you mean {meant}"):
        plan(SMALL, setting)


@pytest.mark.parametrize(
    ("trunk", "size", "mixed"),
    [("uota_convnet", 32, True), ("uota_convnet", 16, False), ("resnet18", 32, False)],
)
def test_a_cpu_keeps_to_float32_where_a_strided_convolution_gets_one_pixel(
    plan, trunk, size, mixed
):
    settings = [f"config.MODEL.TRUNK.TIMM.NAME={trunk}", "config.MACHINE.DEVICE=cpu"]
    recipe = plan(SMALL, *settings, f"size={size}", "config.MODEL.AMP_PARAMS.USE_AMP=true").recipe
    assert recipe.settings.model.amp_params.use_amp == mixed


def test_infinity_in_both_spellings(own):
    for spelling in ("inf", ".inf"):
        written = composed(own(f"{BUILT_ON_SMALL}config.UOTA.TAU: {spelling}"))
        assert written["UOTA.TAU"] == composed(SMALL, f"config.UOTA.TAU={spelling}")["UOTA.TAU"]
        assert written["UOTA.TAU"] == math.inf


def test_a_recipe_that_builds_on_itself(own):
    with pytest.raises(UsageError, match="lead back"):
        composed(own("defaults: [mine, _self_]"))


def test_a_method_may_be_edited_between_runs_and_may_have_tuples(plan, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    file = tmp_path / "edited_method.py"
    source = """
from vissl_uota.methods import Method, MethodSettings, register_method
@register_method("{}")
class Edited(Method):
    class Settings(MethodSettings):
        pair: tuple[float, float] = (0.1, 0.2)
"""
    file.write_text(source.format("dino_loss"))
    with pytest.raises(UsageError, match="by another name"):
        plan(SMALL, f"config.IMPORTS=[{file}]")
    plan(SMALL)
    file.write_text(source.format("edited_loss"))
    settings = ["config.LOSS.name=edited_loss", "config.LOSS.edited_loss.pair=[0.3,0.4]"]
    recipe = plan(SMALL, f"config.IMPORTS=[{file}]", *settings).recipe
    assert METHODS.pop("edited_loss").Settings(pair=[0.3, 0.4]).pair == (0.3, 0.4)
    assert recipe["LOSS.edited_loss.pair"] == [0.3, 0.4]


def test_a_runs_complete_config_is_the_same_recipe_when_stored():
    from vissl_uota.config.recipe import Recipe

    for name in shipped_recipes():
        recipe = composed(f"config={name}")
        assert Recipe.stored(recipe.tree).settings == recipe.settings
