"""A `ViewScorer` with the heads, the method and the views of the run that a model comes from."""

import contextlib

from pydantic import TypeAdapter, ValidationError

from vissl_uota import console
from vissl_uota.arbitration.estimators import UotaSettings
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.data.views.transforms import AnyTransform, UnsupportedTransform
from vissl_uota.evaluation.scorer import ViewScorer
from vissl_uota.methods import METHODS
from vissl_uota.models.loading import Pretrained
from vissl_uota.vissl_ext.losses import register_methods

from vissl.config import AttrDict
from vissl.models.heads import get_model_head


def scorer_of(model: Pretrained) -> ViewScorer:
    """Make the scorer of `model`'s run. No module is imported, whatever its IMPORTS name."""
    recipe = Recipe.from_checkpoint(model.content)
    if not (method := METHODS.get(recipe["LOSS.name"])):
        return ViewScorer(model)
    register_methods()
    model_config, views = AttrDict(recipe["MODEL"]), None
    heads = [get_model_head(name)(model_config, **own) for name, own in model_config.HEAD.PARAMS]
    with contextlib.suppress(UnsupportedTransform, ValidationError):
        transforms = TypeAdapter(list[AnyTransform])
        views = ViewSampler.of(transforms.validate_python(recipe["DATA.TRAIN.TRANSFORMS"]))
    if views is None:
        console.warn("Using SwAV's views in place of the run's own, which only VISSL can make.")
    scorer = ViewScorer(model, heads, method, UotaSettings(**recipe["UOTA"]), views)
    assert model.file is not None
    scorer.network.heads.load_state_dict(model.file.vissl_state["heads"])
    return scorer
