"""Each recipe's estimator on embeddings in which some views belong to another image."""

import pytest
import torch
import torch.nn.functional as F
from sklearn.metrics import roc_auc_score

from tests.support import composed
from vissl_uota.arbitration import effective_sample_size
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.config.recipe_files import shipped_recipes

RECIPES = [name for name in shipped_recipes() if name.startswith("pretrain/")]


def planted(views, images, dim, foreign_from):
    """Anisotropic embeddings and noise; a tenth of the views from `foreign_from` on are foreign."""
    spectrum = torch.arange(1, dim + 1) ** -0.5
    clean = F.normalize(torch.randn(images, dim) * spectrum)
    strangers = F.normalize(torch.randn(views, images, dim) * spectrum, dim=-1)
    foreign = torch.rand(views, images) < 0.1
    foreign[:foreign_from] = False
    noise = 0.5 * F.normalize(torch.randn(views, images, dim) * spectrum.sqrt(), dim=-1)
    z = torch.where(foreign[..., None], strangers, clean) + noise
    return F.normalize(z, dim=-1), clean, foreign


def foreign_auroc(name):
    recipe = composed(f"config={name}")
    settings, dim = recipe.settings, recipe["MODEL.HEAD.PARAMS.0.1.dims.-1"] or 384
    views, images = sum(settings.data.train.transforms[0].num_crops), settings.pass_batch
    if views == 2:
        own = recipe[f"LOSS.{settings.loss.name}"]
        images, views = 32, len(own.get("crops_for_query", [0, 1]))
    torch.manual_seed(0)
    arbiter, first_local = Arbiter(dim, settings.uota), 2 if views > 2 else 0
    for _ in range(2 * dim // (views * images)):  # a running covariance must fill first
        arbiter(*planted(views, images, dim, first_local)[:2])
    weights, truth = [], []
    for _ in range(20):
        z, clean, foreign = planted(views, images, dim, first_local)
        weights.append(arbiter(z, clean)[first_local:].flatten())
        truth.append(foreign[first_local:].flatten())
    return roc_auc_score(torch.cat(truth), -torch.cat(weights)), torch.cat(weights)


@pytest.mark.parametrize("recipe", RECIPES)
def test_ranks_foreign_views_last(recipe):
    auroc, weights = foreign_auroc(recipe)
    assert auroc >= 0.9
    assert 0.2 < effective_sample_size(weights) < 0.999
