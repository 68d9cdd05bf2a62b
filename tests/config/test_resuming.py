"""A resumed run keeps its stored settings, apart from explicit overrides."""

import json
import shutil

import pytest
import torch

from tests.support import assert_same_run, composed, planned, succeed, tiny
from vissl_uota import UsageError
from vissl_uota.config import recipe_files
from vissl_uota.config.resuming import going_on_from, request_of, with_stored_settings
from vissl_uota.locations import CONFIGS
from vissl_uota.runs.manifest import Manifest

SMALL, LR = "config=pretrain/swav_uota_small", "OPTIMIZER.param_schedulers.lr"
HEAD = "defaults: [/config/pretrain/swav_uota_small, _self_]\nconfig:\n"
STOP = "config.CHECKPOINT.STOP_AFTER_EPOCHS"


def resumed(first, second):
    return with_stored_settings(composed(*second), request_of(composed(*first)))


def test_omitted_overrides_are_kept_but_not_those_of_one_launch():
    kept = ["config.UOTA.TAU=7", "size=48", "config.DATA.TRAIN.TRANSFORMS.1.p=0.1", "data=/photos"]
    once = [f"{STOP}=2", "config.MACHINE.NUM_THREADS=7", "config.SLURM.PARTITION=a", "batch=6"]
    once += ["config.CHECKPOINT.ALLOW_TUNING=true", "config.DISTRIBUTED.NUM_PROC_PER_NODE=2"]
    later = ["config.DATA.TRAIN.TRANSFORMS.2.strength=0.1"]
    found, expected = (
        resumed([SMALL, *kept, *once], [SMALL, *later]),
        composed(SMALL, *kept, *later),
    )
    assert (found.tree, found.data) == (expected.tree, expected.data)
    assert found.explicit.keys() == expected.explicit.keys()


def test_the_same_command_is_not_applied_twice():
    command = [SMALL, "size=48", "~config.DATA.TRAIN.TRANSFORMS.1", "config.DATA.ANY_WAY_UP=true"]
    assert resumed(command, command).tree == composed(*command).tree


def test_a_users_file_is_explicit_and_another_file_inherits_nothing(tmp_path):
    (mine := tmp_path / "mine.yaml").write_text(f"{HEAD}  SEED_VALUE: 3\n  UOTA: {{TAU: 7}}")
    request = request_of(composed(f"config={mine}"))

    def seed_and_tau(file, text):
        file.write_text(text)
        recipe = with_stored_settings(composed(f"config={file}"), request)
        return recipe["SEED_VALUE"], recipe["UOTA.TAU"]

    assert seed_and_tau(mine, f"{HEAD}  UOTA: {{TAU: 9}}") == (3, 9)
    assert seed_and_tau(tmp_path / "other.yaml", f"{HEAD}  UOTA: {{TAU: 9}}") == (0, 9)
    assert seed_and_tau(mine, HEAD.replace("swav", "moco") + "  UOTA: {TAU: 9}") == (0, 9)


def test_another_recipe_is_refused_for_a_run(scenes, unfinished):
    with pytest.raises(UsageError, match="holds a run with another recipe"):
        planned("config=pretrain/swav_uota_in100", f"data={scenes}", f"output={unfinished}")


@pytest.mark.parametrize("setting", ["RETUNED: [UOTA.TAU]", "FITTED: []"])
def test_a_removed_key_is_passed_over_with_its_reason(tmp_path, capsys, setting):
    (tmp_path / "mine.yaml").write_text(f"{HEAD}  CHECKPOINT:\n    {setting}")
    assert setting.split(":")[0] not in composed(f"config={tmp_path}/mine.yaml")["CHECKPOINT"]
    assert "mine.yaml:4) has no effect, because a r" in capsys.readouterr().err


@pytest.mark.slow
def test_a_run_outlasts_a_retuning_of_its_recipe(scenes, unfinished, tmp_path, monkeypatch):
    later = shutil.copytree(CONFIGS, tmp_path / "release")
    file = later / "config/pretrain/swav_uota_small.yaml"
    file.write_text(file.read_text().replace("\nconfig:\n", "\nconfig:\n  SEED_VALUE: 5\n"))
    monkeypatch.chdir(tmp_path)  # or ./configs would come first
    monkeypatch.setattr(recipe_files, "_SHIPPED", (later, *recipe_files._SHIPPED[1:]))
    assert planned(*tiny("swav", scenes, tmp_path / "new")[1:]).recipe["SEED_VALUE"] == 5
    assert planned(*tiny("swav", scenes, unfinished)[1:]).recipe["SEED_VALUE"] == 0
    branch = tiny("swav", scenes, tmp_path / "b", f"config.CHECKPOINT.BRANCH_FROM={unfinished}")
    assert planned(*branch[1:]).checkpoint.parent == unfinished


@pytest.mark.slow
def test_the_recipe_and_the_folder_are_enough_to_resume(trained, scenes, teacher, tmp_path):
    """The models are named by relative paths, and the second command runs in another folder."""
    shutil.copytree(teacher, tmp_path / "teacher")
    arguments = tiny("distil", scenes, run := tmp_path / "run", "teacher=teacher", "size=24")
    succeed(*arguments, f"{STOP}=1", cwd=tmp_path)
    machine = [each for each in arguments if "MACHINE" in each or "WORKERS" in each]
    assert succeed(*arguments[:2], f"output={run}", *machine).err == ""
    assert_same_run(run, trained("distil", f"teacher={teacher}", "size=24"))
    saved = Manifest(**torch.load(run / "checkpoint.torch")["manifest"])
    assert Manifest(**json.loads((run / "manifest.json").read_text())) == saved


@pytest.mark.slow
def test_a_tuned_rate_takes_effect_and_is_kept(scenes, unfinished):
    arguments, tuned = tiny("swav", scenes, unfinished), f"config.{LR}.start_value=0.0001"
    with pytest.raises(UsageError, match="ALLOW_TUNING"):
        planned(*arguments[1:], tuned)
    succeed(*arguments, tuned, "config.CHECKPOINT.ALLOW_TUNING=true")
    assert planned(*arguments[1:]).learning_rate.startswith("0.0001, not scaled")


def test_the_overrides_that_were_left_out_are_named(capsys):
    first = composed(SMALL, "config.UOTA.ENABLED=false", "epochs=3")
    going_on_from(
        first.with_facts(request=request_of(first), resumed_from=first["CHECKPOINT.DIR"] + "/a"),
        composed(SMALL, "epochs=3"),
    )
    assert "given before: config.UOTA.ENABLED." in capsys.readouterr().out


def test_an_override_of_a_transform_that_has_moved_down_is_not_lost():
    first = [SMALL, "config.DATA.ANY_WAY_UP=true"]
    last = len(composed(SMALL)["DATA.TRAIN.TRANSFORMS"]) - 1
    found = resumed(first, [*first, f"config.DATA.TRAIN.TRANSFORMS.{last}.mean=[0.1,0.2,0.3]"])
    assert found["DATA.TRAIN.TRANSFORMS.-1.mean"] == [0.1, 0.2, 0.3]


def test_the_address_of_the_starting_weights_is_not_stored():
    key = "MODEL.WEIGHTS_INIT.PARAMS_FILE"
    asked = composed(SMALL, f"config.{key}='https://me:secret@example.invalid/weights.torch'")
    request = request_of(asked, planned=asked.changed({key: "/run/weights.torch"}))
    assert "secret" not in request.model_dump_json()
