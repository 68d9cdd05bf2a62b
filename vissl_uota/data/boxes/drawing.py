"""Boxes drawn over an image, in a way that leaves small objects visible."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font
from PIL import Image, ImageDraw, ImageFont

from vissl_uota.data.masks.legend import Colour, default_colour
from vissl_uota.data.raw import to_displayable_rgb

_FONT = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
_SMALLEST_TEXT, _LINES_A_SIDE, _OUTLINES_A_SIDE = 11, 55, 350
_LONGEST_NAME = 30
_MOST_HIDDEN = 0.25  # the share of a box that a caption may cover

Rectangle = tuple[float, float, float, float]


def draw_boxes(
    pixels: np.ndarray,
    boxes: np.ndarray,
    labels: np.ndarray,
    names: Sequence[str],
    scores: np.ndarray | None = None,
) -> np.ndarray:
    """Return uint8 `[height, width, 3]`: the image with an outline around each box.

    A box has a caption where one fits and hides no object. A legend in the emptiest corner names
    the colours of the others.

    Args:
        pixels: uint8 `[height, width, channels]`.
        boxes: `[k, 4]`: left, top, right and bottom. The earlier ones are drawn on top.
        labels: `[k]`: each one's place in `names`.
        scores: `[k]`, to be shown in the captions.
    """
    picture = Image.fromarray(to_displayable_rgb(pixels))
    corners, numbers = np.asarray(boxes, np.float64).reshape(-1, 4), list(map(int, labels))
    canvas = _Canvas(picture, corners)
    titles = {number: _title(names[number], number) for number in sorted(set(numbers))}
    captions, unnamed = [], set()
    for place, (box, number) in enumerate(zip(corners, numbers, strict=True)):
        text = titles[number] + ("" if scores is None else f" {scores[place]:.2f}")
        if room := canvas.room_for(text, box):
            captions.append((room, text, default_colour(number)))
        else:
            unnamed.add(number)
    canvas.legend([(titles[number], default_colour(number)) for number in sorted(unnamed)])
    for box, number in zip(corners[::-1], numbers[::-1], strict=True):
        canvas.outline(box, default_colour(number))
    for caption in captions:
        canvas.caption(*caption)
    return np.array(picture)


class _Canvas:
    """A picture with lines and letters that grow with it, and the places that captions take."""

    def __init__(self, picture: Image.Image, boxes: np.ndarray) -> None:
        self._draw, self._size, self._boxes = ImageDraw.Draw(picture), picture.size, boxes
        side = (picture.width * picture.height) ** 0.5
        self._font = ImageFont.truetype(_FONT, max(_SMALLEST_TEXT, round(side / _LINES_A_SIDE)))
        self._line, self._height = (
            max(1, round(side / _OUTLINES_A_SIDE)),
            sum(self._font.getmetrics()),
        )
        self._areas, self._taken = (boxes[:, 2:] - boxes[:, :2]).prod(1), np.zeros((0, 4))

    def outline(self, box: np.ndarray, colour: Colour) -> None:
        """It lies outside the box, except at the picture's edges."""
        last = np.array(self._size) - 1
        start = (box[:2].round() - self._line).clip(0, last)
        end = (box[2:].round() + self._line - 1).clip(start, last)
        self._draw.rectangle([*start, *end], outline=colour, width=self._line)

    def room_for(self, text: str, box: np.ndarray) -> Rectangle | None:
        """Reserve a place above the box or within it, unless the box is much smaller than that."""
        width, height = self._width(text), self._height
        left, top = round(max(0, min(box[0] - self._line, self._size[0] - width))), round(box[1])
        if width > min(2 * (box[2] - box[0]), self._size[0]):
            return None
        for start in (top - height, top):
            room = left, start, left + width, start + height
            hides = (_overlaps(room, self._boxes) > _MOST_HIDDEN * self._areas).any()
            if start >= 0 and not hides and not _overlaps(room, self._taken).any():
                self._taken = np.vstack([self._taken, room])
                return room
        return None

    def caption(self, room: Rectangle, text: str, colour: Colour) -> None:
        left, top, right, bottom = room
        self._draw.rectangle([left, top, right - 1, bottom - 1], fill=colour)
        ink = "black" if np.dot(colour, (0.3, 0.6, 0.1)) > 120 else "white"
        self._draw.text((left + self._height // 4, top), text, fill=ink, font=self._font)

    def legend(self, entries: list[tuple[str, Colour]]) -> None:
        """A picture that it would largely cover has none."""
        width = max((self._width(text) for text, _ in entries), default=0)
        height, (right, bottom) = len(entries) * self._height, self._size
        if width > right or height > bottom or width * height > _MOST_HIDDEN * right * bottom:
            return
        rooms = [
            (x, y, x + width, y + height) for y in (0, bottom - height) for x in (0, right - width)
        ]
        used = np.vstack([self._boxes, self._taken])
        left, top, *_ = min(rooms, key=lambda room: np.count_nonzero(_overlaps(room, used)))
        for number, entry in enumerate(entries):
            start = top + number * self._height
            self.caption((left, start, left + width, start + self._height), *entry)

    def _width(self, text: str) -> int:
        return round(self._font.getlength(text)) + self._height // 2 + 1


def _overlaps(room: Rectangle, boxes: np.ndarray) -> np.ndarray:
    """Return the area that `room` shares with each of `boxes`."""
    sides = np.minimum(boxes[:, 2:], room[2:]) - np.maximum(boxes[:, :2], room[:2])
    return sides.clip(0).prod(1)


def _title(name: str, label: int) -> str:
    """One short line. If the font lacks some of the name's letters, its place is shown too."""
    name = " ".join(name.split())
    name = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
    shown = "".join(
        each if ord(each) in _letters() and each.isprintable() else "?" for each in name
    )
    return name if shown == name and name else f"class {label + 1} {shown}".strip()


@cache
def _letters() -> frozenset[int]:
    return frozenset(FT2Font(_FONT).get_charmap())
