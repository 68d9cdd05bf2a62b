"""`Legend`: the classes of a set of masks, and what stands for each in the files.

A *code* is what a mask stores in a pixel, as one number: an index, a grey value, or a colour.
"""

import colorsys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

IGNORE = 255  # the class number of pixels that count neither in a loss nor in a score
Colour: TypeAlias = tuple[int, int, int]
COLOURED = 1 << 32  # a colour's code is this plus 0xRRGGBB. A grey's code is its value.
WHITE = 255
_GOLDEN_RATIO = 0.618034


@dataclass(frozen=True)
class Legend:
    """How mask files become class numbers. It is stored in a segmenter.

    Attributes:
        classes: The names, by class number.
        colours: Each class's colour. They are the user's own, if the masks or their list have any.
        codes: Pairs of a code and its class's number. Without any, the code is that number.
        ignored: The codes of pixels that belong to no class.
    """

    classes: tuple[str, ...]
    colours: tuple[Colour, ...]
    codes: tuple[tuple[int, int], ...] = ()
    ignored: tuple[int, ...] = (IGNORE,)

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

    @property
    def by_code(self) -> dict[int, int]:
        """The class number of each known code, which is `IGNORE` for an ignored one."""
        numbers = dict(self.codes) or {number: number for number in range(len(self.classes))}
        return numbers | dict.fromkeys(self.ignored, IGNORE)

    @property
    def by_colour(self) -> dict[int, int]:
        """The same for a mask that is saved in the legend's `colours`."""
        known, drawn = self.by_code, list(map(code_of, self.colours))
        numbers = {
            code: number if self.codes else known[number]
            for number, code in enumerate(drawn)
            if drawn.count(code) == 1
        }
        return numbers | {code: n for code, n in known.items() if self.codes or code >= COLOURED}

    @property
    def is_binary(self) -> bool:
        """Whether its masks are black and white."""
        return sorted(self.by_code) == [0, WHITE] and self.by_code[WHITE] != IGNORE


def code_of(colour: Colour) -> int:
    """Return a colour's code."""
    return colour[0] if len(set(colour)) == 1 else COLOURED + int.from_bytes(bytes(colour), "big")


def colour_of(code: int) -> Colour:
    """Undo `code_of`."""
    red, green, blue = (code - COLOURED).to_bytes(3, "big") if code >= COLOURED else [code] * 3
    return red, green, blue


def describe_code(code: int) -> str:
    """Name a code in a message, as "the value 7" or "the colour 128,64,0"."""
    colour = ",".join(map(str, colour_of(code)))
    return f"the colour {colour}" if code >= COLOURED else f"the value {code}"


def default_colour(number: int) -> Colour:
    """Return a colour for a class that has none. Neighbouring numbers get distant hues."""
    hue, brightness = (0.58 + number * _GOLDEN_RATIO) % 1, (1.0, 0.8, 0.6)[number // 4 % 3]
    red, green, blue = colorsys.hsv_to_rgb(hue, (0.9, 0.6)[number // 8 % 2], brightness)
    return round(255 * red), round(255 * green), round(255 * blue)


def _nested(kind: type, value: Any) -> Any:
    return kind(_nested(kind, e) for e in value) if isinstance(value, list | tuple) else value
