"""The self-supervised methods, one to a file, and all that a new one imports."""

import pkgutil
from importlib import import_module

from vissl_uota.methods.base import Batch, Method, MethodSettings, Progress, Setup, ViewLosses
from vissl_uota.methods.momentum_teacher import MomentumTeacher
from vissl_uota.methods.registry import METHODS, register_method
from vissl_uota.models.network import Network

__all__ = [
    "METHODS",
    "Batch",
    "Method",
    "MethodSettings",
    "MomentumTeacher",
    "Network",
    "Progress",
    "Setup",
    "ViewLosses",
    "register_method",
]

for _file in pkgutil.iter_modules(__path__):  # so a new file registers itself
    import_module(f"{__name__}.{_file.name}")
