"""Fits the estimator to a run's views, batch and embeddings, so that its weights are not flat."""

from vissl_uota import console
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.arbitration.estimators import Cure
from vissl_uota.config.recipe import Recipe
from vissl_uota.methods import Setup

_RECORD = "CHECKPOINT.FITTED"
_SETTINGS = ("center", "shrinkage", "tau")  # the centre first, since it changes the residuals


def with_fitted_weighting(recipe: Recipe, before: Recipe | None) -> Recipe:
    """For a recipe whose network is known. What the user has set stays, and may draw a warning.

    A run keeps the values that it began with, also when it resumes with another batch.
    """
    if recipe.settings.switch_epoch is None:
        return recipe
    resuming = before is not None and before.folder == recipe.folder
    for setting in _SETTINGS:
        key, cure = f"UOTA.{setting.upper()}", _cure(recipe, setting)
        if before and resuming and key in before[_RECORD] and not recipe.sets(key):
            recipe = _fitted(recipe, key, before[key])
        elif cure and not resuming and not recipe.sets(key):
            console.say(f"Using {_assignment(key, cure)}, because {cure.cause}.")
            recipe = _fitted(recipe, key, cure.value)
        elif cure:
            console.warn(
                f"The weights will be nearly flat, because {cure.cause}. "
                f"{'In a new run, set' if resuming else 'Set'} {_assignment(key, cure)}."
            )
    return recipe


def _cure(recipe: Recipe, setting: str) -> Cure | None:
    settings, section = recipe.settings, dict(recipe[f"LOSS.{recipe.settings.loss.name}"])
    assert settings.method is not None
    setup, _ = Setup(**section.pop("setup")), section.pop("uota")
    own, arbiter = settings.method.Settings(**section), Arbiter(setup.embedding_dim, settings.uota)
    views = {*own.trained_views(setup), *([] if arbiter.needs_clean else own.teacher_views(setup))}
    cures = arbiter.estimator.cures(len(views), settings.pass_batch)
    return next((each for each in cures if each.setting == setting), None)


def _fitted(recipe: Recipe, key: str, value: float | str) -> Recipe:
    recipe = recipe.changed({key: value, _RECORD: [*recipe[_RECORD], key]})
    return recipe.changed({f"LOSS.{recipe.settings.loss.name}.uota": recipe["UOTA"]})


def _assignment(key: str, cure: Cure) -> str:
    return f"config.{key}={cure.value if isinstance(cure.value, str) else format(cure.value, 'g')}"
