"""Everything that is decided and checked before a run's folder is written to."""

import copy
from dataclasses import dataclass
from pathlib import Path

from vissl_uota.errors import UsageError
from vissl_uota.runs import checkpoints
from vissl_uota.training import datasets, initial_weights, machine, resume, schedule
from vissl_uota.training.method import complete_method
from vissl_uota.training.recipes import Recipe
from vissl_uota.training.settings import check_settings

from vissl.config import AttrDict
from vissl.utils.hydra_config import infer_and_assert_hydra_config

_STOCK_TRAINER = {"TASK_NAME": "self_supervision_task", "TRAIN_STEP_NAME": "standard_train_step"}
_OUR_TRAINER = {"TASK_NAME": "uota_task", "TRAIN_STEP_NAME": "uota_train_step"}


@dataclass
class RunPlan:
    """
    Attributes:
        cfg: The complete config that the ranks receive.
        checkpoint: Where the run resumes, if it does.
        damaged: Newer checkpoints that cannot be used.
        learning_rate: The schedule, in words.
    """

    cfg: AttrDict
    listings: dict[str, datasets.Listing]
    checkpoint: Path | None
    damaged: list[Path]
    learning_rate: str

    @property
    def folder(self) -> Path:
        return Path(self.cfg.CHECKPOINT.DIR)


def plan_run(recipe: Recipe, submitting: bool = False) -> RunPlan:
    """Complete the recipe for this machine, or for a SLURM job that it is `submitting`."""
    check_settings(recipe)
    cfg = AttrDict(copy.deepcopy(recipe.config))
    machine.fit_to_machine(cfg, recipe.explicit, submitting)
    datasets.locate_data(cfg, recipe.data)

    checkpoint, damaged = checkpoints.newest(Path(cfg.CHECKPOINT.DIR))
    before = checkpoints.read(checkpoint).get("config", {}) if checkpoint else {}
    if before:
        resume.keep_global_batch(cfg, recipe.explicit, before)
    reuse = checkpoint is not None or (cfg.SLURM.USE_SLURM and not submitting)
    listings = datasets.list_images(cfg, reuse)
    if "TRAIN" in listings and (
        knn := datasets.list_knn_images(cfg, recipe.data, listings["TRAIN"], reuse)
    ):
        listings["KNN"] = knn

    initial_weights.locate(cfg, recipe.explicit, before)
    complete_method(cfg)
    datasets.choose_pipeline(cfg)
    schedule.respect_explicit_rate(cfg, recipe.explicit)
    cfg.OPTIMIZER.momentum = float(cfg.OPTIMIZER.momentum)
    cfg.CHECKPOINT.update(APPEND_DISTR_RUN_ID=False, RESUME_FILE=str(checkpoint or ""))
    try:
        infer_and_assert_hydra_config(cfg)
    except AssertionError as problem:
        raise UsageError(f"VISSL refuses this recipe: {problem!r}") from problem
    learning_rate = schedule.add_warmup(cfg)
    _choose_trainer(cfg, recipe.engine_name)
    if checkpoint:
        resume.refuse_changed_recipe(cfg, before, checkpoint)
    else:
        initial_weights.check(cfg)
    return RunPlan(cfg, listings, checkpoint, damaged, learning_rate)


def _choose_trainer(cfg: AttrDict, engine_name: str) -> None:
    """VISSL's own recipes also get our task and step, which is what frees them from apex."""
    sharded = cfg.OPTIMIZER.name == "zero"
    if engine_name != "train" or sharded or cfg.TRAINER not in (_STOCK_TRAINER, _OUR_TRAINER):
        raise UsageError(
            f"Only VISSL's train engine with its standard task and step is supported, without FSDP "
            f"or ZeRO; this recipe has engine_name={engine_name} and TRAINER {dict(cfg.TRAINER)}. "
            "For features, use `vissl-uota embed`."
        )
    cfg.TRAINER.update(_OUR_TRAINER)
