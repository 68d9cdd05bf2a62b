"""Which folders name a class, and which only arrange a data set, as images/ and train/ do."""

from collections import defaultdict
from collections.abc import Iterable

from vissl_uota.data.sources.vocabulary import (
    is_annotations_folder,
    is_images_folder,
    is_split,
    split_in,
)


def is_ordinary(folder: str) -> bool:
    return not (is_split(folder) or is_images_folder(folder) or is_annotations_folder(folder))


class Layout:
    """train/ is a class where it lies beside an ordinary folder, such as bus/, or in a split.

    Args:
        names: Those of all images.
        root: The name of the folder that they start at.
    """

    def __init__(self, names: Iterable[str], root: str = "") -> None:
        filled = {tuple(folder.split("/")) for folder in {n.rpartition("/")[0] for n in names}}
        children: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for steps in filled:
            for depth, step in enumerate(steps):
                children[steps[:depth]] |= {step} - {"", ".."}
        classes = set[tuple[str, ...]]()
        for above, below in children.items():
            parent = (root, *above)[-1]
            flat = [step for step in below if is_split(step) and (*above, step) in filled]
            # An archive that is unpacked into a folder of its own name gives test/test/.
            inner = is_split(parent) and any(split_in(s)[0] != split_in(parent)[0] for s in flat)
            if inner or any(map(is_ordinary, below)):
                classes.update((*above, step) for step in below)
        # For each folder, the classes on the way to it, and how many of them precede a split.
        self._classes: dict[str, tuple[list[str], int]] = {}
        for steps in filled:
            marks = [steps[: n + 1] in classes for n in range(len(steps))]
            split = next((n for n, s in enumerate(steps) if is_split(s) and not marks[n]), 0)
            found = [step for step, mark in zip(steps, marks, strict=True) if mark]
            masks = is_annotations_folder(steps[0]) and not marks[0] and len(children[()]) > 1
            self._classes["/".join(steps)] = [] if masks else found, sum(marks[:split])

    def nearest_class(self, name: str) -> str | None:
        """For a list or a shard, whose paths may start anywhere above the classes."""
        folder = name.rpartition("/")[0]
        return ["", *self._classes[folder][0]][-1] if folder else None

    def first_class(self, name: str) -> str:
        """For a folder: the first below its split, or else the last above that."""
        classes, above = self._classes[name.rpartition("/")[0]]
        return [*classes[above:], *classes[:above][-1:], ""][0]
