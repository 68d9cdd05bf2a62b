"""`Legend`: the classes of a set of masks, and what stands for each in the files."""

import colorsys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

IGNORE = 255  # the class number of pixels that count neither in a loss nor in a score
Colour: TypeAlias = tuple[int, int, int]
_GOLDEN_RATIO = 0.618034


@dataclass(frozen=True)
class Legend:
    """How mask files become class numbers. It is stored in a segmenter.

    Attributes:
        classes: The names, by class number.
        colours: Each class's colour. They are the user's own, if the masks or their list have any.
    """

    classes: tuple[str, ...]
    colours: tuple[Colour, ...]

    @classmethod
    def named(cls, classes: Sequence[str]) -> "Legend":
        """Return the legend of masks that hold the numbers of these classes."""
        return cls(tuple(classes), tuple(map(default_colour, range(len(classes)))))

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Legend":
        """Parse what `as_json` has returned."""
        return cls(**{name: _nested(tuple, value) for name, value in stored.items()})

    def as_json(self) -> dict[str, Any]:
        """Return it as plain lists, numbers and text."""
        return {name: _nested(list, value) for name, value in asdict(self).items()}


def default_colour(number: int) -> Colour:
    """Return a colour for a class that has none. Neighbouring numbers get distant hues."""
    hue, brightness = (0.58 + number * _GOLDEN_RATIO) % 1, (1.0, 0.8, 0.6)[number // 4 % 3]
    red, green, blue = colorsys.hsv_to_rgb(hue, (0.9, 0.6)[number // 8 % 2], brightness)
    return round(255 * red), round(255 * green), round(255 * blue)


def _nested(kind: type, value: Any) -> Any:
    return kind(_nested(kind, e) for e in value) if isinstance(value, list | tuple) else value
