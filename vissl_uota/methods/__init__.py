"""The self-supervised methods, one to a file, and all that a new one imports."""

import pkgutil
from importlib import import_module

from vissl_uota.methods.base import (
    METHODS,
    Method,
    MethodSettings,
    Progress,
    Setup,
    ViewLosses,
    register_method,
)
from vissl_uota.models.network import Network
from vissl_uota.models.teacher import MomentumTeacher

__all__ = [
    "METHODS",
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
