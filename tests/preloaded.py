"""What the tests' fork server imports once, and each command would otherwise import anew."""

import gc
from importlib import import_module

from tests.support import composed

for name in ("torch._dynamo", "torch.utils.tensorboard", "vissl_uota.cli"):
    import_module(name)
for name in ("launch.start", "evaluation.accuracy", "report.page", "study.local"):
    import_module(f"vissl_uota.{name}")
composed("config=pretrain/swav_uota_small")  # Hydra finds its plugins
gc.freeze()  # a collection in a child would copy every page
