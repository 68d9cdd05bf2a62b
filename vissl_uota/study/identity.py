"""What makes two studies the same one: their images, starting weights and settings."""

import contextlib
import hashlib
import os
from collections.abc import Mapping

from pydantic import JsonValue

from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.config.batch import PER_PASS
from vissl_uota.config.changes import shapes_learning
from vissl_uota.config.defaults import default_config
from vissl_uota.config.recipe import Recipe
from vissl_uota.config.tree import leaves, matches
from vissl_uota.data.listing import ImageList
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.models.loading import open_model, weights_path
from vissl_uota.study.arms import WARMUP
from vissl_uota.study.ledger import Definition, Settings

# A resumed run may change these, but they move its numbers.
_NUMERICAL = ("DATA.VIEW_PIPELINE", "MODEL.AMP_PARAMS.*", "CHECKPOINT.RETUNED")
# The CSV has a column for each.
_IN_ROWS = ("SEED_VALUE", "DATA.FOREIGN_RATE")
TRUNK_RATES = "shares of the rate in the trunk"
_SAMPLED_IMAGES = 200
_DIGITS = 12


def definition_of(
    recipes: Mapping[str, Recipe],
    data: LabelledData,
    facts: Mapping[str, int | str],
    arms_facts: Mapping[str, Settings],
) -> Definition:
    """`recipes` are the warm-up's and the arms'. No path goes in, so a study can be moved."""
    settings = {name: _learning_settings(recipe) for name, recipe in recipes.items()}
    shared = {k: v for k, v in settings.pop(WARMUP).items() if not k.startswith("UOTA.")}
    defaults = default_config()
    shared = {k: v for k, v in shared.items() if v != defaults.get(k)}
    known = defaults | shared
    arms = {
        name: {key: value for key, value in own.items() if value != known.get(key)}
        | arms_facts[name]
        for name, own in settings.items()
    }
    for split, images in data.images.items():
        shared[f"{split} images"] = f"{len(images)}, with fingerprint {_fingerprint(images)}"
    if start := recipes[WARMUP].settings.model.weights_init.params_file:
        shared["starting weights"] = start if "://" in start else _checksum(start)
    return Definition({**facts, **shared}, arms)


def recipe_of(shared: Settings, ranks: int) -> Recipe:
    """The settings that a definition's `shared` holds, with the batch shared among `ranks`."""
    keys = default_config().keys() & shared.keys()
    batch = int(str(shared["global batch"])) // int(str(shared.get("passes a step", 1))) // ranks
    return Recipe.stored({}).changed({key: shared[key] for key in keys} | {PER_PASS: batch})


def models_of(completed: Recipe) -> dict[str, str]:
    named = {"starting model": completed.settings.start, "teacher": completed.settings.teacher}
    facts = {k: f"the weights with digest {v.digest}" for k, v in named.items() if v.digest}
    optimizer = completed.settings.optimizer
    if optimizer.stage_rates and optimizer.layer_decay == 1 and not optimizer.weight_scale:
        facts[TRUNK_RATES] = str(optimizer.stage_rates)  # which no setting tells
    return facts


def steering_of(completed: Recipe) -> Settings:
    settings = completed.settings
    digests = {"teacher": settings.teacher.digest, "boxes": settings.data.train.boxes_digest}
    if (source := settings.subject_source or "") in digests:
        return {"steered by": f"the {source} with digest {digests[source]}"}
    return {}


def _learning_settings(recipe: Recipe) -> dict[str, JsonValue]:
    idle = Arbiter(settings=recipe.settings.uota).unused_settings()
    unused = {*_IN_ROWS, *(f"UOTA.{key.upper()}" for key in idle)}
    return {
        key: value
        for key, value in leaves(recipe.tree)
        if (shapes_learning(key) or matches(key, _NUMERICAL)) and key not in unused
    }


def _fingerprint(images: ImageList) -> str:
    """Of all names and a fixed sample of the files, since a data set can be too large to read."""
    digest = hashlib.sha256(os.fsencode("\n".join(images.names())))
    for index in range(len(sample := images.sample(_SAMPLED_IMAGES))):
        with contextlib.suppress(OSError):  # training reports a broken file, and goes on
            digest.update(sample.content(index))
    return digest.hexdigest()[:_DIGITS]


def _checksum(model: str) -> str:
    if (path := weights_path(model)).is_dir():
        return f"the weights with digest {open_model(path).digest()}"
    content = path.read_bytes()
    return f"the file with checksum {hashlib.sha256(content).hexdigest()[:_DIGITS]}"
