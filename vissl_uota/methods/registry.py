"""The methods by name, which is what a recipe's `LOSS.name` chooses from."""

import inspect
from collections.abc import Callable
from typing import TypeVar

from vissl_uota.errors import UsageError
from vissl_uota.methods.base import Method

METHODS: dict[str, type[Method]] = {}
_Registered = TypeVar("_Registered", bound=type[Method])


def register_method(name: str) -> Callable[[_Registered], _Registered]:
    """Make a `Method` the loss `name`, with its settings under `config.LOSS.name`."""

    def register(method: _Registered) -> _Registered:
        if bare := [k for k, field in method.Settings.model_fields.items() if field.is_required()]:
            raise UsageError(f"The settings of {name} need defaults: {', '.join(bare)}.")
        try:
            inspect.signature(method.forward).bind("self", "network", "batch", "progress")
        except TypeError:
            raise UsageError(
                f"{method.__name__}.forward must take (network, batch, progress). For a teacher's "
                "features, set needs_teacher = True and read batch.teacher_features."
            ) from None
        METHODS[name] = method
        return method

    return register
