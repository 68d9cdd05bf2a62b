"""What the tests' fork server imports once, and each command would otherwise import anew."""

import gc

import torch._dynamo
import torch.utils.tensorboard  # noqa: F401

import tests.support  # noqa: F401
from vissl_uota.config.compose import compose_recipe

compose_recipe(["config=pretrain/swav_uota_small"])  # Hydra finds its plugins
gc.freeze()  # a collection in a child would copy every page
