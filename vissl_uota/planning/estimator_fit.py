"""Fits the estimator to a run's views, batch and embeddings, so that its weights are not flat."""

from vissl_uota import console
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.arbitration.estimators import Estimator
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.foreign import local_views
from vissl_uota.errors import UsageError

# The centre comes first, since it changes the residuals.
_SETTINGS = {"UOTA.CENTER": "center", "UOTA.SHRINKAGE": "shrinkage", "UOTA.TAU": "tau"}


def check_weighting(recipe: Recipe) -> None:
    """Refuse weighting or foreign views that cannot work with the method's views."""
    settings, setup = recipe.settings, recipe.method_setup
    trained = recipe.method_settings.trained_views(setup)
    if settings.data.foreign_rate and not set(local_views(setup.sizes)) & set(trained):
        raise UsageError(
            "config.DATA.FOREIGN_RATE swaps local crops, and this recipe trains on none: its "
            f"views have {setup.sizes} pixels. Use a multi-crop recipe."
        )
    if not settings.uota.enabled:
        return
    estimator, views = _estimator(recipe)
    estimator.check(views, settings.data.foreign_rate)
    if settings.switch_epoch is None:
        console.warn(
            f"config.UOTA.WARMUP_EPOCHS is {settings.uota.warmup_epochs} and the run has "
            f"{settings.optimizer.num_epochs} epoch(s), so weighting will never turn on."
        )


def with_fitted_weighting(recipe: Recipe) -> Recipe:
    """Change the `UOTA` settings that would make the weights flat. The network must be known.

    What the user has set stays, and may draw a warning. A run keeps the values that it began
    with, also when it resumes with another batch.
    """
    if recipe.settings.switch_epoch is None:
        return recipe
    recipe = recipe.unless_set(recipe.manifest.fitted)
    for key, setting in _SETTINGS.items():
        estimator, views = _estimator(recipe)
        cures = estimator.cures(views, recipe.settings.pass_batch)
        cure = next((each for each in cures if each.setting == setting), None)
        if cure is None or key in recipe.manifest.fitted:
            continue
        override = f"config.{key}={cure.value:{'' if isinstance(cure.value, str) else 'g'}}"
        if recipe.resumes or recipe.sets(key):
            advice = f"In a new run, set {override}" if recipe.resumes else f"Set {override}"
            console.warn(f"The weights will be nearly flat, because {cure.cause}. {advice}.")
        else:
            console.say(f"Using {override}, because {cure.cause}.")
            fitted = {**recipe.manifest.fitted, key: cure.value}
            recipe = recipe.changed(fitted).with_facts(fitted=fitted)
    return recipe


def _estimator(recipe: Recipe) -> tuple[Estimator, int]:
    """The run's estimator, and how many views of each image it is given."""
    method, setup = recipe.method_settings, recipe.method_setup
    arbiter = Arbiter(setup.embedding_dim, recipe.settings.uota)
    others = [] if arbiter.needs_clean else method.teacher_views(setup)
    return arbiter.estimator, len({*method.trained_views(setup), *others})
