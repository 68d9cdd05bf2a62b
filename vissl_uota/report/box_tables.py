"""The figures of `inspect` about boxes as text, for the terminal and the page alike."""

from typing import Any, NamedTuple


class Table(NamedTuple):
    """A table with a label at the start of each row."""

    header: list[str]
    rows: list[list[str]]


def image_table(boxes: dict[str, Any]) -> Table:
    """Count each split's images by what is known of them."""
    splits = boxes["splits"]
    titles = {
        "annotated": "annotated images",
        "negatives": "  without objects",
        "unannotated": "images never annotated",
    }
    if any(each["crowds"] for each in splits.values()):
        titles["crowds"] = "boxes of crowds"
    rows = [[title, *(f"{s[key]:,}" for s in splits.values())] for key, title in titles.items()]
    return Table(["boxes", *splits], rows)


def class_table(boxes: dict[str, Any]) -> Table:
    """Give each class's boxes in each split, and their usual size. The rarest come last."""
    counts, sizes = [each["boxes"] for each in boxes["splits"].values()], boxes.get("sizes", {})
    titles = {"image": "in the image", "view": "in a view", "input": "in the detector"}
    places = [place for place in titles if any(place in each for each in sizes.values())]
    names = dict.fromkeys(name for each in counts for name in each)
    rows = [
        [
            name,
            *(f"{each.get(name, 0):,}" for each in counts),
            *(_size(sizes[name][place]) if name in sizes else "" for place in places),
        ]
        for name in sorted(names, key=lambda name: -sum(each.get(name, 0) for each in counts))
    ]
    return Table(["boxes of", *boxes["splits"], *map(titles.__getitem__, places)], rows)


def sizes_in_words(boxes: dict[str, Any]) -> str:
    """Say what the sizes in `class_table` are, and which input `detect` would choose."""
    if "sizes" not in boxes:
        return ""
    text = "The sizes are the median width and height, in pixels."
    if view := boxes["view"]:
        text += f" A view is one of the largest in pretraining, of {_size(view['size'])}."
    size, tile = _size(boxes["input"]["size"]), boxes["input"]["tile"]
    read = f"tiles of {tile} pixels" if tile else "whole images"
    return f"{text} `detect` would read {read}, resized to {size}."


def _size(sides: list[float]) -> str:
    return " x ".join(f"{side:.0f}" if side >= 1 else f"{side:.1f}" for side in sides)
