"""The photometric operations on one `[height, width, channels]` uint8 view, with OpenCV."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from vissl_uota.data.views.operations import SKIP, Operation, blur_kernel, hue_shift

_Run = Callable[[np.ndarray, float], np.ndarray]
_LEVELS = np.arange(256, dtype=np.uint8)
# Pillow truncates where OpenCV rounds. Left alone, each operation would brighten by half a level.
_TRUNCATE = -0.499
_LUMA = np.array([0.299, 0.587, 0.114])
_TO_GREY = np.array([[*_LUMA, _TRUNCATE]] * 3)
_TO_COLOUR = np.eye(3, 4) - [*_LUMA, 0]


def apply(view: np.ndarray, operations: Sequence[Operation]) -> np.ndarray:
    """Run `operations` in order on one uint8 view `[height, width, channels]`."""
    run = _OPERATIONS if view.shape[2] == 3 else _ON_BANDS
    for operation in operations:
        if operation is not SKIP:
            view = run[operation.name](view, operation.value)
    return view


def _brightness(view: np.ndarray, factor: float) -> np.ndarray:
    return cv2.convertScaleAbs(view, alpha=factor, beta=_TRUNCATE)


def _contrast(view: np.ndarray, factor: float) -> np.ndarray:
    mean = int(_LUMA @ cv2.mean(view)[:3] + 0.5)
    return cv2.addWeighted(view, factor, view, 0, (1 - factor) * mean + _TRUNCATE)


def _saturation(view: np.ndarray, factor: float) -> np.ndarray:
    return cv2.transform(view, _TO_GREY + factor * _TO_COLOUR)


def _hue(view: np.ndarray, factor: float) -> np.ndarray:
    hsv = cv2.cvtColor(view, cv2.COLOR_RGB2HSV_FULL)
    rows = hsv.reshape(len(hsv), -1)
    rows += np.frombuffer(bytes([hue_shift(factor), 0, 0]) * hsv.shape[1], np.uint8)  # wraps at 256
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB_FULL, hsv)


def _grey(view: np.ndarray, _: float = 0.0) -> np.ndarray:
    return cv2.cvtColor(cv2.cvtColor(view, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def _blur(view: np.ndarray, radius: float) -> np.ndarray:
    kernel = blur_kernel(radius)
    return cv2.sepFilter2D(view, -1, kernel, kernel, borderType=cv2.BORDER_REFLECT)


def _solarize(view: np.ndarray, threshold: float) -> np.ndarray:
    return cv2.LUT(view, np.where(threshold > _LEVELS, _LEVELS, ~_LEVELS))


_OPERATIONS: dict[str, _Run] = {
    "flip": lambda view, _: cv2.flip(view, 1),
    "upend": lambda view, _: np.ascontiguousarray(view[::-1]),
    "turn": lambda view, _: np.ascontiguousarray(np.rot90(view)),
    "brightness": _brightness,
    "contrast": _contrast,
    "saturation": _saturation,
    "hue": _hue,
    "grey": _grey,
    "blur": _blur,
    "solarize": _solarize,
}


def _by_band(operation: _Run) -> _Run:
    """OpenCV takes only a few channels at once, and drops the axis of a single one."""
    return lambda view, value: np.dstack(
        [operation(view[..., n : n + 4], value) for n in range(0, view.shape[2], 4)]
    )


def _mean_band(view: np.ndarray) -> np.ndarray:
    return view.mean(2, np.float32, keepdims=True).round()


def _blend(base: np.ndarray, view: np.ndarray, factor: float) -> np.ndarray:
    return (base + (view - base) * np.float32(factor)).clip(0, 255).astype(np.uint8)


# Where the channels are not RGB, their mean stands for grey, and there is no hue.
_ON_BANDS: dict[str, _Run] = {
    **{name: _by_band(run) for name, run in _OPERATIONS.items()},
    "contrast": lambda view, factor: _blend(_mean_band(view).mean().round(), view, factor),
    "saturation": lambda view, factor: _blend(_mean_band(view), view, factor),
    "hue": lambda view, _: view,
    "grey": lambda view, _: _blend(_mean_band(view), view, 0),
}
