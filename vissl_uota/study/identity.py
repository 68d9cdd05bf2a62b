"""What makes two studies the same one: their images, starting weights and settings."""

import contextlib
import hashlib
import os
from collections.abc import Mapping

from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.config.defaults import default_config
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.resuming import shapes_learning
from vissl_uota.config.tree import leaves, matches
from vissl_uota.data.listing import ImageList
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.models.loading import open_model, weights_path
from vissl_uota.study.arms import WARMUP
from vissl_uota.study.continuing import MODEL_ROLES
from vissl_uota.study.ledger import Definition, Settings

# A resumed run may change these, but they move its numbers.
_NUMERICAL = ("DATA.VIEW_PIPELINE", "MODEL.AMP_PARAMS.*")
# The CSV has a column for each.
_IN_ROWS = ("SEED_VALUE", "DATA.FOREIGN_RATE")
_SAMPLED_IMAGES, _DIGITS = 200, 12


def definition_of(
    asked: Mapping[str, Recipe],
    planned: Mapping[str, Recipe],
    data: LabelledData,
    learnt: ImageList,
    switch: int,
) -> Definition:
    """Describe a study without any path, so that it can be moved.

    Args:
        asked: The recipes of the warm-up and of each arm, as they were composed.
        planned: The same, with their machine, models and steering filled in.
        data: The images that the arms are scored on.
        learnt: The images that they train on, with or without labels.
        switch: The number of warm-up epochs.
    """
    settings = {name: _learning_settings(recipe) for name, recipe in asked.items()}
    defaults = default_config()
    shared = {k: v for k, v in settings.pop(WARMUP).items() if not k.startswith("UOTA.")}
    shared = {k: v for k, v in shared.items() if v != defaults.get(k)}
    known = defaults | shared
    arms = {
        name: {k: v for k, v in own.items() if v != known.get(k)} | _steering(planned[name])
        for name, own in settings.items()
    }
    for split, images in data.images.items():
        shared[f"{split} images"] = f"{len(images)}, with fingerprint {_fingerprint(images)}"
    if unlabelled := len(learnt) - len(data.images["train"]):
        shared["unlabelled images"] = f"{unlabelled}, with fingerprint {_fingerprint(learnt)}"
    if start := asked[WARMUP].settings.model.weights_init.params_file:
        shared["starting weights"] = start if "://" in start else _checksum(start)
    return Definition(shared=shared | _facts(planned[WARMUP], switch), arms=arms)


def _facts(planned: Recipe, switch: int) -> Settings:
    """What shapes all runs, and is told by no setting."""
    manifest, settings, optimizer = planned.manifest, planned.settings, planned.settings.optimizer
    facts: Settings = {"warm-up epochs": switch, "global batch": settings.global_batch}
    if (passes := settings.data.train.accumulation_steps) > 1:
        facts["passes a step"] = passes
    for role, title in MODEL_ROLES.items():
        if (model := getattr(manifest, role)) and model.digest:
            facts[title] = f"the weights with digest {model.digest}"
    if manifest.stage_rates and optimizer.layer_decay == 1 and not optimizer.weight_scale:
        facts["shares of the rate in the trunk"] = str(manifest.stage_rates)
    return facts


def _steering(planned: Recipe) -> Settings:
    teacher, subjects = planned.manifest.teacher, planned.manifest.subjects
    digests = {"teacher": teacher and teacher.digest, "boxes": subjects and subjects.boxes_digest}
    if (source := planned.subject_source or "") in digests:
        return {"steered by": f"the {source} with digest {digests[source]}"}
    return {}


def _learning_settings(recipe: Recipe) -> Settings:
    idle = Arbiter(settings=recipe.settings.uota).unused_settings()
    unused = {*_IN_ROWS, *(f"UOTA.{key.upper()}" for key in idle)}
    return {
        key: value
        for key, value in leaves(recipe.tree)
        if (shapes_learning(key) or matches(key, _NUMERICAL)) and key not in unused
    }


def _fingerprint(images: ImageList) -> str:
    """Hash all names and a fixed sample of the files, since a data set can be too large to read."""
    digest = hashlib.sha256(os.fsencode("\n".join(images.names())))
    for index in range(len(sample := images.sample(_SAMPLED_IMAGES))):
        with contextlib.suppress(OSError):  # training reports a broken file, and goes on
            digest.update(sample.content(index))
    return digest.hexdigest()[:_DIGITS]


def _checksum(model: str) -> str:
    if (path := weights_path(model)).is_dir():
        return f"the weights with digest {open_model(path).digest()}"
    return f"the file with checksum {hashlib.sha256(path.read_bytes()).hexdigest()[:_DIGITS]}"
